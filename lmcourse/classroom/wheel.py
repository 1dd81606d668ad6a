"""The students' edition of the package, as a wheel built from the installed files.

It needs no build tool and no network, and works from a checkout and from an installed wheel.
"""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

import lmcore
import lmcourse
from lmcore import datasets
from lmcourse.litter import is_litter

# The notebooks and data that an installed package carries include the solutions, so they are
# never copied along: the caller names what goes in their place.
_NOT_CODE = ("_materials", "_datasets")
# What chapters, checks and `progress` need, at floors that leave Colab's own versions in place.
_IN_A_NOTEBOOK = (
    "beautifulsoup4>=4.12",
    "bqplot>=0.12.47",
    "ipython>=7.34",
    "ipywidgets>=7.7.1",
    "latex2mathml>=3.78",
    "markupsafe>=3",
    "matplotlib>=3.10",
    "mistune>=3.1.4",
    "nbformat>=5.10",
    "numpy>=2.1.3",
    "pandas>=2.2.3",
    "psutil>=5.9.5",
    "python-calamine>=0.12",
    "scipy>=1.15",
    "seaborn>=0.13.2",
    "typer>=0.16",
)
_WHEEL = "Wheel-Version: 1.0\nGenerator: lmcourse\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def contents_of(root: Path, prefix: str) -> dict[str, bytes]:
    """The files under ``root`` by their names in an archive, without litter."""
    return {
        f"{prefix}/{path.relative_to(root).as_posix()}": path.read_bytes()
        for path in sorted(root.rglob("*"))
        if path.is_file() and not is_litter(path.relative_to(root))
    }


def zipped(files: Mapping[str, bytes], compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name, datetime.now().timetuple()[:6])
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, compression)
    return buffer.getvalue()


def library() -> dict[str, bytes]:
    """Both packages' code and the data sets, by their names once installed."""
    return {
        name: content
        for package in (lmcore, lmcourse)
        for name, content in contents_of(Path(package.__path__[0]), package.__name__).items()
        if name.split("/")[1] not in _NOT_CODE
    } | contents_of(datasets.FOLDER, "lmcore/_datasets")


def student_wheel(contents: Mapping[str, bytes]) -> tuple[str, bytes]:
    """The file name and bytes of a wheel. Its extra ``lab`` brings all that the project needs."""
    installed = metadata.distribution("lmcourse")
    # pip skips a version that it already has, so each handout's is new.
    version = f"{installed.version.partition('+')[0]}+class.{datetime.now(UTC):%Y%m%d%H%M%S}"
    files = dict(contents)
    needs = (need.partition(";") for need in installed.requires or [] if "extra ==" not in need)
    header = [
        "Metadata-Version: 2.1",
        "Name: lmcourse",
        f"Version: {version}",
        f"Requires-Python: {installed.metadata['Requires-Python']}",
        "Provides-Extra: lab",
        *(f"Requires-Dist: {need}" for need in _IN_A_NOTEBOOK),
        *(
            f'Requires-Dist: {need}; extra == "lab"' + (f" and ({only.strip()})" if only else "")
            for need, _, only in needs
        ),
    ]
    info = f"lmcourse-{version}.dist-info"
    files[f"{info}/METADATA"] = "\n".join([*header, ""]).encode()
    files[f"{info}/WHEEL"] = _WHEEL.encode()
    files[f"{info}/entry_points.txt"] = (installed.read_text("entry_points.txt") or "").encode()
    record = io.StringIO()
    rows = [(name, _as_recorded(content), len(content)) for name, content in files.items()]
    csv.writer(record).writerows([*rows, (f"{info}/RECORD", "", "")])
    files[f"{info}/RECORD"] = record.getvalue().encode()
    return f"lmcourse-{version}-py3-none-any.whl", zipped(files)


def _as_recorded(content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest())
    return "sha256=" + digest.decode().rstrip("=")
