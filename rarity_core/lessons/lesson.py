"""What a lesson is made of. Its whole state fits in a URL; links outlive releases, so keys are never renamed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.metric import Assumptions
from rarity_core.inference.operating_point import Cutoff
from rarity_core.project.decision import Decision


@dataclass(frozen=True)
class Control:
    """One of a few values. `names` are shown in their place, and `is_scale` makes a slider of them."""

    key: str
    label: str
    values: tuple[Any, ...]
    default: Any
    names: tuple[str, ...] = ()
    is_scale: bool = True

    def read(self, text: str | None) -> Any:
        return next((value for value in self.values if str(value) == text), self.default)

    def name(self, value: Any) -> str:
        return self.names[self.values.index(value)] if self.names else f"{value:,g}"


def choice(key: str, label: str, names: Mapping[str, str]) -> Control:
    return Control(
        key, label, values=tuple(names), default=next(iter(names)), names=tuple(names.values()), is_scale=False
    )


SEED = Control("seed", "Another random draw", values=tuple(range(1, 11)), default=1)


@dataclass(frozen=True)
class State:
    """The texts of a URL, read through a lesson's controls. A text that makes no sense counts as absent."""

    texts: Mapping[str, str] = field(default_factory=dict)
    revealed: bool = True
    own: Analysis | None = None  # the student's scores, in place of the lesson's

    def __getitem__(self, control: Control) -> Any:
        return control.read(self.texts.get(control.key))

    def number(self, key: str, default: Any, low: float = -float("inf"), high: float = float("inf")) -> Any:
        try:
            number = float(self.texts[key])
        except (KeyError, ValueError):
            return default
        return number if low <= number <= high else default

    def place(self, name: str, default: tuple[float, float]) -> tuple[float, float]:
        """Of something that is dragged over the unit square."""
        x = self.number(f"{name}.x", default[0], low=0, high=1)
        y = self.number(f"{name}.y", default[1], low=0, high=1)
        return x, y

    def decision(self, analysis: Analysis) -> Decision:
        prevalence = self.number("prevalence", default=None, low=1e-6, high=0.99)
        decision = Decision(assumptions=Assumptions(prevalence=prevalence))
        ranking = analysis.rankings[0]
        if self.texts.get("threshold") == "none":
            return decision.with_cutoff(ranking, Cutoff(None))
        usual = Decision().point_of(ranking).threshold
        return decision.with_cutoff(ranking, Cutoff(self.number("threshold", usual)))


@dataclass(frozen=True)
class Live:
    """The live panel, with only these parts. See PARTS in live/assets/panel.js."""

    analysis: Analysis
    top: tuple[str, ...]
    views: tuple[str, ...]
    metrics: tuple[str, ...] = ()
    below: tuple[str, ...] = ()


@dataclass(frozen=True)
class Board:
    """Marks on the unit square, and named handles to drag. See live/assets/boards.js."""

    description: str
    marks: Sequence[dict[str, Any]]
    handles: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    title: str = ""
    axes: tuple[str, str] | None = None
    joined: bool = False  # the handles make a curve


@dataclass(frozen=True)
class Chart:
    figure: go.Figure
    description: str


@dataclass(frozen=True)
class Scene:
    """What an experiment shows. `facts` are cards: a topic, a figure and its detail."""

    picture: Live | Chart | Sequence[Board] | None = None
    facts: Sequence[tuple[str, str, str]] = ()
    table: pd.DataFrame | None = None
    warning: str = ""


@dataclass(frozen=True)
class Question:
    prompt: str
    options: tuple[str, ...]
    judge: Callable[[State], tuple[int, str]]  # the right option in this state, and why


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    scene: Callable[[State], Scene]
    controls: tuple[Control, ...] = ()
    question: Question | None = None
    start: Mapping[str, str] = field(default_factory=dict)  # texts that the step opens with


@dataclass(frozen=True)
class Lesson:
    key: str
    title: str
    steps: tuple[Step, ...]
    takes_own: bool = False  # its experiments can run on the student's scores
    leads_to: tuple[str, str, str] | None = None  # or else a page, its tabs' key and the tab that do the same
