"""The panel's JavaScript modules as one script, since neither a component nor a single-file page can load several."""

import re
from functools import cache
from pathlib import Path

from rarity_core.palette import OUTCOMES

ASSETS = Path(__file__).parent / "assets"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([\w./]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function|class) (\w+))", re.MULTILINE)


@cache
def script(entry: str, folder: Path = ASSETS) -> str:
    """`entry` after the modules that it needs. Each of those keeps a scope of its own."""
    return _with_modules((folder / entry).read_text(encoding="utf-8"), (folder / entry).parent)


@cache
def hosted(module: str, host: str) -> str:
    """A study's view, for one of the hosts in shared/hosts.js."""
    imports = f'import {{ mount }} from "./{module}";\nimport {{ {host} }} from "./shared/hosts.js";\n'
    return _with_modules(f"{imports}export default {host}(mount);\n", ASSETS)


@cache
def framed(chart: str) -> str:
    """One of the charts in charts/, in its frame, for Streamlit."""
    imports = (
        f'import {{ chart }} from "./charts/{chart}.js";\n'
        'import { framed } from "./frame/frame.js";\n'
        'import { inStreamlit } from "./shared/hosts.js";\n'
    )
    return _with_modules(f"{imports}export default inStreamlit(framed(chart));\n", ASSETS)


def _with_modules(entry: str, folder: Path) -> str:
    names: dict[Path, str] = {}
    modules = []

    def linked(source: str, home: Path) -> str:
        return _IMPORT.sub(lambda found: f"const {found[1]} = {name_of((home / found[2]).resolve())};", source)

    def name_of(path: Path) -> str:
        if path not in names:
            source = linked(path.read_text(encoding="utf-8"), path.parent)
            exported = ", ".join(name for _, name in _EXPORT.findall(source))
            body = _EXPORT.sub(r"\1", source)
            names[path] = f"module{len(names)}"
            modules.append(f"const {names[path]} = (() => {{\n{body}return {{ {exported} }};\n}})();")
        return names[path]

    main = linked(entry, folder)
    return "\n".join((*modules, main))


def _style_sheets() -> list[Path]:
    """By name, so that workarounds.css comes last."""
    return sorted(ASSETS.glob("*/*.css"), key=lambda path: path.name)


@cache
def styles() -> str:
    colours = "".join(f".rl .{cell} {{ --outcome: {colour}; }}\n" for cell, colour in OUTCOMES.items())
    return colours + "".join(path.read_text(encoding="utf-8") for path in _style_sheets())
