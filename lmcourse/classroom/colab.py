"""Notebooks that need no other file: the first cell of each carries the library and the checks."""

import base64
import json
import lzma
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from zipfile import ZIP_STORED

from lmcourse.classroom.wheel import zipped

FIRST_CELL = Path(__file__).parent / "for_students" / "first_cell.py"
_NOT_FOR_A_NOTEBOOK = re.compile(
    r"lmcourse/(classroom|cli|exams|formgrader|grading|lms|marking|report|runner|sandbox"
    r"|slides|workspace|widgets/_pictures)/"
)


def colab_notebooks(
    materials: Mapping[str, bytes], library: Mapping[str, bytes]
) -> dict[str, bytes]:
    """Each notebook among the files of course/ and exercises/, by the name to give it.

    ``library`` has the files of the installed packages. An assignment keeps its name, for grading.
    """
    code = _packed(
        {n: content for n, content in library.items() if not _NOT_FOR_A_NOTEBOOK.match(n)}
    )
    notebooks = {}
    for path in (PurePosixPath(name) for name in materials if name.endswith(".ipynb")):
        content = materials[str(path)]
        beside = {
            name.removeprefix(f"{path.parent}/"): each
            for name, each in materials.items()
            if name.startswith(f"{path.parent}/") and not name.endswith((".ipynb", ".md"))
        }
        pictures = {
            name: each
            for name, each in library.items()
            if "/_pictures/" in name and f"import {PurePosixPath(name).stem}".encode() in content
        }
        call = f'_set_up("{code}", "{_packed(pictures)}", "{_packed(beside)}")'
        is_chapter = path.parts[0] == "course"
        name = f"chapters/chapter-{path.name}" if is_chapter else path.as_posix()
        notebooks[name] = _with_first_cell(content, f"{FIRST_CELL.read_text('utf-8')}\n\n{call}")
    return notebooks


def _packed(files: Mapping[str, bytes]) -> str:
    """Compressed as a whole, which takes half the room of a zip's file by file."""
    return base64.b64encode(lzma.compress(zipped(files, ZIP_STORED))).decode()


def _with_first_cell(content: bytes, source: str) -> bytes:
    try:
        notebook = json.loads(content)
        cells = notebook["cells"]
    except (ValueError, LookupError, TypeError):
        return content  # a damaged chapter of the class's own goes out as it is, as in the handout
    # The first folds the cell in Colab, and the second in JupyterLab.
    folded = {"cellView": "form", "jupyter": {"source_hidden": True}}
    cell = {"cell_type": "code", "execution_count": None, "metadata": folded, "source": source}
    named = {"id": "set-up"} if notebook.get("nbformat_minor", 0) >= 5 else {}
    cells.insert(0, cell | named | {"outputs": []})
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()
