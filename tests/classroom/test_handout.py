import bz2
import ensurepip
import gzip
import json
import lzma
import re
import subprocess
import sysconfig
import tomllib
import venv
import zipfile
from io import BytesIO
from pathlib import Path

import nbformat
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lmcourse import materials
from tests.classroom.fixtures import lmcourse
from tests.classroom.work import LINE
from tests.lms.commands import everything
from tests.lms.downloads import save
from tests.support import ROOT


def unpacked(content):
    """Every file of a zip, and of the wheels in it."""
    with zipfile.ZipFile(BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for name in [name for name in files if name.endswith(".whl")]:
        files |= {f"{name}/{inner}": data for inner, data in unpacked(files.pop(name)).items()}
    return files


def readable(name, content):
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    return content.decode("utf-8", "replace")


def private_passages(source):
    for cell in nbformat.read(source, 4).cells:
        is_written = cell.cell_type == "markdown" and cell.metadata.get("nbgrader", {}).get(
            "solution"
        )
        if is_written or "solution-note" in cell.metadata.get("tags", []):
            yield cell.source
        regions = re.findall(r"BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?) *### END", cell.source, re.S)
        yield from (region.strip() for region in regions)


def test_the_handout_holds_nothing_private(line_class):
    lmcourse("roster", save(line_class.root / "list.csv", "id,name\nq9z7,Quilla Zenn\n"))
    lmcourse("release")
    files = unpacked((line_class.root / "handout.zip").read_bytes())
    assert not [name for name in files if re.search(r"/solutions/|gradebook\.db|/secret", name)]
    assert sum(name.endswith(f"exercises/{LINE}/{LINE}.ipynb") for name in files) == 2

    everything = "\n".join(readable(name, content) for name, content in files.items())
    assert line_class.secret.decode() not in everything
    assert "Quilla" not in everything
    # A chapter may teach a line of code that also solves an exercise.
    others = "\n".join(readable(n, c) for n, c in files.items() if "/course/" not in n)
    passages = [
        p for path in line_class.solutions.glob("*/*.ipynb") for p in private_passages(path)
    ]
    assert len(passages) > 25
    assert [passage for passage in passages if passage in others] == []


def test_only_the_named_assignments_go_out(line_class):
    lmcourse("release", "hw")
    names = unpacked((line_class.root / "handout.zip").read_bytes())
    assert {name.split("exercises/")[1] for name in names if "exercises/" in name} == {
        "hw/hw.ipynb"
    }


@pytest.mark.parametrize("leak", ["export", "secret", "UTF-16", "zip", "gz", "bz2", "xz"])
@pytest.mark.parametrize("place", ["solutions/hw", "course"])
def test_a_private_file_beside_the_source_stops_the_release(folder, leak, place):
    source = (folder.solutions / "hw" / "hw.ipynb").read_text(encoding="utf-8")
    forms = {"export": source, "secret": folder.secret, "UTF-16": source.encode("utf-16")}
    packers = {"gz": gzip, "bz2": bz2, "xz": lzma}
    forms |= {ending: packer.compress(source.encode()) for ending, packer in packers.items()}
    path = save(folder.root / place / "copy", forms.get(leak, {"in/hw.ipynb": source}))
    before = everything(folder)
    assert f"{path} holds" in lmcourse("release", status=1)
    assert everything(folder) == before


@pytest.mark.parametrize("name", ["hw.ipynb~", ".hw.ipynb.swp"])
def test_an_editors_backup_of_the_solution_stays_behind(folder, name):
    save(folder.solutions / "hw" / name, (folder.solutions / "hw" / "hw.ipynb").read_bytes())
    lmcourse("release")
    assert [path.name for path in (folder.exercises / "hw").iterdir()] == ["hw.ipynb"]


def test_the_classs_own_chapters_join_the_shipped_ones(folder):
    save(folder.root / "course" / "90-soil.ipynb", "mine")
    save(folder.root / "course" / f"{LINE}.ipynb", "edited")
    assert "course/90-soil.ipynb" in lmcourse("release")
    files = unpacked((folder.root / "handout.zip").read_bytes())
    shipped = {path.name: path.read_bytes() for path in materials.COURSE.glob("*.ipynb")}
    installed = {Path(n).name: c for n, c in files.items() if re.search(r"ls/course/.*ipynb", n)}
    assert installed == shipped | {"90-soil.ipynb": b"mine", f"{LINE}.ipynb": b"edited"}
    save(folder.root / "course" / "key.ipynb", (folder.solutions / "hw" / "hw.ipynb").read_bytes())
    assert "course/key.ipynb holds" in lmcourse("release", status=1)


def test_the_handout_pins_every_dependency_and_starts_from_a_fresh_environment(folder):
    lmcourse("release")
    files = unpacked((folder.root / "handout.zip").read_bytes())
    top = {name.partition("/")[2]: content for name, content in files.items()}
    assert top["requirements.txt"].startswith(b"--only-binary :all:\n-c constraints.txt\n")
    assert top["README.md"].count(b"-m venv --clear") == 2
    pins = re.findall(r"^([\w-]+)==(\S+)", top["constraints.txt"].decode(), re.MULTILINE)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for need in map(Requirement, project["dependencies"]):
        versions = [version for name, version in pins if name == canonicalize_name(need.name)]
        assert versions and all(version in need.specifier for version in versions), need


def test_other_files_are_named(folder):
    save(folder.solutions / "hw" / "soil.csv", "x,y\n")
    assert "also get these files: exercises/hw/soil.csv" in lmcourse("release")


def test_a_student_installs_the_handout_and_works_without_the_project(line_class, tmp_path):
    lmcourse("release")
    with zipfile.ZipFile(line_class.root / "handout.zip") as archive:
        archive.extractall(tmp_path / "unzipped")
    [handout] = (tmp_path / "unzipped").iterdir()
    home = tmp_path / "env"
    venv.create(home)
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    python = Path(paths["scripts"], "python")
    # The dependencies are borrowed. The project is not: it is found through a .pth file, and
    # those of a borrowed folder are not read.
    save(Path(paths["purelib"], "dependencies.pth"), sysconfig.get_path("purelib"))

    def run(*command, cwd=handout):
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    pip = next(Path(ensurepip.__path__[0], "_bundled").glob("pip-*.whl"), None) or "-m"
    installer = ["-m", "pip"] if pip == "-m" else [pip / "pip"]
    options = ["--no-index", "--no-deps", "--no-compile", "--ignore-installed"]
    run(python, *installer, "install", *options, "-r", "requirements.txt")
    work = tmp_path / "regression"
    run(Path(paths["scripts"], "lmcourse"), "start", work, "--no-lab")
    assert materials.assignments_in(work / "exercises") == [LINE, "hw"]
    assert (work / "course" / f"{LINE}.ipynb").is_file()
    code = (
        "import lmcore, lmcourse, lmcourse.materials as m\n"
        "def sse(x, y, a, b): return ((y - a * x - b) ** 2).sum()\n"
        "lmcourse.check('sse')\n"
        "print(len(lmcore.datasets.load('cars')), m.SOLUTIONS.exists(), lmcore.__file__)"
    )
    said = run(python, "-X", "utf8", "-c", code, cwd=work / "exercises" / LINE)
    assert f"50 False {home}" in said
