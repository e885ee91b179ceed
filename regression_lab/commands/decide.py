"""Settle which file counts or whose it is, or release an exam's feedback."""

from argparse import Namespace

from regression_lab.commands.summary import summarise
from regression_lab.commands.upkeep import kept_folder
from regression_lab.errors import LabError
from regression_lab.model.course import pick_lesson
from regression_lab.model.mark import Rule
from regression_lab.records.decisions import accepting, dismissing, giving
from regression_lab.records.folder import Folder


def run(options: Namespace) -> None:
    if not (options.accept or options.dismiss or options.give or options.release):
        raise LabError(
            "decide takes --accept ID, --dismiss ID, --give ID STUDENT or --release LESSON."
        )
    with kept_folder(Folder(options.graded), options.course) as upkeep:
        term = upkeep.term()
        # All are checked before any is kept. Owners come first, since they change the rivals.
        given = [giving(term, id_, student) for id_, student in options.give]
        dismissed = [dismissing(term, id_) for id_ in options.dismiss]
        for id_ in options.accept:
            accepting(term, id_)
        lessons = [pick_lesson(options.release, term.lessons)] if options.release else []
        for decision in (*given, *dismissed, *(Rule("release", x, number=1) for x in lessons)):
            upkeep.record.add(decision)
        term = upkeep.term() if given else term
        for id_ in options.accept:
            upkeep.record.add(accepting(term, id_))
        summarise(upkeep, *upkeep.update())
    for lesson in lessons:
        print(f"The feedback on {lesson} is now in full. To send it, export again.")
