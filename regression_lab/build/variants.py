"""Prove a seeded question over many seeds."""

import re
from collections.abc import Iterable, Iterator

from checks.bench import AuthorError
from checks.kinds import Number
from checks.seeded.variant import Seeded, Variant, variant_of
from regression_lab.build.proving import faults_of

# What an f-string leaves when a value was not what its author had in mind.
BLEMISH = re.compile(
    r"\b(?:nan|inf)\b|\d\.\d{7}|\de[-+]\d|np\.\w+64\(|[-−]0(?:\.0+)?(?![.\d])|[-+−] [-−]\d|\S  +\S"
    r"|[a-z]{2}−[a-z]"
)


def faults_over(
    question: Seeded, seeds: Iterable[str], table: str = "table", answer: str = ""
) -> Iterator[str]:
    """Those of the first seed that has any."""
    first: Variant | None = None
    for seed in seeds:
        try:
            variant = variant_of(question, seed, answer, table)
            first = first or variant
            variant.exercise.tries_slips = False  # Only declared mistakes are on trial.
            faults = [*faults_of(variant.exercise), *_faults(variant, first)]
            if (
                variant is first
                and variant_of(question, seed, answer, table).posed.digest != first.posed.digest
            ):
                faults = [f"{question.__name__} differs when drawn again. Take all chance from q."]
        except AuthorError as error:
            faults = [f"{error}."]
        except Exception as error:
            faults = [f"{question.__name__} raises {error!r}."]
        if faults:
            yield from (f"with seed {seed!r}, {fault}" for fault in faults)
            return


def _faults(variant: Variant, first: Variant) -> Iterator[str]:
    exercise, posed = variant.exercise, variant.posed
    if _form(variant) != _form(first):
        yield (
            f"{exercise.name} has another form than before. One notebook serves all, so keep to "
            "one kind, one `def` line and one number of options, and give a table always or never."
        )
    if len(set(posed.options.values())) < len(posed.options):
        yield f"{exercise.name} has two options with the same words. Add a `require`."
    if isinstance(exercise.kind, Number) and exercise.check(0).state == "right":
        yield f"{exercise.name} takes 0 for right. Ask for more decimals, or add a `require`."
    decimals = exercise.kind.decimals if isinstance(exercise.kind, Number) else None
    for mistake, ways in exercise.ways.items() if decimals is not None else ():
        values = (value for way in ways for value in exercise.observed(way).get("values", ()))
        rounded = (round(value, decimals) for value in values)
        others = {each.name for each in exercise.mistakes} - {mistake.name}
        if any(exercise.check(value).mistake in others for value in rounded):
            yield f"{exercise.name} takes {mistake.name!r}, once rounded, for another mistake."
    said = (each.message for each in exercise.mistakes)
    for words in (posed.text, *posed.options.values(), *exercise.hints, exercise.takeaway, *said):
        if blemish := BLEMISH.search(re.sub(r"`[^`]+`", "code", words)):
            yield f"{exercise.name} prints {blemish[0]!r} in {words!r}. Round it, or reword it."


def _form(variant: Variant) -> object:
    kind, posed = variant.exercise.kind, variant.posed
    returns = type(getattr(kind, "returns", None))
    given = len(posed.options), posed.pick_all, posed.table is None
    return type(kind), returns, list(kind.part_names()), variant.starter, given
