"""Add downloads to a grading folder, and bring it up to date."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from regression_lab.commands.summary import summarise
from regression_lab.commands.upkeep import Upkeep, kept_folder
from regression_lab.errors import LabError
from regression_lab.intake.collect import Collector
from regression_lab.intake.downloads import Intake
from regression_lab.intake.sheets.rosters import read_roster
from regression_lab.model.attempt import Download
from regression_lab.model.course import pick_lesson
from regression_lab.model.mark import Decision, Rule
from regression_lab.model.person import Roster
from regression_lab.records.folder import Folder
from regression_lab.records.rulings import Ruling
from regression_lab.records.times import deadline
from regression_lab.runner.confinement import require_sandbox
from regression_lab.runner.forking import warm_up


def run(options: Namespace) -> None:
    if not options.no_sandbox:
        require_sandbox()
    roster = read_roster(options.roster) if options.roster else None
    due = deadline(options.due) if options.due not in (None, "none") else ""
    with kept_folder(Folder(options.out), options.course, may_be_new=bool(options.paths)) as upkeep:
        upkeep.jobs, upkeep.secrets = options.jobs, options.paths
        downloads = take_in(upkeep, options.paths, roster)
        if options.due or options.late_penalty is not None:
            _set_deadline(upkeep, downloads, due, options)
        upkeep.set_options(not options.no_sandbox, options.cell_seconds)
        summarise(upkeep, *upkeep.update())


def take_in(upkeep: Upkeep, paths: list[Path], roster: Roster | None) -> set[str]:
    """Returns the ids of the downloads."""
    record, catalogue = upkeep.record, upkeep.catalogue
    collector = Collector(record.folder.scratch, ignore=record.folder.root)
    files = [file for path in paths for file in collector.collect(path)]
    if {file.digest for file in files} - {"", *record.readings()}:
        warm_up()
    intake = Intake(files, lambda file: catalogue.reading(file.digest, file.path))
    if paths and not intake.downloads:
        raise LabError(f"There are no hand-ins in {', '.join(map(str, paths))}.")
    for digest, file in intake.files.items():
        if not record.has(digest) and record.keep(file.path.read_bytes()) != digest:
            raise LabError(f"{file.label} changed while it was being read. Grade again.")
    known = {download.id for download in record.all(Download)}
    for id_, download in {each.id: each for each in intake.downloads}.items():
        if id_ not in known:
            record.add(download)
    for decision in intake.namesakes():
        if decision not in record.all(Decision):
            record.add(decision)
    if roster:  # A worksheet that is given by itself is taken to be that of the last download.
        downloads = intake.downloads or record.all(Download)[-1:]
        roster = replace(roster, downloads=tuple(each.id for each in downloads), is_alone=not paths)
        if record.all(Roster)[-1:] != [roster]:
            record.add(roster)
    return {each.id for each in intake.downloads}


def _set_deadline(upkeep: Upkeep, downloads: set[str], due: str, options: Namespace) -> None:
    term = upkeep.term()
    given = [each for each in term.purposes.all if each.download.id in downloads]
    meant = {name for each in given for name in each.lessons & each.main or each.lessons}
    lessons = sorted(meant) or term.lessons
    if options.lesson:
        lessons = [pick_lesson(options.lesson, list(upkeep.catalogue.lessons))]
    if len(lessons) != 1:
        raise LabError(
            f"Say which lesson this deadline is for, with --lesson: {', '.join(lessons)}."
        )
    (lesson,) = lessons
    rules = [Rule("due", lesson, text=due)] if options.due else []
    if options.late_penalty is not None:
        if options.late_penalty and not (
            due if options.due else term.rulings.rule("due", lesson).text
        ):
            raise LabError(f"A penalty needs a deadline. Give --due for {lesson} too.")
        rules.append(Rule("penalty", lesson, number=options.late_penalty))
    for rule in rules:
        if term.rulings.rule(rule.kind, lesson) != Ruling(rule.text, rule.number):
            upkeep.record.add(rule)
