"""``lmcourse.derive``: the checker, for any algebra of the student's own."""

from IPython.display import display

from lmcourse.banner import say
from lmcourse.colors import GREEN, RED
from lmcourse.proofs.derivation import Derivation, check
from lmcourse.proofs.standard import STANDARD
from lmcourse.proofs.tree import Flaw
from lmcourse.proofs.typeset import as_markdown, as_text


def derive(text: str) -> Derivation:
    """Check a derivation and show it typeset. The result has ``ok``, ``line`` and ``kind``."""
    derivation = check(text if isinstance(text, str) else "", STANDARD)
    if not isinstance(text, str):
        derivation.fail(Flaw("syntax", "notation", "Give the lines as text, in triple quotes."))
    flaw = derivation.flaw
    said = f"✗ {derivation.message}\n{flaw.example}".strip() if flaw else f"✓ {derivation.message}"
    say(said, RED if flaw else GREEN)
    if derivation.lines:
        shown = {"text/plain": as_text(derivation), "text/markdown": as_markdown(derivation)}
        display(shown, raw=True)
    return derivation
