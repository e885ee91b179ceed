"""Tell which exercises a change to a lesson can have touched, without running any of them."""

import ast
import io
import pickle
from collections.abc import Iterator

from checks import authoring
from checks.kinds import Kind
from checks.lesson import Lesson, data_file
from regression_lab.files import digest_of

DECLARING = ("exercise", "choice", "written")
READING = ("given", "read_csv")
HARMLESS_CALLS = {*authoring.__all__, "saying", "worth", *DECLARING}


class Keys:
    """`digests` has, for each exercise, all that its verdict on an observation can depend on."""

    def __init__(self, lesson: Lesson, source: bytes) -> None:
        self._lesson = lesson
        self._inputs: dict[str, str] = {}
        tree, answers = ast.parse(source), lesson.script.answers
        shared: list[object] = [lesson.script.statements, [each["at"] for each in answers.values()]]
        for name in (*lesson.data, *lesson.hidden_data):
            path = data_file(lesson.root, name)
            shared.append(path.exists() and digest_of(path.read_bytes()))
        own = {name: [repr(answers.get(name))] for name in lesson.exercises}
        for statement in tree.body:
            if name := _declared_by(statement):
                own.get(name, []).append(ast.dump(statement))
                shared += map(ast.dump, _with_effects(statement))
            else:
                shared.append(ast.dump(statement))
        common = digest_of(repr((shared, own if _are_entangled(tree) else None)))
        self.digests = {name: digest_of(repr((common, each))) for name, each in own.items()}

    def inputs(self, name: str) -> str:
        """A digest of what an answer is tried on. Making that can load a large library."""
        if name not in self._inputs:
            content = io.BytesIO()
            _InputsPickler(content).dump(self._lesson.exercises[name].kind)
            self._inputs[name] = digest_of(content.getvalue())
        return self._inputs[name]


class _InputsPickler(pickle.Pickler):
    def persistent_id(self, part: object) -> str | None:
        """Most kinds only describe the answer, whatever tolerance they judge it by."""
        is_plain = isinstance(part, Kind) and type(part).observe is Kind.observe
        return "plain" if is_plain else None


def _declared_by(statement: ast.stmt) -> str:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("lesson"), how), [ast.Constant(name), *_])):
            return str(name) if how in DECLARING else ""
    return ""


def _with_effects(declaration: ast.stmt) -> Iterator[ast.AST]:
    """Its parts that another exercise may feel, such as a draw from a generator that they share."""
    for node in ast.walk(declaration):
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in HARMLESS_CALLS:
                pass
            case ast.Call() | ast.NamedExpr():
                yield node


def _are_entangled(tree: ast.Module) -> bool:
    """Whether the file can reach one exercise from another, as through `lesson.exercises`."""
    nodes = list(ast.walk(tree))
    usual = {
        n.value for n in nodes if isinstance(n, ast.Attribute) and n.attr in DECLARING + READING
    }
    uses = (n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
    return any(use.id == "lesson" and use not in usual for use in uses)
