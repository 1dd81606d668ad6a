"""What a person should look at after a run, most urgent first."""

from collections import Counter, defaultdict

from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.identity import id_flags
from lmcourse.classroom.students import Student, some
from lmcourse.grading.grade import Summary

_NAMED = 8


def needs_attention(folder: ClassFolder, summary: Summary) -> list[tuple[str, str, str]]:
    """Rows of who, status and what."""
    results = summary.results
    flags = id_flags(folder, {result.student: result.personal_id for result in results})
    who = {each.student: str(Student(each.student, each.name)) for each in results}
    rows = [("everyone", "", warning) for warning in summary.warnings]
    rows += [(student, "failed", cause) for student, cause in sorted(summary.failures.items())]
    rows += [(who[r.student], r.status, r.reason) for r in results if r.status == "unreadable"]
    doubted = defaultdict(list)
    for result in results:
        for cause, names in result.doubts.items():
            doubted[f"{some(names, 3)}: {cause}"].append(result.student)
    rows += [(some(students, _NAMED), "pending", cause) for cause, students in doubted.items()]
    for result in results:
        if said := list(filter(None, (*result.notes, flags.get(result.student), result.late_note))):
            rows.append((who[result.student], result.status, " ".join(said)))
    if missing := [result.student for result in results if result.status == "missing"]:
        rows.append((some(missing, _NAMED), "missing", "Nothing was handed in."))
    unmarked = [(r.student, e.name) for r in results for e in r.exercises if e.points is None]
    if counts := Counter(name for _, name in unmarked):
        listed = ", ".join(f"{name} ({count})" for name, count in counts.items())
        advice = f"To be marked, with 'lmcourse marking': {listed}."
        rows.append((some(list(dict(unmarked)), _NAMED), "pending", advice))
    return rows
