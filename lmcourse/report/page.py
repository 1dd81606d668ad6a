"""Write the report: one page, with no script and nothing to fetch."""

from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from lmcourse import colors
from lmcourse.classroom.clock import Clock
from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.identity import id_flags
from lmcourse.classroom.late import LateRules
from lmcourse.grading import markup
from lmcourse.grading.results import Result, class_results
from lmcourse.records import replacing
from lmcourse.report import figures
from lmcourse.sections import titled


def write_report(folder: ClassFolder, name: str, output: Path) -> list[Result]:
    results = class_results(folder, name)
    scored = [result for result in results if result.score is not None]
    mistakes = figures.mistake_rows(scored)
    clock, rules = Clock(folder), LateRules(folder, name)
    flags = id_flags(folder, {result.student: result.personal_id for result in scored})

    def with_status(status: str) -> dict[str, list[Result]]:
        return _by_reason([(each, each.reason) for each in results if each.status == status])

    def lateness(result: Result) -> str:
        is_untimed = rules.due and result.submitted is None
        return result.late_note or ("No time is known, so no penalty." if is_untimed else "")

    page = markup.template(Path(__file__).with_name("report.html")).render(
        titled=lambda section: titled(section, folder.chapter_folders),
        missed=figures.missed_items(scored),
        name=name,
        made=clock.show(datetime.now(UTC)),
        due=rules.due and clock.show(rules.due),
        colors=colors,
        results=results,
        scored=scored,
        distribution=figures.distribution(scored) if scored else None,
        exercises=figures.exercise_rows(scored),
        mistakes=mistakes,
        attention={
            "Unreadable": with_status("unreadable"),
            "Missing": with_status("missing"),
            "Personal-data ids": _by_reason([(r, flags.get(r.student, "")) for r in results]),
            "Late": _by_reason([(each, lateness(each)) for each in scored]),
            "Notes from grading": _by_reason([(r, note) for r in results for note in r.notes]),
            "Pending": with_status("pending"),
        },
    )
    with replacing(output) as draft:
        draft.write_text(page, encoding="utf-8")
    return results


def _by_reason(pairs: list[tuple[Result, str]]) -> dict[str, list[Result]]:
    groups = defaultdict(list)
    for result, reason in pairs:
        if reason:
            groups[reason].append(result)
    return groups
