"""Whether the id that drew a student's personal data is their own."""

from collections import defaultdict
from collections.abc import Mapping

from lmcourse.checks import normal_id
from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.students import Roster, some


def id_flags(folder: ClassFolder, typed: Mapping[str, str | None]) -> dict[str, str]:
    """A sentence for the instructor on each student whose id is not theirs, or is shared."""
    students = Roster(folder).students.values()
    users, owners = defaultdict(list), defaultdict(list)
    for student, text in typed.items():
        users[normal_id(text)].append(student)
    for each in students:
        # Spreadsheets and students both drop leading zeros.
        for id in {normal_id(alias).lstrip("0") for alias in {*each.aliases, each.lms_id} - {""}}:
            owners[id].append(each.id)
    # An id that was made up from a name is none that the student could know.
    unaware = {s.id for s in students if s.name and not (s.number or s.login or s.email)}

    flags = {}
    for text in filter(None, users):
        belongs_to = owners[text.lstrip("0")]
        for student in users[text]:
            faults, others = [], [each for each in users[text] if each != student]
            if student not in belongs_to and (belongs_to or student not in unaware):
                faults.append(f"belongs to {belongs_to[0]}" if belongs_to else "is not their own")
            if faults and others and others == belongs_to[:1]:
                faults[0] += ", who used it too"
            elif others:
                faults.append(f"was also used by {some(others, 3)}")
            if faults:
                flags[student] = f"The personal-data id '{text[:60]}' {' and '.join(faults)}."
    return flags
