"""Grades an assignment for a whole class: only what changed, side by side, and safe to stop."""

import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field

import psutil

from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.generate import generate
from lmcourse.classroom.late import LateRules
from lmcourse.classroom.students import some
from lmcourse.errors import CourseError, cause_of
from lmcourse.grading.autograded import withdraw
from lmcourse.grading.feedback import write_feedback
from lmcourse.grading.gradebook import Book
from lmcourse.grading.grader import Graded, Grader
from lmcourse.grading.marks import write_batch
from lmcourse.grading.preparing import cell_seconds, class_scorer
from lmcourse.grading.records import FORMAT, Record
from lmcourse.grading.results import Result, class_results
from lmcourse.grading.versions import digest_of, digest_of_tests, misplaced, why_stale
from lmcourse.runner.process import Launcher
from lmcourse.sandbox.limits import Limits

BATCH_SECONDS = 0.5
Progress = Callable[[str, int, int], None]  # the stage, how many are done, and of how many


@dataclass
class Summary:
    results: list[Result] = field(default_factory=list)
    ran: int = 0  # submissions graded in this run
    failures: dict[str, str] = field(default_factory=dict)  # by student: why the grader failed
    warnings: list[str] = field(default_factory=list)  # about the assignment itself


def grade(
    folder: ClassFolder,
    name: str,
    launcher: Launcher,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress = lambda *_: None,
) -> Summary:
    """Bring autograded/, the gradebook and feedback/ up to date with submitted/."""
    summary = Summary()
    with folder.lock():
        settings = digest_of([cell_seconds(folder), FORMAT])
        stamp = Record(tests=digest_of_tests(folder, name), settings=settings)
        students = folder.submitters(name)
        LateRules(folder, name).check_times()
        with folder.gradebook() as gradebook:
            book = Book(gradebook, name)
            records, grades = defaultdict(Record, book.records()), book.grades()
        due = [
            each
            for each in students
            if force
            or (records[each].tests, records[each].settings) != (stamp.tests, settings)
            or why_stale(folder, name, each, records[each], stamp.tests, grades[each])
        ]
        if due or not students:
            generate(folder, name)
        with folder.gradebook() as gradebook:
            book = Book(gradebook, name)
            gone = [each for each in records.keys() - students if records[each].content]
            for student in gone:
                withdraw(folder, name, student)
            write_batch(book, [Graded(student, Record()) for student in gone], records)
            if due:
                grader = Grader(folder, name, class_scorer(folder, name, launcher, due), stamp)
                with book.writing():  # before autograded/ is replaced
                    for student in (each for each in due if grades[each]):
                        records[student] = grader.as_marked(student, records[student])
                        book.write_record(student, records[student])
                with closing(_batches(grader, due, jobs or _cores(), summary)) as batches:
                    for batch in filter(None, batches):
                        write_batch(book, batch, records)
                        summary.ran += len(batch)
                        progress("Grading", summary.ran + len(summary.failures), len(due))
            summary.results = results = class_results(folder, name)
            book.write_lateness({r.student: (r.submitted, r.late_penalty) for r in results})
        if strays := misplaced(folder, name):
            summary.warnings.append(
                f"Not graded, since work belongs in submitted/STUDENT/{name}/: {some(strays)}."
            )
        if not results:
            advice = summary.warnings or [f"Run 'lmcourse collect {name} DOWNLOAD' first."]
            raise CourseError(f"Nothing is handed in for {name}. {advice[0]}")
        summary.failures |= write_feedback(folder, name, _counted(results, progress))
    return summary


def _counted(results: list[Result], progress: Progress) -> Iterator[Result]:
    for done, result in enumerate(results):
        progress("Feedback", done, len(results))
        yield result


def _batches(
    grader: Grader, due: list[str], jobs: int, summary: Summary
) -> Generator[list[Graded], None, None]:
    with ThreadPoolExecutor(jobs) as pool:
        waiting = {pool.submit(grader.grade, student): student for student in due}
        try:
            while waiting:
                batch = []
                for future in wait(waiting, BATCH_SECONDS).done:
                    student = waiting.pop(future)
                    if error := future.exception():
                        summary.failures[student] = f"Not graded: {cause_of(error)}"
                    else:
                        batch.append(future.result())
                yield batch
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            grader.scorer.launcher.close()


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().total // Limits.memory))
