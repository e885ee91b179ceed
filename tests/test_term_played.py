"""Play whole terms at random, and hold the folder to the docs after every command.

For a longer search: TERMS_PLAYED=60 TERM_SEED=100 pytest tests/test_term_played.py
A failure prints its steps. The seed fixes all of them but the moment that a kill lands.
"""

import html
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from nbgrader.api import Gradebook

from handins import rows
from importers import canvas_after
from support import ROOT, for_this_system, main, run
from term_world import (
    CLASS,
    CODED,
    FIRST_KEY,
    LESSONS,
    OTHER_KEY,
    POINTS,
    Ledger,
    School,
    write_checks,
    write_source,
)

SYSTEMS = ("canvas", "moodle", "plain")
FIRST_SEED = int(os.environ.get("TERM_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("TERMS_PLAYED", "2")))
OUTPUTS = (
    *("grades.csv", "exercises.csv", "attempts.csv", "report.html", "feedback"),
    *("nbgrader", "nbgrader/gradebook.db", "nbgrader/autograded"),
)


@pytest.fixture(scope="module")
def built_course(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    for lesson in LESSONS:
        write_source(course, lesson)
    run("regression-lab", "build", "--course", course)
    return course


class GradingFolder:
    """One `--out`, beside the ledger that says what must be in it."""

    def __init__(self, out, school, keys):
        self.out, self.school, self.ledger = out, school, Ledger(school, keys)
        self.grades, self.counting, self.ids = {}, {}, {}
        self.has_roster, self.released = False, set()

    def adding(self, download):
        arguments = ["grade", download.path, "--out", self.out]
        if not self.has_roster:
            arguments += ["--course", self.school.course]
        if download.roster and (self.school.system == "moodle" or not self.has_roster):
            arguments += ["--roster", download.roster]
            self.has_roster = True
        self.ledger.uploads |= set(download.uploads)
        return arguments

    def command(self, *arguments):
        print("$", *arguments)
        main(arguments)
        self.read_tables()
        # The lessons are exams, whose feedback would show no comment.
        for lesson in {lesson for _, lesson in self.counting} - self.released:
            main(["decide", str(self.out), "--release", lesson])
            self.released.add(lesson)
        if self.has_roster:  # Until then, nothing says who an emailed file is from.
            self.check()

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.out}/nbgrader/gradebook.db")

    def submissions(self, book):
        found = {
            (self.school.whose(each.student.id), assignment.name): each.notebooks[0]
            for assignment in book.assignments
            for each in assignment.submissions
        }
        return {pair: each for pair, each in found.items() if pair[0]}

    def read_tables(self):
        self.grades, self.counting, self.ids, self.strangers = {}, {}, {}, set()
        for row in rows(self.out / "grades.csv"):
            if student := self.school.whose(row["lms_id"].partition(":")[2] or row["student"]):
                assert (student, row["lesson"]) not in self.grades, f"twice: {row}"
                self.grades[student, row["lesson"]] = row
            else:
                self.strangers.add(row["student"])
        for row in rows(self.out / "attempts.csv"):
            upload, student = (
                self.school.upload_named(row["file"]),
                self.school.whose(row["student"]),
            )
            self.ids[upload] = row["id"]
            assert student in (None, *upload.senders), f"somebody else's file: {row}"
            if student and row["counts"]:
                assert (student, row["lesson"]) not in self.counting, f"two files count: {row}"
                self.counting[student, row["lesson"]] = upload

    def check(self):
        self.check_who_is_who()
        for student in CLASS:
            for lesson in self.school.lessons:
                self.check_grade(student, lesson)
            self.check_strays_are_noticed(student)
        self.check_nbgrader_and_feedback()

    def check_who_is_who(self):
        ledger = self.ledger
        assert len(self.strangers) <= sum(map(ledger.is_ownerless, ledger.uploads)), self.strangers
        labels = {(student, row["student"]) for (student, _), row in self.grades.items()}
        assert len(labels) == len(dict(labels)), f"one person has two names: {labels}"
        # A blank lesson or a PDF beside the real work may be passed over.
        attached = {extra for upload in ledger.uploads for extra in upload.attached}
        worked = {upload for upload in ledger.uploads if upload.lesson and upload.answers}
        assert (ledger.uploads - attached) | worked <= set(self.ids), (
            "a file is not in attempts.csv"
        )

    def check_grade(self, student, lesson):
        ledger, row = self.ledger, self.grades.get((student, lesson))
        choice, upload = ledger.choice(student, lesson), self.counting.get((student, lesson))
        where = f"{student} in {lesson}: {row}; files: {ledger.files_of(student)}"
        assert upload in choice.allowed, f"{upload} counts, not {choice.allowed}. {where}"
        if not upload:
            sent = [u for u in ledger.files_of(student) if u.week == lesson and u in self.ids]
            if not row:
                assert not sent, where
                return
            statuses = {"unreadable" if any(not u.lesson for u in sent) else "missing"}
            assert row["status"] in statuses | ({"needs_review"} if choice.may_flag else set()), (
                where
            )
            assert row["score"] == "", where
            return
        where += f"; marks: {ledger.history(student, lesson)}"
        is_out_of_range = ledger.is_out_of_range(student, upload)
        must_flag = (
            choice.must_flag
            or is_out_of_range
            or ledger.has_outdated_mark(student, upload)
            or ledger.flags.get((student, lesson))
        )
        may_flag = (
            choice.may_flag
            or not ledger.is_plainly_confirmed(student, upload)
            or any(ledger.flags.get((member, lesson)) for member in upload.senders)
        )
        is_waiting = ledger.earned(student, upload, "why") is None
        unflagged = "awaiting_marks" if is_waiting else "graded"
        if must_flag:
            assert row["status"] == "needs_review", f"not flagged. {where}"
        elif not (may_flag and row["status"] == "needs_review"):
            assert row["status"] == unflagged, where
        if not is_out_of_range:
            assert float(row["score"]) == ledger.total(student, upload), where
        if self.school.system == "canvas" and not (upload.is_stray or upload.is_emailed):
            assert bool(row["late"]) == upload.is_late, where

    def check_strays_are_noticed(self, student):
        theirs = self.ledger.files_of(student)
        for stray in theirs:
            settled = [known for u, known in self.ledger.accepted if student in u.senders]
            if not stray.is_stray or any(stray in known for known in settled):
                continue
            if not any(u.week == stray.week and not u.is_stray for u in theirs):
                near = (self.grades.get((student, each)) for each in (stray.lesson, stray.week))
                assert "needs_review" in {row["status"] for row in near if row}, stray

    def check_nbgrader_and_feedback(self):
        scores = {
            (self.school.whose(row["student"]), row["exercise"]): float(row["score"] or 0)
            for row in rows(self.out / "exercises.csv")
        }
        assert (self.out / "report.html").exists()
        with self.gradebook() as book:
            submissions = self.submissions(book)
            assert submissions.keys() == self.counting.keys()
            for (student, lesson), submission in submissions.items():
                upload, id_ = self.counting[student, lesson], submission.student.id
                where = f"{student} on {upload}; marks: {self.ledger.history(student, lesson)}"
                assert submission.score == float(self.grades[student, lesson]["score"]), where
                shown = self.out / "nbgrader/autograded" / id_ / lesson / f"{lesson}.ipynb"
                assert upload.answers.get("why", "") in shown.read_text("utf-8"), where
                page = (self.out / "feedback" / lesson / f"{id_}.html").read_text("utf-8")
                for part in POINTS:
                    grade, comment = boxes(submission, part)
                    points, extra, said = (
                        self.ledger.value(student, upload, part, kind)
                        for kind in ("points", "extra", "comment")
                    )
                    in_book = (grade.manual_score, grade.extra_credit, comment.manual_comment)
                    assert in_book == (points, extra, said), f"{part} of {where}"
                    assert (grade.auto_score or 0) == (self.ledger.automatic(upload, part) or 0)
                    assert grade.score == scores[student, f"{lesson}_{part}"], where
                    assert html.escape(said or "") in page, where

    def export(self, lesson):
        sheet, column, most, whose = self.school.sheet(lesson)
        filled = self.out.parent / "filled.csv"
        self.command("export", self.out, sheet, "--lesson", lesson, "--out", filled)
        if "ID" in rows(sheet)[0]:
            live = canvas_after(sheet.read_text("utf-8"), filled.read_text("utf-8"))
            filled.write_text(live, "utf-8")
        for before, after in zip(rows(sheet), rows(filled), strict=True):
            student = whose(before)
            row = self.grades.get((student, lesson))
            if row and row["status"] == "graded":
                total = self.ledger.total(student, self.counting[student, lesson])
                scaled = total * most / sum(POINTS.values())
                assert float(after[column] or "nan") == pytest.approx(scaled, abs=0.006), after
                after[column] = ""
            assert after == before


def boxes(submission, part):
    name = f"{submission.name}_{part}"
    grade = next(each for each in submission.grades if each.name == name)
    comment = next(each for each in submission.comments if each.name in (name, f"{name}-answer"))
    return grade, comment


class Instructor:
    def __init__(self, chance, folder):
        self.chance, self.folder = chance, folder
        self.school, self.ledger = folder.school, folder.ledger

    def play(self, upsets):
        """There are `upsets` changes of a key, and as many kills."""
        chance, folder = self.chance, self.folder
        downloads = self.school.downloads
        steps = [*downloads, chance.choice(downloads)]
        if chance.random() < 0.6:
            chance.shuffle(steps)
        while not folder.has_roster:
            folder.command(*folder.adding(steps.pop(0)))
        for chore in ["key"] * upsets + ["decide"] * 5 + ["export"] * 3 + ["grade"] * 4:
            steps.insert(chance.randint(0, len(steps)), chore)
        kills = chance.sample(range(len(steps)), upsets)
        for at, step in enumerate(steps):
            self.mark_in_formgrader()
            if chance.random() < 0.3:
                self.delete_an_output()
            if step == "export":
                folder.export(chance.choice(self.weeks_given()))
                continue
            arguments = ["grade", "--out", folder.out]
            if step == "key":
                self.change_a_key()
            elif step == "decide":
                arguments = self.deciding() or arguments
            elif step != "grade":
                arguments = folder.adding(step)
            if at in kills:
                self.start_and_kill(arguments)
            folder.command(*arguments)
        for lesson in self.weeks_given():
            folder.export(lesson)

    def weeks_given(self):
        return sorted({upload.week for upload in self.ledger.uploads if not upload.is_emailed})

    def mark_in_formgrader(self):
        """One member of a group at a time: the others' pages change only with the next command."""
        marked = set()
        with self.folder.gradebook() as book:
            submissions = self.folder.submissions(book)
            for pair in self.chance.sample(sorted(submissions), min(3, len(submissions))):
                if (upload := self.folder.counting[pair]) not in marked:
                    marked.add(upload)
                    self.mark(pair[0], upload, submissions[pair])
            book.db.commit()

    def mark(self, student, upload, submission):
        chance = self.chance
        open_parts = [part for part in POINTS if boxes(submission, part)[0].needs_manual_grade]
        part = chance.choice(open_parts if open_parts and chance.random() < 0.7 else list(POINTS))
        grade, comment = boxes(submission, part)
        acts = {
            "points": 8,
            "comment": 4,
            "typo": 1,
            "clear": 1,
            "flag": 4 * submission.flagged + 1,
        }
        acts["extra"] = len(upload.senders) == 1
        acts["resolve"] = 10 * (grade.needs_manual_grade and grade.manual_score is not None)
        (act,) = chance.choices(list(acts), list(acts.values()))
        points, extra = grade.manual_score, grade.extra_credit
        if act == "flag":
            submission.flagged = not submission.flagged
            self.ledger.flags[student, upload.lesson] = submission.flagged
        elif act == "comment":
            comment.manual_comment = f"Remark {len(self.ledger.marks)} is for you & only you."
            self.ledger.mark(student, upload, part, "comment", comment.manual_comment)
        else:
            points = {
                "points": chance.randint(0, 2 * POINTS[part]) / 2,
                "typo": chance.choice((30.0, -1.0)),
                "clear": None,
            }.get(act, points)
            extra = chance.choice((0.5, 1.0)) if act == "extra" else extra
            self.save_grade(student, upload, part, grade, points, extra)
        print(f"formgrader: {act} on {part} of {student}, {upload}: {points=} {extra=}")

    def save_grade(self, student, upload, part, grade, points, extra):
        """As formgrader's handler does, for a score and for Resolve alike."""
        stays_open = points is None and grade.auto_score is None
        is_resolved = grade.needs_manual_grade and not stays_open
        is_scored = points != grade.manual_score
        for kind, old, new in (
            ("points", grade.manual_score, points),
            ("extra", grade.extra_credit, extra),
        ):
            if new != old:
                self.ledger.mark(student, upload, part, kind, new)
        if is_resolved and not is_scored:
            self.ledger.mark(student, upload, part, "resolve", None)
        choice = self.ledger.choice(student, upload.lesson)
        is_in_doubt = choice.must_flag or (choice.may_flag and grade.needs_manual_grade)
        if part == CODED[0] and is_in_doubt and (is_resolved or is_scored):
            self.ledger.accept(upload)
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = points, extra, stays_open

    def deciding(self):
        ledger, ids = self.ledger, self.folder.ids
        files = sorted(ids, key=lambda upload: upload.serial)
        for upload in filter(ledger.is_ownerless, files):
            ledger.given.add(upload)
            return ["decide", self.folder.out, "--give", ids[upload], upload.senders[0].login]
        spare = [upload for upload in files if upload not in self.folder.counting.values()]
        upload = self.chance.choice(spare if spare and self.chance.random() < 0.8 else files)
        verdict = "accept" if upload.lesson and self.chance.random() < 0.6 else "dismiss"
        getattr(ledger, verdict)(upload)
        print(f"{verdict}: {upload}")
        return ["decide", self.folder.out, f"--{verdict}", ids[upload]]

    def change_a_key(self):
        lesson, part = self.chance.choice(self.weeks_given()), self.chance.choice(CODED)
        key = self.ledger.keys[lesson]
        key[part] = OTHER_KEY if key[part] == FIRST_KEY else FIRST_KEY
        write_checks(self.school.course, lesson, key)
        print(f"key of {lesson}: {key}")

    def delete_an_output(self):
        path = self.folder.out / self.chance.choice(OUTPUTS)
        print(f"delete: {path}")
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()

    def start_and_kill(self, arguments):
        """The wait starts once the record is open, so that few kills are spent on imports."""
        seconds = 10 ** self.chance.uniform(-2.5, 0.3)
        command = [sys.executable, "-m", "regression_lab", *for_this_system(*arguments)]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
            with suppress(psutil.Error):
                watched = psutil.Process(process.pid)
                while process.poll() is None and not any(
                    file.path.endswith("results.db") for file in watched.open_files()
                ):
                    time.sleep(0.002)
            with suppress(subprocess.TimeoutExpired):
                assert process.wait(seconds) == 0
            process.kill()
        print(f"kill after {seconds:.3f} s: exit {process.returncode}")

    def bring_back_every_marked_file(self):
        for upload in dict.fromkeys(mark.upload for mark in self.ledger.marks):
            if upload not in self.folder.counting.values():
                self.ledger.accept(upload)
                self.folder.command("decide", self.folder.out, "--accept", self.folder.ids[upload])


def assert_same_where_left_alone(played, fresh):
    ledger = played.ledger
    decided = {*ledger.dismissed, *ledger.given, *(upload for upload, _ in ledger.accepted)}
    for student, lesson in played.grades.keys() | fresh.grades.keys():
        if any(student in u.senders and lesson in (u.lesson, u.week) for u in decided):
            continue
        assert played.counting.get((student, lesson)) is fresh.counting.get((student, lesson))
        columns = ["student", "late"]
        if not ledger.history(student, lesson) and all(lesson != of for _, of in ledger.flags):
            columns += ["status", "score"]
        one, other = (folder.grades[student, lesson] for folder in (played, fresh))
        assert [one[name] for name in columns] == [other[name] for name in columns], (one, other)


@pytest.mark.parametrize("seed", SEEDS, ids=lambda seed: f"{SYSTEMS[seed % 3]}-{seed}")
def test_a_term_loses_no_mark_and_gives_no_wrong_grade_in_any_order(seed, built_course, tmp_path):
    chance = random.Random(seed)
    course = shutil.copytree(built_course, tmp_path / "course")
    is_short = seed < len(SYSTEMS)  # These always run, and each run of new work takes seconds.
    lessons = LESSONS[: chance.choice((2, 2, 3))]
    rounds = {lesson: chance.choice((1, 2, 2, 3)) for lesson in lessons}
    rounds = {LESSONS[0]: 2, LESSONS[1]: 1} if is_short else rounds
    school = School(chance, SYSTEMS[seed % 3], rounds, course, tmp_path / "downloads")
    keys = {lesson: dict.fromkeys(CODED, FIRST_KEY) for lesson in rounds}

    played = GradingFolder(tmp_path / "played", school, keys)
    instructor = Instructor(chance, played)
    instructor.play(upsets=1 if is_short else 3)

    fresh = GradingFolder(tmp_path / "fresh", school, keys)
    for download in chance.sample(school.downloads, len(school.downloads)):
        fresh.command(*fresh.adding(download))
    assert_same_where_left_alone(played, fresh)

    instructor.bring_back_every_marked_file()
