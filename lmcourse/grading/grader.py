"""Grades one student's files. It touches their own folders only, and never the gradebook."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from lmcourse.checks.plain import to_plain
from lmcourse.classroom.folder import ClassFolder
from lmcourse.grading import versions
from lmcourse.grading.autograded import as_marker_saw, withdraw, write_autograded
from lmcourse.grading.preparing import other_notebooks
from lmcourse.grading.records import FORMAT, Record
from lmcourse.grading.verify import solution_faults
from lmcourse.grading.versions import digest_of, digest_of_autograded, digest_of_files
from lmcourse.runner import code, points
from lmcourse.runner.assignment import SourceCell, SourceNotebook, squeezed
from lmcourse.runner.doubts import with_doubts
from lmcourse.runner.finding import files_for_run, find_work
from lmcourse.runner.notebook import Unreadable
from lmcourse.runner.prose import stray_prose
from lmcourse.runner.scoring import Scored, Scorer
from lmcourse.runner.work import Work
from lmcourse.verdict import Place

_MAX_TYPED = 20_000


@dataclass(frozen=True)
class Graded:
    student: str
    record: Record
    arrived: float = 0.0  # when the files last changed
    blank: set[Place] = field(default_factory=set)  # answer cells left as they were


class Grader:
    """``stamp`` has the tests and settings of this run."""

    def __init__(self, folder: ClassFolder, name: str, scorer: Scorer, stamp: Record) -> None:
        self.folder, self.name, self.scorer, self.stamp = folder, name, scorer, stamp
        self.others, self.unsound = other_notebooks(folder, name), solution_faults(scorer)

    def grade(self, student: str) -> Graded:
        assignment = self.scorer.assignment
        submitted = versions.submitted_files(self.folder, self.name, student)
        record = replace(self.stamp, content=digest_of_files(submitted))
        try:
            found = find_work(assignment, submitted, self.others)
        except Unreadable as reason:
            withdraw(self.folder, self.name, student)
            return Graded(student, replace(record, unreadable=str(reason)))
        beside = {name.removeprefix(f"{found.folder}/"): path for name, path in submitted.items()}
        editable = self.folder.config.Autograde.get("exclude_overwriting", {}).get(self.name, [])
        files, shadowing = files_for_run(assignment, beside, editable)
        ran = {each.work.source: each for each in self.scorer.score(found.works, files)}
        notebooks = [
            with_doubts(ran.get(each) or _not_handed_in(each), self.scorer.reads, found.unread)
            for each in assignment.notebooks
        ]
        unread = {name: submitted[name] for name in found.unread}
        write_autograded(self.folder, self.name, student, notebooks, files, unread)

        verdicts = {
            each.place: replace(each, doubt=self.unsound.get(each.place) or each.doubt)
            for scored in notebooks
            for each in scored.verdicts.values()
        }
        notes = [*found.notes, *(note for each in notebooks for note in each.notes)]
        if shadowing:
            notes.append(f"Left out {', '.join(shadowing[:3])}, which would replace a module.")
        id = next(filter(None, (each.student_id for each in verdicts.values())), None)
        works = [each.work for each in notebooks]
        record = replace(
            record,
            autograded=digest_of_autograded(self.folder, self.name, student),
            personal_id=id,
            personal_data=digest_of([to_plain(self.scorer.data_for(id))]) if id else "",
            notes=notes,
            verdicts=verdicts,
            answers=self._answers(works, unread),
            typed={cell.place: _typed(work, cell) for work in works for cell in work.source.graded},
        )
        blank = {
            cell.place
            for work in works
            for cell in work.source.cells
            if cell.is_answer and not work.has_begun(cell, cell.binds)
        } - {place for place, each in verdicts.items() if each.doubt}
        return Graded(student, record, versions.arrival(self.folder, self.name, student), blank)

    def as_marked(self, student: str, record: Record) -> Record:
        """Completes the record of work that stock nbgrader or format 1 graded, from autograded/."""
        is_intact = record.autograded in ("", digest_of_autograded(self.folder, self.name, student))
        if (record.content and record.format == FORMAT) or not is_intact:
            return record
        works, worth = as_marker_saw(self.folder, self.scorer.assignment, student)
        verdicts = {
            place: replace(each, max_points=worth.get(place, each.max_points))
            for place, each in record.verdicts.items()
        }
        return replace(record, verdicts=verdicts, answers=record.answers | self._answers(works, {}))

    def _answers(self, works: list[Work], unread: dict[str, Path]) -> dict[Place, str]:
        """For each cell that can carry a mark or a comment, a digest of the work it is about."""

        def about(work: Work, cell: SourceCell) -> list[object]:
            if cell.is_answer and (work.answer(cell) or not cell.is_marked):
                return [squeezed(work.answer(cell)), work.official(cell).attachments]
            if cell.is_test:
                needed = code.needed_by(self.scorer.reads[cell], work.statements)
                own = [each for each in work.statements if each.form not in work.source.given]
                return [each.form for each in own if each.binds & needed]
            typed = [each.text for each in work.cells if each.is_worked]
            prose = stray_prose(work) if cell.is_answer else typed
            return [*map(squeezed, prose), digest_of_files(unread)]

        return {
            cell.place: digest_of(about(work, cell))[:16]
            for work in works
            for cell in work.source.cells
            if cell.is_answer or cell in work.source.graded
        }


def _typed(work: Work, cell: SourceCell) -> str:
    """An exercise's answer: its functions, wherever they are, or else its cell."""
    answers = work.source.answers_to[cell][-1:] if cell.is_test else [cell] * cell.is_answer
    names = {name for each in answers for name in each.binds}
    defined = {
        each.binds: each.text
        for each in work.statements
        if each.is_definition and each.binds & names
    }
    return ("\n".join(defined.values()) or "".join(map(work.answer, answers)))[:_MAX_TYPED]


def _not_handed_in(source: SourceNotebook) -> Scored:
    message = "The notebook was not handed in."
    verdicts = {cell: points.earning(cell, "not-attempted", message) for cell in source.graded}
    return Scored(Work(source, []), verdicts)
