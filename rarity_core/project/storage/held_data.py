"""What a saved project holds of each of its files, and the words that tell the user so."""

from dataclasses import dataclass, replace

from rarity_core.messages import counted, joined, quoted
from rarity_core.project.data_file import DataFile, ExtractedFile
from rarity_core.project.description import Source
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import is_second_unlabelled
from rarity_core.project.storage.extract import CellOptions, Contents, Extract
from rarity_core.project.storage.used_columns import Use, used_columns

_MOST_NAMED = 30


@dataclass(frozen=True, eq=False)
class Held:
    """The whole file; or else the columns that are to be taken from it, beside those that were saved before."""

    folder: str
    source: Source
    file: DataFile
    is_whole: bool = False
    uses: tuple[Use, ...] = ()
    earlier: tuple[Extract, ...] = ()

    def extracts(self) -> list[Extract]:
        """This reads the file again, since its table no longer has the cells as they were written."""
        return [*map(self._extract, self.uses), *self.earlier]

    def _extract(self, use: Use) -> Extract:
        options = use.table.options
        common_mark = None if options.decimal else use.table.reading.decimal
        return Extract.of(self.file.cells(options), CellOptions.of(options), use.columns, use.left_out, common_mark)

    @property
    def parts(self) -> list[str]:
        """Each continues "The project holds …"."""
        if self.is_whole:
            return [f"the whole of {quoted(self.source.name)}"]
        tables = [(use.names, use.left_out, use.table.reading.sheet) for use in self.uses]
        tables += [(each.contents.names, each.contents.left_out, each.contents.reading.sheet) for each in self.earlier]
        parts = []
        for names, left_out, sheet in tables:
            share = f"{len(names):,} of the {counted(len(names) + left_out.columns, 'column')}" if left_out else ""
            place = f"the sheet {quoted(sheet)} in " if sheet else ""
            columns = joined([quoted(name) for name in names], _MOST_NAMED)
            parts.append(f"{share or 'every column'} of {place}{quoted(self.source.name)}: {columns}")
        return parts


def _with_earlier(use: Use, earlier: Contents) -> Use:
    left_out = earlier.left_out
    headings = {name: name for name in left_out.headings} if left_out else {}
    return replace(
        use,
        columns=use.columns.union(earlier.names).intersection(use.table.frame.columns),
        headings=headings | use.headings,
        has_features=use.has_features or not (left_out and left_out.may_be_features),
    )


def _in_use(folder: str, source: Source, file: DataFile, uses: list[Use]) -> Held:
    earlier = list(file.extracts)
    for place, use in enumerate(uses):
        if same := next((each for each in earlier if each.contents.answers(use.table.options)), None):
            earlier.remove(same)
            uses[place] = _with_earlier(use, same.contents)
    return Held(folder, source, file, uses=tuple(uses), earlier=tuple(earlier))


def as_saved(opened: OpenProject, all_columns: bool) -> OpenProject:
    """Without a second file that is only given decisions or scores, and tests nothing.

    With all its columns it stays, since one of them may yet be named as its label.
    """
    project = opened.project
    if all_columns or not project.second_file or (project.columns.scores and not is_second_unlabelled(opened)):
        return opened
    saved = opened.copy()
    saved.remove_second_file()
    return saved


def held_data(opened: OpenProject, all_columns: bool) -> list[Held]:
    """The columns in use, and whatever the project held when it was opened. A sample is public, and so is whole."""
    opened = as_saved(opened, all_columns)
    held: dict[str, Held] = {}
    uses = None
    for folder, source in opened.project.sources.items():
        file = opened.files.get(source.digest)
        if file is None or source.digest in held:
            continue
        if isinstance(file, ExtractedFile):
            held[file.digest] = Held(folder, source, file, earlier=file.extracts)
        elif all_columns or file.is_saved_whole or source.sample:
            held[file.digest] = Held(folder, source, file, is_whole=True)
        else:
            uses = uses or used_columns(opened)
            own = [use for (digest, _), use in uses.items() if digest == file.digest]
            held[file.digest] = _in_use(folder, source, file, own)
    return list(held.values())


def can_hold_more(opened: OpenProject) -> bool:
    """Whether asking for all columns would make a difference."""
    return any(not (held.is_whole or isinstance(held.file, ExtractedFile)) for held in held_data(opened, False))


def held_text(opened: OpenProject, with_data: bool = True, all_columns: bool = False) -> str:
    """Which of the user's data a project holds when it is saved in this way."""
    if not with_data:
        scores = " It does hold each row's held-out scores from any comparison." if opened.has_comparisons else ""
        return f"It holds none of your columns, and asks for the file when it is opened.{scores}"
    sentences = []
    for held in held_data(opened, all_columns):
        parts = held.parts or [f"nothing of {quoted(held.source.name)}, which cannot be used yet"]
        sentences += [f"It holds {part}." for part in parts]
    return " ".join(sentences)
