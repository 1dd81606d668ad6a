"""What Formgrader's buttons do. nbgrader's own run code unconfined, leak tests and delete work."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbgrader.apps.api import NbGraderAPI

from lmcourse.classroom.folder import RECEIPTS, ClassFolder
from lmcourse.classroom.generate import generate
from lmcourse.errors import CourseError

Response = dict[str, Any]


class Buttons(NbGraderAPI):
    def generate_assignment(self, assignment_id: str, *_: Any, **__: Any) -> Response:
        def regenerate() -> str:
            generate(self._folder, assignment_id)
            return f"Run 'lmcourse grade {assignment_id}' if it has been handed in already."

        return _reported(regenerate)

    def collect(self, assignment_id: str, update: bool = True) -> Response:
        response = super().collect(assignment_id, update=False)  # updating deletes a folder
        advice = (
            "Work that is already in submitted/ was left as it is. To replace it with newer work "
            f"from the exchange, run 'nbgrader collect {assignment_id} --update'."
        )
        return response | {"log": f"{response.get('log', '')}\n{advice}"}

    def autograde(self, assignment_id: str, *_: Any, **__: Any) -> Response:
        return _reported(lambda: self._grade(assignment_id))

    generate_feedback = autograde

    def release_feedback(self, assignment_id: str, student_id: str | None = None) -> Response:
        def prepare() -> str:
            said = self._grade(assignment_id)
            pages = self._folder.feedback.glob(f"*/{assignment_id}/*.html")
            wanted = [each.parent for each in pages if student_id in (None, each.parts[-3])]
            if not any(all((each / name).exists() for name in RECEIPTS) for each in wanted):
                raise CourseError(
                    "Nothing was released: this work did not come through nbgrader's exchange. "
                    f"Run 'lmcourse export {assignment_id}' for a zip of the feedback."
                )
            return said

        response = _reported(prepare)
        return (
            super().release_feedback(assignment_id, student_id) if response["success"] else response
        )

    @property
    def _folder(self) -> ClassFolder:
        return ClassFolder(Path(self.coursedir.root))

    def _grade(self, name: str) -> str:
        """In a process of its own, as from the terminal. It runs only what is new or changed."""
        command = [sys.executable, "-P", "-c", "from lmcourse.cli import app; app()"]
        run = subprocess.run(
            [*command, "grade", "--", name],
            cwd=self._folder.root,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        said = f"$ lmcourse grade {name}\n{run.stdout}"
        if run.returncode:
            raise CourseError(said)
        return said


def _reported(action: Callable[[], str]) -> Response:
    try:
        return {"success": True, "log": action()}
    except (CourseError, OSError) as error:
        return {"success": False, "log": str(error)}
