"""The exercises as a Jupyter notebook, or as a Python file with the same cells."""

import json
import re
from typing import Any

from quizgen.exercises.catalogue import all_exercises
from quizgen.exercises.result import render


def write_notebook() -> str:
    """The text of an .ipynb file, in format 4.5."""
    cells = []
    for number, (kind, text) in enumerate(_cells(notebook=True), 1):
        cell: dict[str, Any] = {"cell_type": kind, "id": f"cell-{number}", "metadata": {}}
        if kind == "code":
            cell |= {"execution_count": None, "outputs": []}
        cells.append(cell | {"source": text.splitlines(keepends=True)})
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}, indent=1) + "\n"


def write_script() -> str:
    """The text of a .py file. Editors know its "# %%" lines as the starts of cells."""
    cells = [
        f"# %%\n{text}\n"
        if kind == "code"
        else "# %% [markdown]\n" + "".join(f"# {line}".rstrip() + "\n" for line in text.split("\n"))
        for kind, text in _cells(notebook=False)
    ]
    return "\n\n".join(cells)


def _cells(*, notebook: bool) -> list[tuple[str, str]]:
    text = render("notebook.jinja", exercises=all_exercises().values(), notebook=notebook)
    _, *pieces = re.split(r"(?m)^%% (markdown|code)\n", text)
    return [(kind, cell.strip()) for kind, cell in zip(pieces[::2], pieces[1::2], strict=True)]
