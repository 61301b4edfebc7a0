"""Hundreds of bars are drawn as one shape, which must look as the separate bars do."""

import io

import numpy as np
import pytest
from matplotlib.image import imread

from rarity_core.figures import marks
from rarity_core.figures.still import still
from rarity_core.figures.theme import new_figure
from rarity_core.project.figure_style import FigureStyle


@pytest.mark.thorough
@pytest.mark.parametrize("greyscale", [False, True])
def test_one_shape_gives_the_picture_of_separate_bars(greyscale, monkeypatch):
    places = np.arange(12.0)
    figure = new_figure("Day", "Alerts", 300)
    figure.add_bar(x=places, y=places, width=0.8, name="Found", marker_color="#0072b2")
    figure.add_bar(x=places, y=2 * places, base=places, width=0.8, name="False", marker_color="#e69f00")
    style = FigureStyle(format="png", greyscale=greyscale)
    separate = np.atleast_3d(imread(io.BytesIO(still(figure, style))))
    monkeypatch.setattr(marks, "_MOST_SEPARATE_BARS", 0)
    together = np.atleast_3d(imread(io.BytesIO(still(figure, style))))
    assert together.shape == separate.shape
    assert (np.abs(together - separate).max(axis=2) > 0.1).mean() < 0.002
