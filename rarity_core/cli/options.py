"""Giving a command its flags from the table of options, and showing them by task."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from rarity_core.options.applying import checked
from rarity_core.options.kinds import check_one_value
from rarity_core.options.option import Option
from rarity_core.options.table import options_of

OUTPUT = "Output"  # the panel of a command's own flags for what it prints and writes

File = Annotated[
    Path, typer.Argument(metavar="FILE", help="A table with headings, a folder of its parts, or a saved project.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.", rich_help_panel=OUTPUT)]


def _parameter(option: Option) -> inspect.Parameter:
    flag = typer.Option(
        option.flag, metavar=option.kind.metavar, help=option.help.replace("`", ""), rich_help_panel=option.panel
    )
    annotation = Annotated[option.kind.flag_type | None, flag]  # type: ignore[name-defined]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def with_flags_of(*commands: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The function's parameter `given` receives the checked values of these commands' flags."""
    options = options_of(*commands)

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def run(**values: Any) -> None:
            typed = {name: values.pop(name, None) for name in options}
            function(given=checked(options, typed, are_flags=True), **values)

        own = [each for name, each in inspect.signature(function).parameters.items() if name != "given"]
        parameters = [*own, *map(_parameter, options.values())]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """It refuses two values for a flag that takes one. Typer alone would silently keep the last."""
        options = [option for option in self.params if isinstance(option, TyperOption)]
        single_valued = [option for option in options if not (option.multiple or option.is_flag)]
        parser = self.make_parser(ctx)
        for option in single_valued:
            parser.add_option(option, option.opts, dest=option.name, action="append")
        given, _, _ = parser.parse_args(list(args))
        for option in single_valued:
            check_one_value(option.opts[0], given.get(str(option.name), []))
        return super().parse_args(ctx, args)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Under a heading for each task. Typer has such panels only in its boxed help."""
        panels: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            title = getattr(parameter, "rich_help_panel", None) or "Options"
            if record := parameter.get_help_record(ctx):
                panels.setdefault(title if isinstance(parameter, TyperOption) else "Arguments", []).append(record)
        for title in sorted(panels, key=lambda title: title == OUTPUT or title == "Options"):
            with formatter.section(title):
                formatter.write_dl(panels[title])
