"""A user's choice of a method, or of a combination such as "select_chi2+smote", with its settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from imblearn.pipeline import Pipeline

from rarity_core.messages import InputError, quoted
from rarity_core.methods.catalogue import BASELINE, METHODS, SHARED, method_named
from rarity_core.methods.knowledge import METHOD as WITH_KNOWLEDGE
from rarity_core.methods.knowledge import Knowledge
from rarity_core.methods.method import Context, Method, Settings
from rarity_core.methods.pipeline import build_pipeline

_FIDELITIES = ("library", "described", "in the style of")  # from the most faithful to the least
_ROLES = ("selector", "sampler", "model")  # in the order in which they act


def role_of(method: Method) -> str:
    if method.selector:
        return "selector"
    if method.step:
        return "sampler"
    return "model"


def parts_of(key: str) -> list[Method]:
    """In the order in which they act."""
    parts = [method_named(name.strip()) for name in key.split("+")]
    repeats_a_role = len({role_of(part) for part in parts}) < len(parts)
    joins_the_baseline = len(parts) > 1 and METHODS[BASELINE] in parts
    if repeats_a_role or joins_the_baseline:
        raise InputError(
            f"{quoted(key)} cannot be combined. Take at most one selector, one sampler and one other method."
        )
    return sorted(parts, key=lambda part: _ROLES.index(role_of(part)))


def combined(parts: list[Method]) -> Method:
    """What describes the parts together. It is not for building."""

    def all_of(field: str, between: str = " ") -> str:
        texts = [getattr(part, field) for part in parts]
        return between.join(text for text in texts if text)

    return replace(
        parts[-1],
        key=all_of("key", "+"),
        name=all_of("name", ", then "),
        citation=all_of("citation", "; "),
        explanation=all_of("explanation"),
        choices=all_of("choices"),
        fidelity=max((part.fidelity for part in parts), key=_FIDELITIES.index),
        selector=parts[0].selector,
        resamples=next((part.resamples for part in parts if part.resamples), ""),
        effort=lambda rows, columns: sum(part.effort(rows, columns) for part in parts),
    )


@dataclass(frozen=True)
class MethodChoice:
    key: str
    values: tuple[tuple[tuple[str, Any], ...], ...] = ()  # for each part, a value for each of its parameters
    knowledge: Knowledge | None = None

    @cached_property
    def parts(self) -> list[tuple[Method, Settings]]:
        if self.knowledge:
            return []
        return [(method, dict(values)) for method, values in zip(parts_of(self.key), self.values, strict=True)]

    @cached_property
    def method(self) -> Method:
        if self.knowledge:
            return WITH_KNOWLEDGE
        return combined([method for method, _ in self.parts])

    @property
    def settings(self) -> dict[str, Any]:
        """Where two parts share a name, the earlier one's value."""
        if self.knowledge:
            return dict(self.knowledge.typed)
        settings: dict[str, Any] = {}
        for values in reversed(self.values):
            settings.update(values)
        return settings

    def pipeline(self, context: Context) -> Pipeline:
        if self.knowledge:
            return self.knowledge.pipeline(context)
        return build_pipeline(self.parts, context)


def choices_of(
    keys: Iterable[str], settings: Mapping[str, Any] | None = None, knowledge: Knowledge | None = None
) -> tuple[MethodChoice, ...]:
    """The baseline, then these methods. `settings` holds "ratio", "neighbours" and names such as "smote.ratio"."""
    parts_by_key: dict[str, list[Method]] = {}
    method_keys: set[str] = set()
    for key in (BASELINE, *keys):
        parts = parts_of(key)
        parts_by_key["+".join(part.key for part in parts)] = parts
        method_keys.update(part.key for part in parts)
    common, own = _split_settings(settings or {}, method_keys)
    choices = []
    for key, parts in parts_by_key.items():
        values = tuple(_values_of(part, common, own[part.key]) for part in parts)
        choices.append(MethodChoice(key, values))
    if knowledge:
        choices.append(MethodChoice(WITH_KNOWLEDGE.key, knowledge=knowledge))
    return tuple(choices)


def _split_settings(settings: Settings, method_keys: set[str]) -> tuple[Settings, Mapping[str, Settings]]:
    """The settings that methods have in common, and each method's own by its key."""
    shared = {parameter.key: parameter for parameter in SHARED}
    common = {}
    own: dict[str, dict[str, Any]] = {key: {} for key in method_keys}
    for name, value in settings.items():
        key, _, parameter = name.partition(".")
        if name in shared:
            common[name] = shared[name].checked(value)
        elif key in own and parameter:
            own[key][parameter] = value
        else:
            raise InputError(
                f"The setting {quoted(name)} is neither ratio, neighbours, nor METHOD.PARAMETER of a chosen method."
            )
    return common, own


def _values_of(method: Method, common: Settings, own: Settings) -> tuple[tuple[str, Any], ...]:
    """A value for each parameter: the method's own setting, or else the common one, or else the default."""
    given = {}
    for parameter in method.parameters:
        if parameter in SHARED and parameter.key in common:
            given[parameter.key] = common[parameter.key]
    given.update(own)
    return tuple(method.settings(given).items())
