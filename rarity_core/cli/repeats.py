"""Refusing a flag that takes one value and was given two. Typer alone would silently keep the last."""

from typing import Any

from typer.core import TyperCommand, TyperOption

from rarity_core.messages import InputError, listed


def check_one_value(flag: str, values: list[str]) -> None:
    different = list(dict.fromkeys(values))
    if len(different) > 1:
        raise InputError(f"{flag} takes one value, but it was given {listed(different)}. Keep only one of them.")


class CommandWithoutRepeats(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = [option for option in self.params if isinstance(option, TyperOption)]
        single_valued = [option for option in options if not (option.multiple or option.is_flag)]
        parser = self.make_parser(ctx)
        for option in single_valued:
            parser.add_option(option, option.opts, dest=option.name, action="append")
        given, _, _ = parser.parse_args(list(args))
        for option in single_valued:
            check_one_value(option.opts[0], given.get(str(option.name), []))
        return super().parse_args(ctx, args)
