import io
import runpy
import zipfile

import joblib
import numpy as np
import pytest

from rarity_core.comparison import final
from rarity_core.report.script import script_archive
from tests.helpers import blobs, compared, dated, mixed, three_classes

HOSTILE = '"); raise SystemExit #\n=1+1'


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("frame", "key", "plan"),
    [
        (dated(), "smote+threshold_moving+recalibrate", {"date": "day", "gap": 3, "folds": 2}),
        (mixed(), "smotenc", {"tune": True, "learner": "knn", "folds": 2}),
        (three_classes(), "random_over", {"all_classes": True, "learner": "svm"}),
        (blobs(), "smote_enn", {"repeats": 2, "seed": 4}),
        (mixed().rename(columns={"colour": HOSTILE}), "smotenc", {"learner": "svm"}),
        (mixed().assign(ward=np.arange(200) // 5), "class_weight", {"learner": "naive_bayes", "group": "ward"}),
        (blobs().assign(ward=np.arange(200) // 5), "threshold_moving", {"learner": "tree", "group": "ward"}),
    ],
)
def test_the_script_reproduces_the_figures(frame, key, plan, tmp_path, capsys):
    result = compared(frame, [key], **plan).method_results[1]
    zipfile.ZipFile(io.BytesIO(script_archive(result))).extractall(tmp_path)
    runpy.run_path(str(tmp_path / "pipeline.py"))
    printed = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    assert printed == pytest.approx([result.estimate(key).value for key in ("auc", "average_precision")], abs=1e-6)
    assert "these must be installed" in (tmp_path / "pipeline.py").read_text("utf-8")
    labels = result.protocol.dataset.labels.classes.names
    refitted = final.unfitted(result.protocol, result.choice, labels)
    refitted.fit(*final.training_rows(result.protocol, result.choice, labels))
    assert joblib.load(tmp_path / "model.joblib").predict(frame).tolist() == refitted.predict(frame).tolist()
