"""Joining the page's JavaScript modules into one script, as a file on disk cannot import any.

Each module keeps a scope of its own. It may use `import { a, b } from "./other.js";`, and `export`
before a `const`, `function` or `class`. Any other import or export is refused.
"""

import os
import re
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from quizgen.templating import render

_IMPORT = re.compile(r'^import (\{[\w\s,]+\}) from "(\.[\w./]+)\.js";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+))", re.MULTILINE)
_UNSUPPORTED = re.compile(r"^(?:import|export)\b.*|</script|<!--", re.MULTILINE | re.IGNORECASE)


class _Module(NamedTuple):
    name: str
    imports: list[tuple[str, str]]  # what it takes, and from which module
    files: list[Path]  # of those modules
    body: Markup
    exports: list[str]


def joined_script(folder: Path) -> Markup:
    """Join every module of `folder`, each after those that it imports, from there or elsewhere."""
    paths, modules = sorted(folder.rglob("*.js")), dict[str, _Module]()
    while paths:
        if (module := _module(paths.pop(0), folder)).name not in modules:
            modules[module.name] = module
            paths += module.files
    needs = {name: [source for _, source in each.imports] for name, each in modules.items()}
    in_order = [modules[name] for name in TopologicalSorter(needs).static_order()]
    return render("practice/script.jinja", modules=in_order)


def _module(path: Path, folder: Path) -> _Module:
    def name_of(file: Path) -> str:
        relative = os.path.relpath(file.resolve(), folder.resolve())
        return re.sub(r"\W", "_", relative.removesuffix(".js"))

    source = path.read_text(encoding="utf-8")
    body = _EXPORT.sub("", _IMPORT.sub("", source))
    if found := _UNSUPPORTED.search(body):
        raise ValueError(f"{path.name} cannot go into the page, because it has: {found[0]}")
    imports = [(names, name_of(path.parent / other)) for names, other in _IMPORT.findall(source)]
    files = [path.parent / f"{other}.js" for _, other in _IMPORT.findall(source)]
    return _Module(name_of(path), imports, files, Markup(body), _EXPORT.findall(source))
