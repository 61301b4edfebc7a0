"""The figure as it is saved, measured in the file itself."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import roc_auc_score

import rarity_core as rl
from rarity_core.figures.curves import FIGURES
from rarity_core.figures.fonts import fonts_for
from rarity_core.report.figure_kinds import KINDS
from tests.study.studies import evaluated, patients, payments

HOSTILE = "=1 </svg> $\\frac$"
STUDY = patients()
OF_OTHER_STUDIES = ("runs", "incidence", "auc_over_time", "segments", "coverage", "stages")


@pytest.fixture(scope="module")
def result():
    return evaluated(STUDY, ["a", "b"])


@pytest.fixture(scope="module")
def with_every_figure():
    frame = payments(600, days=28).rename(columns={"a": HOSTILE})
    frame = frame.assign(shop=np.resize(["x", "y"], len(frame)), late=np.resize([0, 0, 1], len(frame)))
    options = {"amount": "amount", "date": "day", "period": "week", "subgroup": "shop", "test_where": "late=1"}
    return evaluated(frame, HOSTILE, stability=True, **options)


@pytest.fixture
def saved(tmp_path):
    def save(result, suffix, *kind, **options):
        path = tmp_path / f"figure.{suffix}"
        rl.save_figure(result, path, *kind, **options)
        return path.read_bytes()

    return save


def texts(svg):
    return list(ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text"))


def words(svg):
    return " ".join(text.text or "" for text in texts(svg))


def test_every_figure_on_screen_can_be_printed():
    assert set(FIGURES) <= set(KINDS)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in OF_OTHER_STUDIES])
def test_every_figure_names_the_score_in_the_user_s_words(with_every_figure, tmp_path, kind):
    caption = rl.save_figure(with_every_figure, tmp_path / "figure.svg", kind, width=160)
    drawn = words((tmp_path / "figure.svg").read_bytes())
    assert HOSTILE in caption
    assert HOSTILE in drawn or kind in ("flow", "alerts_by_period", "shares_by_period", "saving_by_period", "subgroups")


@pytest.mark.parametrize(("kind", "width"), [("roc", 84), ("distributions", 174), ("flow", 120)])
def test_a_drawing_has_its_width_and_its_type_size(result, saved, kind, width):
    points = width / 25.4 * 72
    svg = saved(result, "svg", kind, width=width, type_size=7)
    root = ElementTree.fromstring(svg)
    assert float(root.get("width").removesuffix("pt")) == pytest.approx(points, abs=0.01)
    assert float(root.get("viewBox").split()[2]) == pytest.approx(points, abs=0.01)  # so one unit is one point
    assert {re.search(r"([\d.]+)px", text.get("style"))[1] for text in texts(svg)} == {"7"}

    pdf = saved(result, "pdf", kind, width=width)
    assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) == pytest.approx(points, abs=0.01)
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf


@pytest.mark.parametrize(("suffix", "kind"), [("png", "PNG"), ("tif", "TIFF")])
def test_an_image_has_its_width_at_its_resolution(result, saved, suffix, kind):
    image = Image.open(io.BytesIO(saved(result, suffix, width=84, dpi=300)))
    assert (image.format, image.mode) == (kind, "RGB")
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert image.width == pytest.approx(84 / 25.4 * 300, abs=1)


@pytest.mark.parametrize("kind", ["roc", "distributions"])
def test_greyscale_has_no_colour(result, saved, kind):
    def colours(**options):
        found = re.findall(r"#(\w\w)(\w\w)(\w\w)(?=[;\"])", saved(result, "svg", kind, **options).decode())
        return {parts for parts in found if len(set(parts)) > 1}

    assert colours() and not colours(greyscale=True)


def test_without_colour_line_styles_tell_the_curves_apart(result, saved):
    def dashes(**options):
        return set(re.findall("stroke-dasharray: ([^;]+)", saved(result, "svg", **options).decode()))

    assert len(dashes(greyscale=True)) == len(dashes()) + 1
    assert Image.open(io.BytesIO(saved(result, "tiff", greyscale=True, dpi=150))).mode == "L"


def test_the_chosen_curves_and_labels_are_drawn_and_the_caption_says_what_is_not(result, tmp_path):
    path = tmp_path / "figure.svg"
    caption = rl.save_figure(result, path, curves="b", curve_labels={"b": "Marker B"}, x_label="Across", band=False)
    drawn = words(path.read_bytes())
    assert f"Marker B (AUC {roc_auc_score(STUDY.y, STUDY.b):.3f})" in drawn
    assert drawn.count("AUC") == 1 and "Across" in drawn
    assert caption.startswith('The ROC curve of b (labelled "Marker B") (') and caption.endswith("Not drawn: a.")
    assert "band" not in caption


def test_the_legend_is_inside_the_plot_unless_it_is_asked_below(result, saved):
    def height(**options):
        return float(ElementTree.fromstring(saved(result, "svg", **options)).get("viewBox").split()[3])

    assert height() == height(legend="none") < height(legend="below")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("figure.jpg", {}, "must end in .pdf"),
        ("figure.pdf", {"width": 9}, "from 50 to 200 mm"),
        ("figure.pdf", {"figure": "calibration"}, "has no figure"),
        ("figure.pdf", {"curves": "c"}, '"c"'),
    ],
)
def test_a_bad_choice_is_refused_and_writes_nothing(result, tmp_path, name, options, message):
    with pytest.raises(rl.InputError, match=message):
        rl.save_figure(result, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_figure_takes_a_font_that_has_its_letters():
    private_use = "\U0010fffd"
    assert fonts_for(f"risk {private_use}").missing == private_use
    # The font that Matplotlib ships for mathematics has this letter, and its usual font does not.
    fonts = fonts_for("\U0001d4d0")
    assert len(fonts.families) == 2 and not fonts.missing
