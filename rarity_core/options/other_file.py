"""The options for a project on other data than its own."""

from rarity_core.frozen.mapping import FileMapping, check_classes, check_mapping
from rarity_core.messages import InputError
from rarity_core.options.option import Given
from rarity_core.options.pair_kinds import Pair
from rarity_core.project.frozen_rules import frozen_rules
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.next_file import headings_of, set_choosing_again
from rarity_core.project.tables.in_use import columns_in_use


def choose_again(opened: OpenProject, is_asked: bool, given: Given) -> None:
    if is_asked and opened.project.frozen_now:
        set_choosing_again(opened, True)
    elif is_asked and not (opened.project.chooses_again or "with_data" in given):
        raise InputError("Choosing again is for a project that is opened on a newer file.", "with_data")


def renamed(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
    """A newer file has had them when it was opened."""
    if "with_data" in given or not pairs:
        return
    second = opened.project.second_file
    if second is None:
        raise InputError("Renamed columns are for a project on a newer file, or with a second file.", "with_data")
    headings = headings_of(opened.second_data_file(), second.source)
    check_mapping(FileMapping(pairs), columns_in_use(opened.project), headings)
    opened.set("second_file.scores", tuple(dict((*second.scores, *pairs)).items()))


def renamed_classes(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
    if "with_data" in given or not pairs:
        return
    second = opened.project.second_file
    if second is None:
        raise InputError("Renamed classes are for a project on a newer file, or with a second file.", "with_data")
    for rule in frozen_rules(opened)[:1]:
        check_classes(FileMapping(classes=pairs), rule)
    opened.set("second_file.classes", tuple(dict((*second.classes, *pairs)).items()))
