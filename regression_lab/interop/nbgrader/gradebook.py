"""Read and write nbgrader's gradebook.

Plain SQL in one transaction: nbgrader's own methods commit each row, which is far too slow.
"""

import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from regression_lab.interop.nbgrader.schema import COURSE
from regression_lab.model.assignment import Assignment
from regression_lab.notebook.markers import answer_id

SUBMISSIONS = """
SELECT a.student_id, n.name, s.id, s.flagged FROM submitted_notebook s
JOIN submitted_assignment a ON a.id = s.assignment_id JOIN notebook n ON n.id = s.notebook_id
"""
GRADES = """
SELECT g.notebook_id, c.name, g.id, g.auto_score, g.manual_score, g.extra_credit,
    g.needs_manual_grade
FROM grade g JOIN base_cell c ON c.id = g.cell_id
"""
COMMENTS = """
SELECT m.notebook_id, c.name, m.id, m.manual_comment
FROM comment m JOIN base_cell c ON c.id = m.cell_id
"""
POINTS = """
SELECT n.name, c.name, g.max_score FROM base_cell c
JOIN grade_cells g ON g.id = c.id JOIN notebook n ON n.id = c.notebook_id
"""
CELL_TABLES = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells"}


@dataclass(frozen=True)
class Grade:
    automatic: float | None = None
    manual: float | None = None
    extra: float | None = None
    is_open: bool = False
    comment: str = ""


@dataclass
class Submission:
    """One student's row for one lesson, as formgrader shows it."""

    is_flagged: bool = False
    grades: dict[str, Grade] = field(default_factory=dict)


Key = tuple[str, str]  # a student's id and a lesson


class Gradebook:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.submissions: dict[Key, Submission] = {}
        self.grade_ids: defaultdict[Key, dict[str, str]] = defaultdict(dict)
        self._ids: dict[Key, str] = {}
        self._comment_ids: defaultdict[Key, dict[str, str]] = defaultdict(dict)

    @classmethod
    @contextmanager
    def opened(cls, path: Path) -> Iterator["Gradebook"]:
        """Nobody else can change it meanwhile, and all changes are kept or none."""
        with closing(sqlite3.connect(path, timeout=60)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield cls(db)

    def load(self) -> None:
        """Whole, since nbgrader has no index by submission on its grades and comments."""
        keys = {}
        for student, lesson, id_, is_flagged in self.db.execute(SUBMISSIONS):
            keys[id_] = key = (student, lesson)
            self._ids[key], self.submissions[key] = id_, Submission(bool(is_flagged))
        comments = {}
        for submission, name, id_, comment in self.db.execute(COMMENTS):
            if submission in keys:
                self._comment_ids[keys[submission]][name] = id_
                comments[submission, name] = comment
        for submission, name, id_, *scores, is_open in self.db.execute(GRADES):
            if submission in keys:
                key = keys[submission]
                self.grade_ids[key][name] = id_
                said = comments.get((submission, name)) or comments.get(
                    (submission, answer_id(name))
                )
                automatic, manual, extra = scores
                grade = Grade(automatic, manual, extra, bool(is_open), said or "")
                self.submissions[key].grades[name] = grade

    @cached_property
    def points(self) -> defaultdict[str, dict[str, float]]:
        """By lesson and exercise."""
        found: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for lesson, name, most in self.db.execute(POINTS):
            found[lesson][name] = most
        return found

    def enter(self, lesson: Assignment) -> None:
        """Unlike generate_assignment, this can change a lesson that already has hand-ins."""
        notebook = self._notebook_of(lesson)
        wanted: dict[tuple[str, str], tuple[object, ...]] = {}
        for cell in (each.cell for each in lesson.cells if "nbgrader" in each.cell["metadata"]):
            grading = cell["metadata"]["nbgrader"]
            if grading["grade"] and grading["points"]:
                wanted["GradeCell", grading["grade_id"]] = (grading["points"], cell["cell_type"])
            if grading["solution"]:
                wanted["SolutionCell", grading["grade_id"]] = ()
        query = "SELECT type, name, id FROM base_cell WHERE notebook_id = ?"
        present = {(kind, name): id_ for kind, name, id_ in self.db.execute(query, (notebook,))}
        for key, details in wanted.items():
            kind, name = key
            id_ = present.get(key) or self._set(
                "base_cell", None, name=name, notebook_id=notebook, type=kind
            )
            table, row = CELL_TABLES[kind], (id_, *details)
            if self.db.execute(f"SELECT * FROM {table} WHERE id = ?", (id_,)).fetchone() != row:
                self.db.execute(f"REPLACE INTO {table} VALUES (?{', ?' * len(details)})", row)
        # An exercise that has left the lesson keeps its marks in the record.
        for id_ in (present[key] for key in present.keys() - wanted.keys()):
            for table in ("grade", "comment"):
                self.db.execute(f"DELETE FROM {table} WHERE cell_id = ?", (id_,))
            for table in (*CELL_TABLES.values(), "base_cell"):
                self.db.execute(f"DELETE FROM {table} WHERE id = ?", (id_,))

    def _notebook_of(self, lesson: Assignment) -> str:
        name, kernel = lesson.name, json.dumps(lesson.built["metadata"]["kernelspec"])
        parent = self._named("assignment", name, course_id=COURSE)
        return self._named("notebook", name, assignment_id=parent, kernelspec=kernel)

    def _named(self, table: str, name: str, **values: object) -> str:
        """The id of that row, which is added if need be."""
        found = self.db.execute(f"SELECT id FROM {table} WHERE name = ?", (name,)).fetchone()
        return found[0] if found else self._set(table, None, name=name, **values)

    def put(self, key: Key, wanted: Submission) -> None:
        present = self.submissions.get(key) or self._add(key)
        if present.is_flagged != wanted.is_flagged:
            self._set("submitted_notebook", self._ids[key], flagged=wanted.is_flagged)
        graded, answers = (self._cells[key[1], kind] for kind in ("GradeCell", "SolutionCell"))
        for name, grade in wanted.grades.items():
            if name in graded and grade != present.grades.get(name):
                self._set(
                    "grade",
                    self.grade_ids[key].get(name),
                    notebook_id=self._ids[key],
                    cell_id=graded[name],
                    auto_score=grade.automatic,
                    manual_score=grade.manual,
                    extra_credit=grade.extra,
                    needs_manual_grade=grade.is_open,
                )
                for answer in {name, answer_id(name)} & answers.keys():
                    self._set(
                        "comment",
                        self._comment_ids[key].get(answer),
                        notebook_id=self._ids[key],
                        cell_id=answers[answer],
                        manual_comment=grade.comment or None,
                    )

    def renew(self, key: Key, name: str) -> None:
        """A page that was opened on an earlier answer can no longer save a mark for this one."""
        if old := self.grade_ids[key].get(name):
            self.grade_ids[key][name] = new = uuid.uuid4().hex
            self.db.execute("UPDATE grade SET id = ? WHERE id = ?", (new, old))

    def remove(self, key: Key) -> None:
        if id_ := self._ids.get(key):
            for table in ("grade", "comment"):
                self.db.execute(f"DELETE FROM {table} WHERE notebook_id = ?", (id_,))
            parent = "SELECT assignment_id FROM submitted_notebook WHERE id = ?"
            self.db.execute(f"DELETE FROM submitted_assignment WHERE id = ({parent})", (id_,))
            self.db.execute("DELETE FROM submitted_notebook WHERE id = ?", (id_,))
            idle = "id NOT IN (SELECT student_id FROM submitted_assignment)"
            self.db.execute(f"DELETE FROM student WHERE id = ? AND {idle}", (key[0],))

    @cached_property
    def _cells(self) -> defaultdict[tuple[str, str], dict[str, str]]:
        found: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        query = "SELECT n.name, c.type, c.name, c.id FROM base_cell c, notebook n"
        for lesson, kind, name, id_ in self.db.execute(f"{query} WHERE n.id = c.notebook_id"):
            found[lesson, kind][name] = id_
        return found

    def _add(self, key: Key) -> Submission:
        student, lesson = key
        query = "SELECT id, assignment_id FROM notebook WHERE name = ?"
        notebook, assignment = self.db.execute(query, (lesson,)).fetchone()
        self.db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (student,))
        parent = self._set(
            "submitted_assignment", None, assignment_id=assignment, student_id=student
        )
        self._ids[key] = self._set(
            "submitted_notebook", None, assignment_id=parent, notebook_id=notebook, flagged=False
        )
        return Submission()

    def _set(self, table: str, id_: str | None, **values: object) -> str:
        """Change the row with this id, or add one."""
        if id_:
            changes = ", ".join(f"{name} = ?" for name in values)
            self.db.execute(f"UPDATE {table} SET {changes} WHERE id = ?", [*values.values(), id_])
            return id_
        id_ = uuid.uuid4().hex
        query = f"INSERT INTO {table} (id, {', '.join(values)}) VALUES (?{', ?' * len(values)})"
        self.db.execute(query, [id_, *values.values()])
        return id_
