"""A rule as a small JSON file (docs/rules.md)."""

import json
import re
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any

from rarity_core.frozen.rule import DecisionRule
from rarity_core.inference.intervals.estimate import json_number
from rarity_core.messages import InputError, quoted
from rarity_core.version import VERSION

FORMAT = "Rarity Lab rule"
FORMAT_VERSION = 2
MOST_BYTES = 5_000_000
_WIDTH = 120
_HEAD = ("format", "version", "made_with")


def _plain(value: Any) -> Any:
    """A field at its default is left out, so a default can never change."""
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if not is_dataclass(value):
        return json_number(value) if isinstance(value, float) else value
    plain = {}
    for field in fields(value):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if field.name == "kind" or getattr(value, field.name) != default:
            plain[field.name] = _plain(getattr(value, field.name))
    return plain


def _laid_out(value: Any, indent: str = "") -> str:
    """What fits on a line stays on one."""
    line = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if len(indent + line) <= _WIDTH or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, list):
        items = [_laid_out(each, inner) for each in value]
    else:
        items = [f'"{key}": {_laid_out(each, inner)}' for key, each in value.items()]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{line[-1]}"


def rule_json(rule: DecisionRule) -> str:
    """In the oldest version that can hold it, so that an older reader opens it, or else says that it cannot."""
    version = 1 if rule.decision.kind == "threshold" else 2
    return _laid_out({"format": FORMAT, "version": version, "made_with": VERSION, **_plain(rule)}) + "\n"


@cache
def _adapter() -> Any:
    from pydantic import ConfigDict, TypeAdapter  # slow to import

    # Pydantic takes no settings for a bare dataclass, so it is wrapped in a union.
    return TypeAdapter(DecisionRule | None, config=ConfigDict(strict=True, extra="forbid", allow_inf_nan=False))


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if len(set(keys)) < len(keys):
        raise ValueError("a key is given twice")
    return dict(pairs)


def _check_head(content: Any, name: str) -> None:
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"{quoted(name)} is not a Rarity Lab rule. Export one from an evaluation.")
    version = content.get("version")
    if type(version) is not int or version < 1:
        raise ValueError("version: it must be a whole number from 1 up")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{quoted(name)} was saved by a newer Rarity Lab, in format {version}. "
            f"This version, {VERSION}, opens formats up to {FORMAT_VERSION}. Update Rarity Lab to use it."
        )


def is_rule(content: bytes) -> bool:
    """Whether a file says that it is one. It may still be damaged."""
    return len(content) <= MOST_BYTES and content.lstrip().startswith(b"{") and f'"{FORMAT}"'.encode() in content


def read_rule(content: bytes | str, name: str = "The rule") -> DecisionRule:
    """`name` is the file's, for messages."""
    from pydantic import ValidationError

    try:
        if len(content) > MOST_BYTES:
            raise ValueError("it is far larger than any rule")
        parsed = json.loads(content, object_pairs_hook=_each_key_once)
        _check_head(parsed, name)
        body = json.dumps({key: value for key, value in parsed.items() if key not in _HEAD})
        rule: DecisionRule = _adapter().validate_json(body)
        rule.read_options(rule.columns)  # checks the words and the orders
        _ = rule.parts  # and each label's threshold
    except InputError:
        raise
    except ValidationError as error:
        first = error.errors()[0]
        problem = re.sub("^Value error, ", "", first["msg"]).replace("keyword argument", "key").rstrip(".")
        cause = f"{'.'.join(map(str, first['loc']))[:120]}: {problem[:200]}".removeprefix(": ")
    except RecursionError:
        cause = "it is nested too deeply"
    except ValueError as error:
        cause = str(error)[:200]
    else:
        return rule
    raise InputError(f"{quoted(name)} is damaged, or is not a Rarity Lab rule ({cause}). Export the rule again.")
