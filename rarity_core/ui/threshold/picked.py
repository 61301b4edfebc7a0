"""The line that says where a score from a screen of markers stands."""

from rarity_core.inference.markers.expected import picked_of
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.parts import text


def show_pick(opened: OpenProject) -> None:
    ranking = opened.ranking()
    picked = picked_of(ranking)
    expected = opened.expected() if picked else None
    if not (picked and expected):
        return
    among = f"of {len(picked.screen):,} screened markers"
    place = f"was picked out {among}"
    if not picked.is_model:
        side = "low" if ranking.scores.lower else "high"
        place = f"is number {picked.ranks[0] + 1:,} {among}, and its {side} values mean positive"
    text.subject(f"{ranking.name} {place}.", f"Allowing for that pick, expect an AUC of {expected['auc'].text()}.")
