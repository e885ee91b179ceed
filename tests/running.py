"""Grade notebooks straight through the grader, with no folder and no command."""

from regression_lab.grading.grader import grade_notebooks
from regression_lab.model.options import Options
from regression_lab.notebook.document import notebook_text
from support import HAS_SANDBOX


def runs_of(assignment, notebooks, sandbox=HAS_SANDBOX, **options):
    """`notebooks` holds, by key, a notebook's JSON or anything that turns into its bytes."""
    contents = (
        (key, notebook_text(book).encode() if isinstance(book, dict) else bytes(book))
        for key, book in notebooks.items()
    )
    return dict(grade_notebooks(assignment, contents, Options(sandbox=sandbox, **options)))


def score_of(run, exercise):
    return next(score for score in run.scores if score.exercise == exercise)


def lost(run):
    assert not run.fault
    return {score.exercise for score in run.scores if score.automatic == 0}


def flagged(run):
    return {score.exercise: score.doubt for score in run.scores if score.doubt}
