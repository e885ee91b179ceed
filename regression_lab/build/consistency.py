"""Prove that a lesson's exercises agree with themselves and do not lean on each other."""

from collections.abc import Iterator

from checks.lesson import Lesson
from checks.seeded.homework import Homework
from regression_lab.build.proving import faults_of
from regression_lab.build.source import Part
from regression_lab.build.variants import faults_over
from regression_lab.errors import LabError
from regression_lab.notebook.names import names_in

SEEDS = 20  # on which each seeded question is proved


def require_consistent(lesson: Lesson, parts: list[Part], module: str) -> None:
    faults = list(dependencies(parts)) or [
        f"{module}, line {exercise.line}: {fault}"
        for exercise in lesson.exercises.values()
        for fault in faults_of(exercise)
    ]
    for name, declared in lesson.questions.items() if isinstance(lesson, Homework) else ():
        seeds = map(str, range(0 if faults else SEEDS))
        place = f"{module}, line {lesson.exercises[name].line}"
        faults += [f"{place}: {f}" for f in faults_over(declared.function, seeds, declared.table)]
    if faults:
        raise LabError("\n".join(faults))


def dependencies(parts: list[Part]) -> Iterator[str]:
    """A cell that reads what an answer cell bound would make one mistake cost two exercises."""
    owners: dict[str, str] = {}
    drawn: set[str] = set()
    for part in parts:
        if part.role not in ("given", "answer"):
            continue
        names = names_in(f"{part.text}\n{part.solution}")
        reads = names.reads | (names.reads_later - names.binds)
        for variable in sorted(reads & owners.keys()):
            reader = part.name or f"the cell that starts {part.text.splitlines()[0]!r}"
            yield (
                f"{part.place()}: {reader} reads {variable}, which the answer to "
                f"{owners[variable]} sets. Make it again in a given cell, so that one mistake "
                "cannot cost two exercises."
            )
        for variable in sorted(reads & drawn) if not part.is_seeded else ():
            yield (
                f"{part.place()}: this reads {variable}, which differs from student to student. "
                "Only its own question may use it."
            )
        if part.is_seeded and not part.name:
            drawn |= names.binds
        for variable in names.binds:
            owners.pop(variable, None)
        if part.name:
            owners |= dict.fromkeys(names.binds, part.name)
