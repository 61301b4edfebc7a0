"""Which live view a study gets. The dashboard, the notebook and the report all ask here."""

from rarity_core.evaluation.analysis import Analysis
from rarity_core.live.classes.view import CLASSES
from rarity_core.live.labels import LABELS
from rarity_core.live.segments.view import SEGMENTS
from rarity_core.live.study_view import StudyView

VIEWS: tuple[StudyView, ...] = (CLASSES, LABELS, SEGMENTS)


def study_view(analysis: Analysis) -> StudyView | None:
    """None stands for the ordinary panel."""
    return next((view for view in VIEWS if view.suits(analysis)), None)
