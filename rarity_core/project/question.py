"""The part of a project that one fitted result depends on. Results are kept, and saved, under it."""

from dataclasses import dataclass, replace

from rarity_core.project.description import ComparisonSettings, Project, Source


@dataclass(frozen=True)
class Question:
    source: Source
    label: str
    positive: str | None
    settings: ComparisonSettings

    def has_same_class(self, other: "Question") -> bool:
        return (self.label, self.positive) == (other.label, other.positive)

    def has_same_folds(self, other: "Question") -> bool:
        """Whether only the methods and their settings differ."""
        return self._without_methods() == other._without_methods()

    def _without_methods(self) -> "Question":
        return replace(self, settings=replace(self.settings, methods=None, settings=(), derive=(), rises=(), falls=()))


def comparison_question(project: Project) -> Question:
    settings = project.comparison or ComparisonSettings()
    return Question(project.source, project.columns.label, project.columns.positive, settings)


def search_question(project: Project) -> Question:
    """The search sets its own methods and folds."""
    question = comparison_question(project)
    asked = question.settings
    settings = ComparisonSettings(asked.features, settings=asked.settings, learner=asked.learner, seed=asked.seed)
    return replace(question, settings=settings)


def rate_question(project: Project, sampler: str) -> Question:
    """The rate study has a sampler and a learner of its own, and sets the ratio itself."""
    question = comparison_question(project)
    asked = question.settings
    own = tuple(
        (name, value) for name, value in asked.settings if name == "neighbours" or name.startswith(f"{sampler}.")
    )
    settings = replace(
        asked, methods=(sampler,), settings=own, derive=(), rises=(), falls=(), learner=project.rate_study.learner
    )
    return replace(question, settings=settings)
