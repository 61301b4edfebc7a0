"""What is made from the table of options: the types of the keywords, and the reference tables in the manual."""

import re
from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_type_hints

from typer.main import get_command

from rarity_core.cli import app_of
from rarity_core.options.option import Option
from rarity_core.options.table import OPTIONS, options_of
from rarity_core.project.description import Project

_KEYWORDS = '''"""For editors and type checkers. `python -m scripts.write_reference` writes it from the options."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

from numpy.typing import ArrayLike
'''
_BLOCK = re.compile(r"(<!-- (?!end)([^>]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_FUNCTIONS = {name: name for name in ("evaluate", "compare", "search", "html_report")} | {
    "apply": "apply_rule",
    "check": "check_rule",
    "markers": "screen_markers",
}


def _typed_dict(name: str, base: str, options: list[Option]) -> str:
    fields = "".join(f"    {option.name}: {option.kind.optional_annotation}\n" for option in options)
    return f"\n\nclass {name}({base}, total=False):\n{fields}"


def keyword_types() -> str:
    evaluate, compare, search, report = (
        list(options_of(command).values()) for command in ("evaluate", "compare", "search", "html_report")
    )
    check = options_of("check").values()
    data = [option for option in evaluate if option in search]
    training = [option for option in compare if option in search]
    return _KEYWORDS + "".join(
        _typed_dict(*each)
        for each in (
            ("_DataKeywords", "TypedDict", data),
            ("EvaluateKeywords", "_DataKeywords", [option for option in evaluate if option not in data]),
            ("_TrainingKeywords", "_DataKeywords", [option for option in training if option not in data]),
            ("CompareKeywords", "_TrainingKeywords", [option for option in compare if option not in training]),
            ("SearchKeywords", "_TrainingKeywords", [option for option in search if option not in training]),
            ("MarkerKeywords", "TypedDict", list(options_of("markers").values())),
            ("ApplyKeywords", "TypedDict", list(options_of("apply").values())),
            ("CheckKeywords", "ApplyKeywords", [each for each in check if "apply" not in each.commands]),
            ("FigureKeywords", "TypedDict", [option for option in report if option.name != "figure"]),
            ("ReportKeywords", "FigureKeywords", [option for option in report if option.name == "figure"]),
        )
    )


def _flag_table(command: str, panels: list[str]) -> str:
    table = "| Flag | Keyword | Meaning |\n|---|---|---|\n"
    for option in options_of(*command.split(" and ")).values():
        if option.panel in panels:
            usage = option.usage.replace("|", "\\|").replace("/--", "`, `--")
            more = f" [More]({option.see})" if option.see else ""
            table += f"| `{usage}` | `{option.name}` | {option.help}{more} |\n"
    return table


def _keyword_table() -> str:
    keywords: dict[str, list[str]] = {}
    for option in OPTIONS:
        functions = ", ".join(f"`{name}`" for command, name in _FUNCTIONS.items() if command in option.commands)
        keywords.setdefault(functions, []).append(f"`{option.name}`")
    rows = "".join(f"| {functions} | {', '.join(names)} |\n" for functions, names in keywords.items())
    return f"| Functions | Keywords |\n|---|---|\n{rows}"


def _own_flag_table(command: str) -> str:
    """The flags that say where to write or how to serve, which are not in the table of options."""
    commands: Any = get_command(app_of())
    table = "| Flag | Meaning |\n|---|---|\n"
    for parameter in commands.commands[command].params:
        if parameter.opts[0].startswith("--") and parameter.name not in {option.name for option in OPTIONS}:
            usage = f"{parameter.opts[0]} {parameter.metavar or ''}".strip()
            meaning = re.sub(r"\[default: (.*)]", r"The default is \1.", parameter.help)
            default = f" The default is {parameter.default}." if parameter.default and parameter.show_default else ""
            table += f"| `{usage}` | {meaning}{default} |\n"
    return table


def _project_table() -> str:
    table = "| Key | Its keys |\n|---|---|\n"
    for name, hint in get_type_hints(Project).items():
        parts = [each for each in (hint, *get_args(hint)) if is_dataclass(each)]
        keys = ", ".join(f"`{field.name}`" for part in parts for field in fields(part))
        table += f"| `{name}` | {keys or 'None'} |\n"
    return table


def _table(marker: str) -> str:
    match marker.split(" ", 2):
        case ["options", "of", rest]:
            command, panels = rest.split(": ")
            return _flag_table(command, panels.split("; "))
        case ["flags", "of", command]:
            return _own_flag_table(command)
        case ["keywords"]:
            return _keyword_table()
        case ["keys", "of", "a project"]:
            return _project_table()
    raise ValueError(f"There is no table for <!-- {marker} -->.")


def with_tables(page: str) -> str:
    """A table lies between a marker, such as <!-- options of COMMAND: PANEL; PANEL -->, and <!-- end -->."""
    return _BLOCK.sub(lambda found: f"{found[1]}\n{_table(found[2])}\n{found[3]}", page)
