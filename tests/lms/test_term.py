"""A term for a synthetic class, through each LMS, with every score worked out in advance."""

import re
import zipfile
from dataclasses import dataclass, field

import pytest

from tests.classroom.fixtures import lmcourse, require_confinement
from tests.classroom.work import LINE, line_notebook, mark, plain_notebook
from tests.lms.downloads import read_csv, save, worksheet, zip_bytes


@dataclass
class Person:
    id: str
    first: str
    last: str
    faults: dict = field(default_factory=dict)
    time: str = "Monday, 1 February 2027, 4:30 PM"
    written: float | None = None
    expected: tuple = ()  # the score out of 13 autograded and 4 written points, and the status


LATE = "Wednesday, 3 February 2027, 9:00 AM"  # two days begun: 20% of 17 is 3.4
CLASS = [
    Person("001", "Ada", "Lovelace", written=4, expected=(17, "graded")),
    Person("002", "José", "Núñez", {"slope": "mixed-divisors"}, LATE, 3, (14 - 3.4, "graded")),
    Person("003", "Alex", "Kim", {"sse": "mean-not-sum"}, LATE, 2.5, (14.5, "graded")),  # extended
    Person(
        "004",
        "Alex",
        "Kim",
        {"slope": "mixed-divisors", "origin_slope": "typo", "write-up": "blank"},
        expected=(9, "graded"),
    ),
    Person("005", "Bo", "=1+1", {"r_squared": "squared-correlation"}, expected=(11, "pending")),
    Person("006", "Pat", "O'Paper", expected=(None, "unreadable")),
    Person("007", "Mia", "Away", expected=(None, "missing")),
]
# The second assignment has 2 autograded and 3 written points, and 100 in the LMS.
SECOND = {"001": ("2 * x", 3, 100), "003": ("2", 1, 20), "004": ("x + x", 1.5, 70)}


class Canvas:
    name = "canvas"

    def class_list(self, week):
        head = "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1: Fitting a line (1),hw (2)\n"
        rows = [f'"{p.last}, {p.first}",4{p.id},{p.id},u{p.id},A,,\n' for p in CLASS]
        return head + "    Points Possible,,,,,17.00,100.00\n" + "".join(rows)

    def times(self, week):
        return "id,submitted\n" + "".join(f'{p.id},"{p.time}"\n' for p in CLASS)

    def file_name(self, person, file, week, attempt=0):
        name = re.sub(r"\W", "", person.last + person.first).lower()
        late = "_LATE" if person.time == LATE and week == 1 else ""
        return f"{name}{late}_4{person.id}_{week}{attempt}{person.id}_{file}"

    def id(self, person):
        return person.id

    def imported(self, path, week):
        """The scores that Canvas would store, by student number."""
        points, *rows = read_csv(path)
        column = ["Homework 1: Fitting a line (1)", "hw (2)"][week - 1]
        assert list(points)[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        assert (points["Student"].strip(), points[column]) == (
            "Points Possible",
            ["17", "100"][week - 1],
        )
        return {row["ID"][1:]: float(row[column]) for row in rows if row[column]}

    def recipient(self, member, week):
        user, attachment = [part for part in member.split("_") if part.isdecimal()][:2]
        assert attachment.endswith(user[1:])
        return user[1:]


class Moodle:
    name = "moodle"

    def class_list(self, week):
        people = [(f"{p.first} {p.last}", self.id(p)) for p in CLASS]
        times = {self.id(p): p.time for p in CLASS}
        return worksheet(week * 1000 + 1, people, times, ["17.00", "100.00"][week - 1])

    times = class_list

    def file_name(self, person, file, week, attempt=0):
        return f"{person.first} {person.last}_{week}{person.id}_assignsubmission_file/{file}"

    def id(self, person):
        return f"{person.id}@example.edu"

    def imported(self, path, week):
        rows = read_csv(path)
        assert "Last modified (grade)" in rows[0]
        assert "Feedback comments" not in rows[0]
        prefix = f"Participant {week}"
        return {r["Identifier"].removeprefix(prefix): float(r["Grade"]) for r in rows if r["Grade"]}

    def recipient(self, member, week):
        _, number, kind, plugin, *_ = member.split("/")[0].split("_")
        assert (kind, plugin) == ("assignsubmission", "file")
        return number.removeprefix(str(week))


@pytest.mark.parametrize("lms", [Canvas(), Moodle()], ids=["canvas", "moodle"])
def test_a_term(line_class, tmp_path, lms):
    require_confinement()
    folder, out = line_class, tmp_path / "upload.csv"
    ada, _, extended, _, _, paper, _ = CLASS
    lmcourse("roster", save(tmp_path / "list.csv", lms.class_list(1)))
    lmcourse("due", "1", "2027-02-01 17:00", "--timezone", "America/Chicago")
    lmcourse("late-policy", "--per-day", 10)
    lmcourse("extend", "1", lms.id(extended), "2027-02-03")

    def collect(name, week, files, time=ada.time):
        times = save(tmp_path / "times.csv", lms.times(week).replace(ada.time, time))
        lmcourse("collect", name, save(tmp_path / "download.zip", files), "--times", times)

    # Week 1. Ada first hands in a mistake, and Alex types Ada's id.
    first = {lms.file_name(ada, "a.ipynb", 1): line_notebook(folder, "1", {"sse": "blank"})}
    collect("1", 1, first, "Monday, 1 February 2027, 9:00 AM")
    files = {lms.file_name(paper, "scan.pdf", 1): "%PDF-1.4"}
    for person in CLASS[:5]:
        notebook = line_notebook(folder, "001" if person.id == "004" else person.id, person.faults)
        file, content = f"{LINE}-1.ipynb", notebook
        if person is extended:
            file, content = "work.zip", zip_bytes({"w/final.ipynb": notebook, "__MACOSX/._w": ""})
        files[lms.file_name(person, file, 1, attempt=1)] = content
    collect("1", 1, files)
    lmcourse("export", "--format", lms.name, "--output", out)
    assert lms.imported(out, 1) == {}
    lmcourse("grade", "1")
    mark(folder, LINE, "write-up", {lms.id(p): p.written for p in CLASS if p.written})

    lmcourse("export", "--format", lms.name, "--output", out)
    final = {p.id: p.expected[0] for p in CLASS if p.expected[1] == "graded"}
    assert lms.imported(out, 1) == pytest.approx(final)
    with zipfile.ZipFile(tmp_path / f"upload-{LINE}-feedback.zip") as feedback:
        pages = {
            lms.recipient(name, 1): feedback.read(name).decode() for name in feedback.namelist()
        }
    assert sorted(pages) == [person.id for person in CLASS[:6]]
    assert "The divisors must match" in pages["002"]
    assert "10.6" in pages["002"]

    lmcourse("report", "1")
    report = (folder.root / "reports" / f"{LINE}.html").read_text(encoding="utf-8")
    assert f"belongs to {lms.id(ada)}" in report
    assert report.index("mixed-divisors") < report.index("mean-not-sum")

    # Week 2: the instructor's own assignment, with plain asserts and no due date.
    second = {p.id: p for p in CLASS if p.id in SECOND}
    collect(
        "hw",
        2,
        {
            lms.file_name(p, "hw.ipynb", 2): plain_notebook(folder, SECOND[id][0])
            for id, p in second.items()
        },
    )
    lmcourse("grade", "hw")
    mark(folder, "hw", "why", {lms.id(p): SECOND[id][1] for id, p in second.items()})
    lmcourse("export", "--format", lms.name, "--output", out)
    assert lms.imported(out, 2) == {id: percent for id, (_, _, percent) in SECOND.items()}
    lmcourse("export", "hw", "--format", lms.name, "--output", out, "--no-scale")
    assert "3.5" in out.read_text(encoding="utf-8")
    lmcourse("export", "1", "--format", lms.name, "--output", out)
    assert lms.imported(out, 1) == pytest.approx(final)

    lmcourse("export", "--format", "csv", "--output", out)
    rows = read_csv(out)
    assert list(rows[0]) == ["student", "name", "assignment", "score", "max_score", "status"]
    assert len(rows) == 2 * len(CLASS)
    assert {
        row["student"]: (float(row["score"]) if row["score"] else None, row["status"])
        for row in rows
        if (row["assignment"], row["max_score"]) == (LINE, "17")
    } == {lms.id(person): person.expected for person in CLASS}
    assert not [row for row in rows if row["name"].startswith("=")]
