"""Moodle: its grading worksheet, its download, and the names under which it takes feedback back.

Moodle gives a student a new participant number in every assignment, and knows them by that alone
in downloads, worksheets and feedback zips.
"""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.students import Student, name_keys, some, squashed
from lmcourse.errors import CourseError
from lmcourse.lms.sheets import Value, cell_of, column_of, readings_of_points
from lmcourse.lms.system import Cells, Label, Listed, Marks, System

HANDED_IN, MARKED = "Last modified (submission)", "Last modified (grade)"
# "Feedback comments" is left out: an empty cell would erase a comment typed in Moodle.
COLUMNS = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
    *("Grade can be changed", HANDED_IN, MARKED),
]
Worksheet = dict[str, dict[str, Any]]  # by participant number: the student's id and their cells
# Ada Lovelace_5531_assignsubmission_file, as a folder or as the start of a file's name. A group
# has its own number there, or none; a name never has an underscore.
_NAME = re.compile(r"(?P<name>.+?)(_(?P<number>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_DRAFT = "Collected, though Moodle has it as a draft (not submitted)"
_HIDDEN = re.compile(r"(participant\d*)?")


class Moodle(System):
    key, list_name, renumbers = "moodle", "Moodle worksheet", True

    def id_column(self, table: list[Cells]) -> str | None:
        ids = (cell_of(cells, "identifier") for cells in table)
        is_worksheet = any(re.match(r"(?i)participant\s*\d", id) for id in ids)
        return column_of(table[0], "identifier") if is_worksheet else None

    def read_row(self, row: Listed, own_id: str) -> Listed | str:
        who, status = row.student, cell_of(row.cells, "status")
        number = "".join(re.findall(r"(?i)participant\s*(\d+)", own_id))
        if number and _HIDDEN.fullmatch(squashed(who.name + who.number + who.login + who.email)):
            raise CourseError(
                "Moodle hid the students' names for anonymous (blind) marking. Choose 'Reveal "
                "student identities' there, and download the worksheet again."
            )
        granted = re.findall(r"Extension granted until: (.+?)(?: -|$)", status)
        deadlines = (cell_of(row.cells, "duedate"), *granted)
        remark = _DRAFT if "draft" in status.casefold() else ""
        who = replace(who, id=self._participants.get(number, ""))
        return replace(row, student=who, number=number, deadlines=deadlines, remark=remark)

    def keep_list(self, changes: Changes, rows: dict[str, Listed], table: list[Cells]) -> None:
        sheet: Worksheet = {
            row.number: {
                "student": id,
                "cells": {c: cell_of(row.cells, squashed(c)) for c in COLUMNS},
            }
            for id, row in rows.items()
            if row.number
        }
        others = [each for each in self._worksheets if not each.keys() & sheet.keys()]
        self._worksheets = [*others, self._sharing(set(sheet)) | sheet]
        self._participants |= {number: row["student"] for number, row in sheet.items()}
        changes.record("moodle")["worksheets"] = self._worksheets

    def forget(self, changes: Changes, student: str) -> None:
        for sheet in changes.record("moodle").get("worksheets", []):
            for number in [number for number, row in sheet.items() if row["student"] == student]:
                del sheet[number]

    def classmates(self, assignment: str, numbers: set[str]) -> dict[str, str]:
        sheets = [{n: row["student"] for n, row in sheet.items()} for sheet in self._worksheets]
        groups = [*map(self._downloaded, self.folder.assignments()), *sheets]
        known = [self._downloaded(assignment), *(each for each in groups if each.keys() & numbers)]
        return {id: number for group in known for number, id in group.items()}

    def label(self, name: str, is_folder: bool) -> Label | None:
        if not (match := _NAME.fullmatch(name)):
            return None
        label = Label(match["name"], match["number"] or name, match["file"])
        known = self.roster.students.get(self._participants.get(label.number, ""))
        is_hidden = squashed(label.name) == "participant"
        rows = (sheet[label.number] for sheet in self._worksheets if label.number in sheet)
        names = {key for row in rows for key in name_keys(row["cells"]["Full name"])}
        names |= known.name_keys if known else set()
        if known and (is_hidden or not names or names & name_keys(label.name)):
            return replace(label, owners=[known])
        if is_hidden:
            refusal = "Moodle hid the student's name: reveal identities and download again"
            return replace(label, refusal=refusal)
        if known or not match["number"]:
            clash = f"participant {label.number} is {known}" if known else "it has no participant"
            advice = "Group work is not placed; after a change of name, import the new worksheet"
            return replace(label, refusal=f"it is named '{label.name}', and {clash}. {advice}")
        return replace(label, owners=self.roster.with_name(label.name))

    def grade_rows(self, marks: list[Marks], scale: bool, notes: list[str]) -> list[list[Value]]:
        sheet, ours = self._worksheet_for(marks[0].assignment), marks[0].max_score
        stated = next((row["cells"]["Maximum Grade"] for row in sheet.values() if row["cells"]), "")
        maximum = min(readings_of_points(stated)) or ours  # Moodle never groups thousands
        final = marks[0].final(maximum if scale else ours, notes)
        if not stated:
            notes.append(
                f"The scores are out of {ours:g}. If the maximum grade in Moodle is another, run "
                "'lmcourse roster' on this assignment's worksheet and export again."
            )
        if over := [f"{id} ({score:g})" for id, score in final.items() if score > maximum]:
            notes.append(f"Capped at {maximum:g}, since Moodle skips a higher grade: {some(over)}")
        if left_out := sorted(final.keys() - {row["student"] for row in sheet.values()}):
            notes.append(
                f"Left out, having no participant number in this assignment: {some(left_out)}. "
                "Run 'lmcourse roster' on its worksheet and export again."
            )
        rows: list[list[Value]] = [[*COLUMNS]]
        for number, row in sheet.items():
            student = self.roster.students.get(row["student"], Student())
            cells = {"Email address": student.email} | row["cells"]
            cells |= {"Identifier": f"Participant {number}", "Full name": student.name}
            grade = min(final[student.id], maximum) if student.id in final else None
            cells |= {"Grade": grade, "Maximum Grade": maximum}
            # Opening a student's grading page makes Moodle an empty grade, dated like their
            # submission, and it would skip a row that knows of no date as out of date.
            if cells.get(MARKED, "-") in ("-", ""):
                cells[MARKED] = cells.get(HANDED_IN) or "-"
            rows.append([cells.get(column) for column in COLUMNS])
        return rows

    def feedback_names(self, marks: Marks) -> dict[str, str]:
        names = {}
        for number, row in self._worksheet_for(marks.assignment).items():
            student = self.roster.students.get(row["student"], Student())
            name = re.sub(r'[_/\\:*?"<>|]', " ", student.name) or "Participant"
            names[student.id] = f"{name}_{number}_assignsubmission_file_/"
        return names

    @cached_property
    def _worksheets(self) -> list[Worksheet]:
        return list(filter(None, self.folder.read_record("moodle").get("worksheets", [])))

    @cached_property
    def _participants(self) -> dict[str, str]:
        rows = (row for sheet in self._worksheets for row in sheet.items())
        return self._downloaded(*self.folder.assignments()) | {n: row["student"] for n, row in rows}

    def _downloaded(self, *assignments: str) -> dict[str, str]:
        uploads = (upload for name in assignments for upload in self.uploads(name).items())
        return {upload["number"]: id for id, upload in uploads}

    def _sharing(self, numbers: set[str]) -> Worksheet:
        sheets = (sheet for sheet in self._worksheets if sheet.keys() & numbers)
        return {number: row for sheet in sheets for number, row in sheet.items()}

    def _worksheet_for(self, assignment: str) -> Worksheet:
        """The worksheet that shares participants with the download, completed from the download."""
        downloaded = self._downloaded(assignment)
        sheet = self._sharing(set(downloaded))
        for number, id in downloaded.items():
            sheet[number] = {"cells": {}} | sheet.get(number, {}) | {"student": id}
        # If the work came by another way, the last worksheet is its own unless it is another's.
        last = self._worksheets[-1] if self._worksheets else {}
        if not sheet and not last.keys() & self._downloaded(*self.folder.assignments()).keys():
            sheet = last
        if not sheet:
            raise CourseError(
                f"Moodle numbers its participants anew in each assignment, and those of "
                f"{assignment} are not known. Run 'lmcourse roster' on its grading worksheet."
            )
        return sheet
