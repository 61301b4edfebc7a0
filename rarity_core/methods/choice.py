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
from rarity_core.methods.own import Own
from rarity_core.methods.pipeline import build_pipeline, tuned

_FIDELITIES = ("library", "described", "in the style of")  # from the most faithful to the least
_ROLES = ("selector", "sampler", "model", "wrapper")  # in the order in which they act


def role_of(method: Method) -> str:
    if method.selector:
        return "selector"
    if method.step:
        return "sampler"
    if method.wrapper:
        return "wrapper"
    return "model"


def parts_of(key: str) -> list[Method]:
    """In the order in which they act."""
    parts = [method_named(name.strip()) for name in key.split("+")]
    repeats_a_role = len({role_of(part) for part in parts}) < len(parts)
    joins_the_baseline = len(parts) > 1 and METHODS[BASELINE] in parts
    if repeats_a_role or joins_the_baseline:
        raise InputError(
            f"{quoted(key)} cannot be combined. Take at most one selector, one sampler, one other method "
            "and recalibrate."
        )
    return sorted(parts, key=lambda part: _ROLES.index(role_of(part)))


def combined(parts: list[Method]) -> Method:
    """What describes the parts together. It is not for building."""

    def all_of(field: str, between: str = " ") -> str:
        texts = [getattr(part, field) for part in parts]
        return between.join(text for text in texts if text)

    trained = [part for part in parts if not part.wrapper] or parts
    fits = trained[-1].fits if trained[-1] is parts[-1] else trained[-1].fits * parts[-1].fits
    return replace(
        trained[-1],
        wrapper=parts[-1].wrapper,
        fits=fits,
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
    own: Own | None = None  # the user's object, which `key` names
    own_learner: Own | None = None  # what that is compared with

    def __reduce__(self) -> Any:
        """Without what is cached, since a method's builders cannot be pickled."""
        return MethodChoice, (self.key, self.values, self.knowledge, self.own, self.own_learner)

    @cached_property
    def parts(self) -> list[tuple[Method, Settings]]:
        if self.knowledge:
            return []
        if self.own:
            return [(self.own.method(self.own_learner), {})]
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

    def takes_raw(self, own_learner: Own | None) -> bool:
        """Whether its pipeline gets the user's own columns."""
        return own_learner is not None or (self.own is not None and self.own.is_whole_model)

    def _untuned(self, context: Context) -> Pipeline:
        if self.knowledge:
            return self.knowledge.pipeline(context)
        if self.own and self.method.model:
            return Pipeline([("model", self.method.model(context, {}))])
        return build_pipeline(self.parts, context)

    def pipeline(self, context: Context) -> Pipeline:
        if context.tunes and not self.method.own_learner:
            return tuned(self._untuned, context)
        return self._untuned(context)


def choices_of(
    keys: Iterable[str | MethodChoice], settings: Mapping[str, Any] | None = None, knowledge: Knowledge | None = None
) -> tuple[MethodChoice, ...]:
    """The baseline, then these methods. `settings` holds "ratio", "neighbours" and names such as "smote.ratio"."""
    asked = [each if isinstance(each, MethodChoice) else parts_of(each) for each in (BASELINE, *keys)]
    method_keys = {part.key for each in asked if isinstance(each, list) for part in each}
    common, own = _split_settings(settings or {}, method_keys)
    choices = {}
    for each in asked:
        if isinstance(each, MethodChoice):
            choices[each.key] = each
        else:
            key = "+".join(part.key for part in each)
            choices[key] = MethodChoice(key, tuple(_values_of(part, common, own[part.key]) for part in each))
    if knowledge:
        choices[WITH_KNOWLEDGE.key] = MethodChoice(WITH_KNOWLEDGE.key, knowledge=knowledge)
    return tuple(choices.values())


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
