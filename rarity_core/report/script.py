"""A short script, with its data, that reproduces one method's results."""

import inspect
import io
import zipfile
from itertools import takewhile

import numpy as np
import pandas as pd

from rarity_core.comparison.method_result import MethodResult
from rarity_core.data.table import unused_name
from rarity_core.estimators.sampling import cleaning
from rarity_core.methods.learners import Estimator
from rarity_core.methods.pipeline import grouped_steps
from rarity_core.report.spreadsheet import csv_bytes

# No text of the user's goes into the code: columns are taken by position.
_SCRIPT = '''"""{name} with the learner "{learner}", as compared in Rarity Lab. Run it beside data.csv."""

from pathlib import Path

import numpy as np
import pandas as pd
{imports}

data = pd.read_csv(Path(__file__).with_name("data.csv"), keep_default_na=False, na_values=[""])
numbers = data.iloc[:, :{numeric}].to_numpy(dtype=float)
codes = [pd.factorize(column, use_na_sentinel=False)[0] for _, column in data.iloc[:, {numeric}:{features}].items()]
X = np.column_stack([numbers, *codes])
y = data.iloc[:, -1].to_numpy()  # 1 is the positive class
groups = {groups}

# Every step is fitted on the training fold alone.
pipeline = Pipeline([
{steps}
])

aucs, precisions = [], []
for repeat in range({repeats}):
    folds = {splitter}({folds}, shuffle=True, random_state={seed} + repeat)
    for train, test in folds.split(X, y, groups):
        pipeline.fit(X[train], y[train]{grouped})
        scores = pipeline.{scores}
        aucs.append(roc_auc_score(y[test], scores))
        precisions.append(average_precision_score(y[test], scores))

print(f"AUC {{np.mean(aucs):.6f}}")
print(f"Average precision {{np.mean(precisions):.6f}}")
'''


def _source(value: object, imports: set[tuple[str, str]]) -> str:
    """Code that rebuilds an estimator. The classes that it needs are added to `imports`."""
    if isinstance(value, list | tuple):
        items = ", ".join(_source(item, imports) for item in value)
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if not hasattr(value, "get_params"):
        return repr(value)
    estimator: Estimator = value
    kind = type(estimator)
    if kind.__module__ == cleaning.__name__:
        kind = kind.__mro__[1]  # the library's own class keeps the same rows
    module = ".".join(takewhile(lambda part: not part.startswith("_"), kind.__module__.split(".")))
    if kind.__name__ == "Pipeline":
        imports.add(("sklearn.pipeline", "make_pipeline"))
        return f"make_pipeline({', '.join(_source(step, imports) for _, step in estimator.steps)})"
    imports.add(("rarity_core.estimators" if module.startswith("rarity_core") else module, kind.__name__))
    defaults = inspect.signature(kind).parameters
    arguments = []
    for key, item in estimator.get_params(deep=False).items():
        if repr(item) != repr(defaults[key].default):
            arguments.append(f"{key}={_source(item, imports)}")
    return f"{kind.__name__}({', '.join(arguments)})"


def script_text(result: MethodResult) -> str:
    protocol = result.protocol
    data = result.protocol.dataset
    pipeline = result.choice.pipeline(protocol.context())
    splitter = "StratifiedKFold" if data.groups is None else "StratifiedGroupKFold"
    imports = {("imblearn.pipeline", "Pipeline"), ("sklearn.model_selection", splitter)}
    imports.add(("sklearn.metrics", "average_precision_score, roc_auc_score"))
    steps = "\n".join(f"    {_source(step, imports)}," for step in pipeline.steps)
    grouped = ""
    if data.groups is not None:
        grouped = "".join(f", {name}__groups=groups[train]" for name in grouped_steps(pipeline))
    return _SCRIPT.format(
        name=result.name,
        learner=protocol.plan.learner,
        imports="\n".join(f"from {module} import {name}" for module, name in sorted(imports)),
        numeric=len(data.numeric),
        features=len(data.features),
        groups="None" if data.groups is None else "data.iloc[:, -2].to_numpy()",
        grouped=grouped,
        steps=steps,
        repeats=protocol.plan.repeats,
        splitter=splitter,
        folds=protocol.folds,
        seed=protocol.plan.seed,
        scores="predict_proba(X[test])[:, 1]" if result.is_probability else "decision_function(X[test])",
    )


def script_archive(result: MethodResult) -> bytes:
    """pipeline.py and data.csv, which holds the features as they were read, any groups, and the label as 0 or 1."""
    data = result.protocol.dataset
    frame: pd.DataFrame = data.frame(data.x, data.y).iloc[:, :-1]
    for name, values in (("group", data.groups), ("is_positive", data.y)):
        if values is not None:
            frame[unused_name(name, frame.columns)] = np.asarray(values)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("pipeline.py", script_text(result))
        archive.writestr("data.csv", csv_bytes(frame))
    return content.getvalue()
