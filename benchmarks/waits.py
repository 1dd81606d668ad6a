"""Times what a user waits for, at the usual size and ten times it: docs/performance.md's table.

python -m benchmarks.waits [PART ...]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import checks, learning, proofs, teaching

# Each part takes an empty folder and a multiple of the usual size, and gives seconds by label.
SCALED = [
    *(teaching.term, teaching.copies, teaching.assignments, teaching.exams, teaching.slides),
    *(learning.workspace, checks.checks, proofs.proofs, learning.practice, learning.tables),
]
FIXED = [learning.starting, learning.notebooks]


def shown(figure: float | list[float] | str) -> str:
    """Several times are shown as their median and the slowest."""
    if isinstance(figure, str):
        return figure
    if isinstance(figure, list):
        return f"{shown(median(figure))} ({shown(max(figure))})"
    value, unit = (1000 * figure, "ms") if figure < 0.1 else (figure, "s")
    return f"{value:.0f} {unit}" if value >= 10 else f"{value:.2g} {unit}"


def main() -> None:
    parts = {each.__name__: each for each in SCALED + FIXED}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", default=parts, help=f"any of {', '.join(parts)}")
    parser.add_argument("--usual", action="store_true", help="skip the larger size")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    print("| Wait | Usual | Ten times |\n|---|---|---|")
    for part in map(parts.get, options.parts):
        runs = []
        for scale in (1,) if options.usual or part in FIXED else (1, 10):
            with tempfile.TemporaryDirectory() as scratch:
                runs.append(dict(part(Path(scratch), scale)))
        print(f"| **{part.__doc__}** | | |")
        for label, usual in runs[0].items():
            larger = runs[1].get(label, "") if runs[1:] else ""
            print(f"| {label} | {shown(usual)} | {shown(larger)} |", flush=True)


if __name__ == "__main__":
    main()
