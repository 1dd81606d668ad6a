"""Fill submitted/ from a download, and say what became of every file."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.clock import Clock
from lmcourse.classroom.folder import TIMESTAMP
from lmcourse.classroom.generate import notebooks_in
from lmcourse.errors import CourseError
from lmcourse.lms import archive
from lmcourse.lms.class_list import ClassList
from lmcourse.lms.download import Download
from lmcourse.lms.enrolment import enrol
from lmcourse.lms.offer import Offer
from lmcourse.lms.sheets import write_csv
from lmcourse.lms.shelf import Shelf, write_time
from lmcourse.lms.systems import Systems
from lmcourse.lms.times import Times
from lmcourse.lms.unpack import Unpacker, as_sent
from lmcourse.lms.uploads import Sorter, Upload
from lmcourse.runner.finding import Foreign

_FORCE = " (to replace it, collect this student's files alone, with --force)"
_SAMPLE = 10  # submissions, by which another week's download is told


class Collection:
    """One run of ``collect``. With ``force``, the download counts as the newest work."""

    def __init__(self, changes: Changes, name: str, clock: Clock, force: bool) -> None:
        self._changes, self._name, self._clock, self._force = changes, name, clock, force
        self._folder, self._shelf = changes.folder, Shelf(changes, name, clock)
        self.log = self._folder.root / "reports" / f"{name}-files.csv"
        self.entries: list[archive.Entry] = []
        self.counts: Counter[str] = Counter()  # of new, changed and unchanged work
        self.remarks: dict[str, list[str]] = defaultdict(list)  # whom each is about
        self.notes: list[str] = []

    def run(self, source: Path, times_file: Path | None) -> None:
        if self._folder.solutions.resolve().is_relative_to(source.resolve()):
            raise CourseError(f"{source} holds the class itself. Name the download.")
        if source.resolve() in (self._folder.autograded.resolve(), self._folder.feedback.resolve()):
            raise CourseError(f"{source} is the grader's own output. Name the download.")
        systems = Systems(self._folder, self._name)
        listing = ClassList(times_file, systems.every) if times_file else None
        is_worksheet = bool(listing and listing.system.renumbers)
        if listing and is_worksheet:  # it tells namesakes apart
            self.notes += enrol(self._changes, listing)
        download = Download(source, systems)
        self.entries, uploads = download.entries, Sorter(download, systems, self._name).by_student()
        handed_in = {}
        if listing:
            times = Times(listing, uploads, self._name, self._clock)
            times.keep_deadlines(self._changes, self._force)
            handed_in, self.remarks = times.handed_in, times.remarks
        size, files, places = 0, 0, []
        for student, upload in uploads.items():
            unpacker = self._unpack(upload, source, is_class=len(uploads) > 1)
            size, files = size + unpacker.size, files + unpacker.files
            archive.check_total(source, size, files)
            self._stamp(student, unpacker.target, handed_in.get(student))
            self._file(student, upload, unpacker, is_worksheet)
            places.append(unpacker.target)
            if upload.label.number and not upload.system.renumbers:
                systems.roster.students[student].lms_id = upload.label.number
        self._check_assignment(source, [] if self._force else places[:_SAMPLE])
        have_work = {*uploads, *self._folder.submitters(self._name)}
        absent = [str(each) for id, each in systems.roster.students.items() if id not in have_work]
        self.remarks[f"Nothing from {len(absent)}"] = absent

        systems.roster.save(self._changes)
        self._shelf.record["time"] = datetime.now(UTC).isoformat()
        rows = sorted((e.place, e.student, e.placed_as, e.reason) for e in self.entries)
        write_csv(self._changes.put(self.log), [("file", "student", "placed_as", "reason"), *rows])

    def _check_assignment(self, source: Path, sample: list[Path]) -> None:
        faults = (self._shelf.fault(self._shelf.version(place)) for place in sample)
        foreign = [fault for fault in faults if isinstance(fault, Foreign)]
        if 2 * len(foreign) > max(len(sample), 2):
            raise CourseError(
                f"Most of {source} is not work on {self._name}: {foreign[0]} "
                "Collect it under its own name, or add --force."
            )

    def _unpack(self, upload: Upload, source: Path, is_class: bool) -> Unpacker:
        # A timestamp.txt counts only in a student's folder that the instructor made.
        places = [entry.place for entry in upload.entries]
        is_loose = source.is_dir() and all("/" in each and ".zip/" not in each for each in places)
        if upload.label.number or not (is_loose or is_class):
            as_sent(upload.entries)
        notebooks = [path.name for path in notebooks_in(self._folder.solutions / self._name)]
        unpacker = Unpacker(self._changes.draft())
        unpacker.unpack(upload.entries, notebooks[0] if len(notebooks) == 1 else None)
        self.entries += unpacker.inner
        return unpacker

    def _stamp(self, student: str, staged: Path, time: datetime | None) -> None:
        stamp = staged / TIMESTAMP
        if time := time or self._clock.handed_in(staged):
            write_time(staged, time)
        elif stamp.exists():
            self.remarks[f"No time can be read in the {TIMESTAMP} of"].append(student)
            stamp.rename(staged / f"{TIMESTAMP}.unread")

    def _file(self, student: str, upload: Upload, unpacked: Unpacker, is_worksheet: bool) -> None:
        entries, reason = upload.entries + unpacked.inner, ""
        if any(entry.placed_as for entry in entries):
            offer = Offer(self._shelf, student, upload, unpacked.target)
            reason = offer.file(unpacked.shortfall, self._force, is_worksheet)
            self.counts[offer.outcome] += 1
            for remark in offer.remarks:
                self.remarks[remark].append(student)
        for entry in entries:
            entry.student = student
            if reason:
                entry.placed_as = ""
                entry.reason = f"{reason}, so the present work stays{_FORCE}"
