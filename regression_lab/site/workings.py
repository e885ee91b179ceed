"""All that a page needs from running code, worked out for several lessons at once."""

from dataclasses import dataclass, field, replace

from joblib import Parallel, cpu_count, delayed

from checks.kinds import Choice, Number
from checks.quiet import unnoticed
from regression_lab.build.source import read_source
from regression_lab.errors import LabError
from regression_lab.model.assignment import Assignment
from regression_lab.site.frames import Sliders, sliders_of
from regression_lab.site.values import Givens, givens_of, value_of
from regression_lab.site.verdicts import Ranges, number_ranges
from regression_lab.startup import prepare_for_imports

MOST_FRAMES = 49  # of a chart with several sliders; a lone slider gets half as many


@dataclass
class Workings:
    values: dict[str, str] = field(default_factory=dict)
    ranges: dict[str, Ranges] = field(default_factory=dict)
    givens: dict[str, Givens] = field(default_factory=dict)
    sliders: dict[int, list[Sliders]] = field(default_factory=dict)


def workings_of(lessons: list[Assignment], most_frames: int = MOST_FRAMES) -> list[Workings]:
    cores = max(1, min(len(lessons), cpu_count()))
    workers = Parallel(n_jobs=cores, batch_size=1, initializer=prepare_for_imports)
    # The short jobs come last, so that the cores finish together.
    jobs = [delayed(_sliders)(lesson, most_frames) for lesson in lessons]
    done = workers([*jobs, *map(delayed(_answers), lessons)])
    pairs = zip(done[: len(jobs)], done[len(jobs) :], strict=True)
    return [replace(answers, sliders=sliders) for sliders, answers in pairs]


def _sliders(assignment: Assignment, most_frames: int) -> dict[int, list[Sliders]]:
    lesson = assignment.load()
    try:
        return sliders_of(lesson, read_source(assignment, lesson), most_frames)
    except LabError as error:
        raise LabError(f"{assignment.name}: {error}") from error


def _answers(assignment: Assignment) -> Workings:
    lesson, found = assignment.load(), Workings()
    for name, exercise in lesson.exercises.items():
        if isinstance(exercise.kind, Choice):
            continue
        with unnoticed():
            found.values[name] = value_of(exercise)
            if isinstance(exercise.kind, Number) and (ranges := number_ranges(exercise)):
                found.ranges[name], found.givens[name] = ranges, givens_of(exercise)
    return found
