"""Made-up rows as a data set."""

from typing import Any

import numpy as np
import pandas as pd

from rarity_core.data.dataset import Dataset, FeatureRoles, dataset_of
from rarity_core.data.reading import from_frame
from rarity_core.evaluation.sweep import Floats


def features_of(x: Floats, y: Any, categorical: tuple[str, ...] = ()) -> Dataset:
    frame = pd.DataFrame(x, columns=[f"x{place + 1}" for place in range(x.shape[1])])
    return dataset_of(from_frame(frame.assign(y=np.asarray(y, dtype=int))), FeatureRoles("y", categorical=categorical))
