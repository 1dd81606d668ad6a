"""The error that the course raises for anything its user can put right."""

from collections.abc import Iterator
from contextlib import contextmanager


class CourseError(Exception):
    """Names the thing, the cause and the way out. It is shown without a traceback."""

    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows in place of a traceback through the course's own code."""
        return str(self).splitlines()


def cause_of(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error) if isinstance(error, CourseError | OSError) else repr(error)


@contextmanager
def within(place: object) -> Iterator[None]:
    """Name the file or folder in any such error."""
    try:
        yield
    except CourseError as error:
        raise CourseError(f"In {place}: {error}") from error
