"""Runs every chapter and solution as a Colab notebook, on Colab's versions. It needs a network.

python -m tests.colab.run [--python PYTHON] [--environment DIR] [PART_OF_A_NAME]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from lmcourse.classroom.colab import colab_notebooks
from lmcourse.classroom.wheel import contents_of, library, student_wheel
from tests.course.prose_numbers import untied_numbers
from tests.notebooks import complaints, outputs, sources
from tests.support import ROOT

VERSIONS = Path(__file__).with_name("versions.txt")
# All that the course uses of Colab's own package.
STAND_IN = """import sys, types
sys.modules["google.colab"] = types.SimpleNamespace()
sys.modules["google.colab.output"] = types.SimpleNamespace(enable_custom_widget_manager=dict)"""


def pip(python, *arguments):
    return subprocess.check_output([python, "-m", "pip", *arguments], encoding="utf-8")


def offer_kernel(python, scratch):
    argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}", "-c", STAND_IN]
    spec = scratch / "kernels" / "colab" / "kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": argv, "language": "python"}), encoding="utf-8")
    os.environ |= {"JUPYTER_PATH": str(scratch), "OPENBLAS_NUM_THREADS": "1"}
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or each old kernel starts with a warning


def faults_of(notebooks):
    """Runs a chapter and its solution in an empty folder; in one kernel, which saves a third."""
    parts = {name: nbformat.reads(content.decode(), 4) for name, content in notebooks.items()}
    whole = new_notebook()
    for part in parts.values():
        whole.cells += [*part.cells, new_code_cell("%reset -f")]
    with tempfile.TemporaryDirectory() as empty:
        options = {"kernel_name": "colab", "allow_errors": True, "timeout": 300}
        NotebookClient(whole, resources={"metadata": {"path": empty}}, **options).execute()
    return [f"{name}: {fault}" for name, part in parts.items() for fault in faults_in(name, part)]


def faults_in(name, notebook):
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    yield from complaints(notebook)
    del notebook.cells[0]
    if name.startswith("chapters/"):
        yield from untied_numbers(notebook)
        widgets = sum("from lmcourse.widgets import" in each for each in sources(notebook, "code"))
        if str(outputs(notebook)).count("read on with this picture.</em></p><img") < widgets:
            yield "a widget has no picture"


def faults_of_the_wheel(python, scratch):
    name, wheel = student_wheel(library())
    (scratch / name).write_bytes(wheel)
    before = set(pip(python, "freeze").splitlines())
    pip(python, "install", "--no-compile", scratch / name)
    after = set(pip(python, "freeze").splitlines())
    subprocess.run([python.with_name("lmcourse"), "--help"], check=True, capture_output=True)
    pip(python, "uninstall", "--yes", "lmcourse")
    faults = [f"The wheel replaces {each}" for each in before - after]
    return faults + [f"The wheel brings {each}" for each in after if "jupyterlab==" in each]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", default="")
    parser.add_argument("--python", default=sys.executable, help="Colab's is 3.13")
    parser.add_argument("--environment", type=Path, help="keep the environment here, for next time")
    options = parser.parse_args()
    materials = contents_of(ROOT / "course", "course") | contents_of(
        ROOT / "solutions", "exercises"
    )
    notebooks = colab_notebooks(materials, library())
    notebooks = {name: content for name, content in notebooks.items() if options.part in name}
    pairs = defaultdict(dict)
    for name, content in notebooks.items():
        pairs[Path(name).stem.removeprefix("chapter-")][name] = content
    first, *others = pairs.values()
    with tempfile.TemporaryDirectory() as scratch:
        home = options.environment or Path(scratch, "environment")
        python = home.absolute() / "bin" / "python"
        if not python.exists():
            subprocess.run([options.python, "-m", "venv", home], check=True)
            pip(python, "install", "--no-compile", "--requirement", VERSIONS)
        offer_kernel(python, Path(scratch))
        faults = faults_of(first)  # alone, since its first cell installs what is missing
        with ThreadPoolExecutor(2) as pool:
            faults += sum(pool.map(faults_of, others), [])
        faults += faults_of_the_wheel(python, Path(scratch))
    print(f"Ran {len(notebooks)} notebooks on Colab's versions, and installed the wheel.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
