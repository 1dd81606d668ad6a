"""Reads a cell's code without running it, as statements that can each fail alone."""

import ast
import re
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from lmcourse.runner.notebook import MAX_CELL_TEXT

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SCOPES = (*_DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CARRIES_ON = re.compile(r"$|[\s#)\]}]|(else|elif|except|finally)\b")
_WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(time|capture)\b.*")
# A cell magic, an indent on every line, or prompts that were pasted along.
_CONCERNS_WHOLE_CELL = re.compile(r"\A(\s*%%|\n*[ \t])|^(>>>|In \[\d*\]:)", re.MULTILINE)
_LONGEST_RUN = 60  # unindented lines within one statement, in a cell that has a syntax error
# Warning filters belong to the whole process, so whoever changes them holds this.
WARNINGS_LOCK = threading.RLock()


@dataclass(frozen=True, eq=False)
class Statement:
    text: str  # Python, with magics as calls
    line: int
    node: ast.stmt | None = None  # None if it does not parse
    is_shown: bool = False  # a cell's last value

    @cached_property
    def form(self) -> str:
        """The same for statements that differ only in layout and comments."""
        try:
            return ast.dump(self.node) if self.node else self.text
        except (RecursionError, ValueError):
            return self.text

    @cached_property
    def binds(self) -> frozenset[str]:
        """The global names that it sets or changes."""
        if self.node is None:
            opening = re.match(r"(?:def|class)\s+(\w+)|(\w+)\s*=", self.text)
            return frozenset(filter(None, opening.groups() if opening else ()))
        return frozenset(filter(None, map(_bound_by, _in_global_scope(self.node))))

    @cached_property
    def uses(self) -> frozenset[str]:
        nodes = ast.walk(self.node) if self.node else ()
        return frozenset(
            each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Load
        )

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, _DEFINITIONS)

    @property
    def parameters(self) -> tuple[str, ...]:
        listed = self.node.args.args if isinstance(self.node, ast.FunctionDef) else []
        return tuple(each.arg for each in listed)

    @property
    def is_text(self) -> bool:
        """Whether it only gives a name to a text, as a proof does."""
        match self.node:
            case ast.Assign(_, ast.Constant(str())):
                return True
        return False

    @property
    def is_empty_function(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) and all(map(_does_nothing, self.node.body))

    @property
    def modules(self) -> set[str]:
        """Dotted names that may be modules which it imports."""
        match self.node:
            case ast.Import(names):
                return {each.name for each in names}
            case ast.ImportFrom(str(module), names):
                return {module, *(f"{module}.{each.name}" for each in names)}
        return set()

    @cached_property
    def check(self) -> tuple[str, bool] | None:
        """For a call of ``check``: the exercise, and whether on hidden problems."""
        match self.node:
            case ast.Expr(
                ast.Call(
                    ast.Attribute(ast.Name(), "check") | ast.Name("check"),
                    [ast.Constant(str(name)), *more],
                    keywords,
                )
            ):
                flags = [*more, *(keyword.value for keyword in keywords)]
                return name, any(isinstance(flag, ast.Constant) and flag.value for flag in flags)
        return None

    @property
    def strings(self) -> list[str]:
        """Its text in quotes; all of it, if it is not Python."""
        if self.node is None:
            return [self.text]
        waiting: list[ast.AST] = [self.node]
        found = []
        while waiting:
            match node := waiting.pop():
                case ast.Constant(str(text)):
                    found.append(text)
                case ast.JoinedStr(pieces):
                    fixed = (each.value for each in pieces if isinstance(each, ast.Constant))
                    found.append("…".join(map(str, fixed)))
                case _:
                    waiting += ast.iter_child_nodes(node)
        return found[::-1]


@lru_cache(maxsize=512)
def statements(cell: str) -> tuple[Statement, ...]:
    if len(cell) > MAX_CELL_TEXT:
        return (Statement(cell, 1),)
    if (found := _parsed(cell, 1)) is None:
        found = list(_recovered(_WRAPPING_MAGIC.sub(r"\1", cell)))
    if found and isinstance(found[-1].node, ast.Expr) and not re.search(r";\s*(#.*\s*)*\Z", cell):
        found[-1] = Statement(found[-1].text, found[-1].line, found[-1].node, is_shown=True)
    return tuple(found)


def bound(found: Iterable[Statement]) -> set[str]:
    return {name for each in found for name in each.binds}


def needed_by(names: Iterable[str], found: Iterable[Statement]) -> set[str]:
    """The names, and every other that their values may depend on."""
    binders = defaultdict(list)
    for each in found:
        for name in each.binds:
            binders[name].append(each)
    waiting, needed = list(names), set()
    while waiting:
        if (name := waiting.pop()) not in needed:
            needed.add(name)
            waiting += (used for each in binders[name] for used in each.uses)
    return needed


def unfenced(markdown: str) -> str:
    """The code of a Markdown cell: what its fences hold, or else all of it."""
    return "\n".join(re.findall(r"(?ms)^```\w*\n(.*?)^```", markdown)) or markdown


def _parsed(text: str, first_line: int) -> list[Statement] | None:
    try:
        with WARNINGS_LOCK, warnings.catch_warnings(action="ignore"):
            nodes = ast.parse(text).body
    except (SyntaxError, ValueError, RuntimeError, MemoryError):
        return None
    lines, found = text.encode().splitlines(keepends=True), []
    for node in nodes:
        start = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
        own = lines[start - 1 : node.end_lineno]
        own[-1] = own[-1][: node.end_col_offset]
        own[0] = own[0][node.col_offset :]
        found.append(Statement(b"".join(own).decode(), first_line + start - 1, node))
    return found


def _recovered(cell: str) -> Iterator[Statement]:
    """For a cell with magics or mistakes: from each start, the fewest lines that parse."""
    if _CONCERNS_WHOLE_CELL.search(cell):
        cell = _without_magics(cell)
    lines = cell.split("\n")
    starts = [0, *(at for at, line in enumerate(lines) if at and not _CARRIES_ON.match(line))]
    starts.append(len(lines))
    at = 0
    while at + 1 < len(starts):
        first = starts[at]
        pieces = ("\n".join(lines[first:end]) for end in starts[at + 1 : at + _LONGEST_RUN])
        for length, piece in enumerate(pieces, 1):
            has_magic = length == 1 and re.search(r"(?m)(^|=)\s*[%!]|^\S+\?\s*$", piece)
            found = _parsed(piece, first + 1)
            if found is None and has_magic:
                found = _parsed(_without_magics(piece), first + 1)
            if found is not None:
                break
        else:
            length, found = 1, [Statement("\n".join(lines[first : starts[at + 1]]), first + 1)]
        yield from found
        at += length


def _without_magics(text: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return TransformerManager().transform_cell(text)
    except (SyntaxError, ValueError, RuntimeError):
        return text


def _in_global_scope(statement: ast.AST) -> Iterator[ast.AST]:
    waiting = [statement]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, _SCOPES):
            waiting += ast.iter_child_nodes(node)


def _bound_by(node: ast.AST) -> str:
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        return getattr(node, "id", "")
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return node.name if isinstance(node, _DEFINITIONS) else ""


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Call(ast.Name("NotImplementedError")) | ast.Name("NotImplementedError")):
            return True
    return False
