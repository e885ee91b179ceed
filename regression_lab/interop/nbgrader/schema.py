"""Make an empty gradebook of nbgrader 0.9. Importing nbgrader to do so takes over a second."""

import sqlite3
from contextlib import closing
from pathlib import Path

COURSE = "default_course"
REVISION = "e43177bfe90b"
ID = "id TEXT NOT NULL PRIMARY KEY"
OF_A_CELL = """notebook_id TEXT REFERENCES submitted_notebook (id),
    cell_id TEXT REFERENCES base_cell (id)"""
# Those that we write to. nbgrader adds its others when it opens the file.
TABLES = {
    "course": f"{ID} UNIQUE",
    "student": f"{ID}, first_name TEXT, last_name TEXT, email TEXT, lms_user_id TEXT",
    "assignment": f"""{ID}, name TEXT NOT NULL UNIQUE, duedate DATETIME,
        course_id TEXT NOT NULL REFERENCES course (id)""",
    "notebook": f"""{ID}, name TEXT NOT NULL, assignment_id TEXT REFERENCES assignment (id),
        kernelspec TEXT, UNIQUE (name, assignment_id)""",
    "base_cell": f"""{ID}, name TEXT NOT NULL, notebook_id TEXT NOT NULL REFERENCES notebook (id),
        type TEXT, UNIQUE (name, notebook_id, type)""",
    "grade_cells": f"""{ID} REFERENCES base_cell (id), max_score FLOAT NOT NULL,
        cell_type TEXT NOT NULL""",
    "solution_cells": f"{ID} REFERENCES base_cell (id)",
    "submitted_assignment": f"""{ID}, assignment_id TEXT REFERENCES assignment (id),
        student_id TEXT REFERENCES student (id), timestamp DATETIME, extension DATETIME,
        UNIQUE (assignment_id, student_id)""",
    "submitted_notebook": f"""{ID}, assignment_id TEXT REFERENCES submitted_assignment (id),
        notebook_id TEXT REFERENCES notebook (id), flagged BOOLEAN, late_submission_penalty FLOAT,
        UNIQUE (notebook_id, assignment_id)""",
    "grade": f"""{ID}, {OF_A_CELL}, auto_score FLOAT, manual_score FLOAT, extra_credit FLOAT,
        needs_manual_grade BOOLEAN NOT NULL, UNIQUE (cell_id, notebook_id)""",
    "comment": f"""{ID}, {OF_A_CELL}, auto_comment TEXT, manual_comment TEXT,
        UNIQUE (cell_id, notebook_id)""",
    "alembic_version": "version_num TEXT NOT NULL",
}


def create_gradebook(path: Path) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("BEGIN")
        for table, columns in TABLES.items():
            db.execute(f"CREATE TABLE {table} ({columns})")
        db.execute("INSERT INTO course VALUES (?)", (COURSE,))
        db.execute("INSERT INTO alembic_version VALUES (?)", (REVISION,))
