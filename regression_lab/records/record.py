"""The record of a grading folder: one SQLite file that is only ever added to."""

import getpass
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, TypeVar

from msgspec import DecodeError, json

from regression_lab.errors import LabError
from regression_lab.files import digest_of, encoded
from regression_lab.model.attempt import Download, Reading
from regression_lab.model.mark import Decision, Mark, Rule, Said, Stamp, Undo
from regression_lab.model.options import CELL_SECONDS
from regression_lab.model.person import Roster
from regression_lab.model.run import Run, Score
from regression_lab.records.folder import Folder

FORMAT = 2


@dataclass(frozen=True)
class Settings:
    cell_seconds: float = CELL_SECONDS
    sandbox: bool = True


@dataclass(frozen=True)
class CourseNote:
    """Where a course was, both absolutely and from the folder, and the lessons that it had."""

    path: str
    relative: str
    lessons: tuple[str, ...]


@dataclass(frozen=True)
class StudentId:
    """The name of a student's pages, and of their folders and row in the nbgrader course."""

    key: str
    id: str


@dataclass(frozen=True)
class FileReading:
    file: str
    reading: Reading


@dataclass(frozen=True)
class Judged:
    """A run without its bulk, which is the blob `whole`. Each answer is replaced by its digest."""

    file: str
    lesson: str
    key: str  # a digest of the lesson
    grader: str  # a digest of the grader, the libraries and the options
    run: Run
    whole: str
    observations: dict[str, str] = field(default_factory=dict)  # blobs, by exercise
    trials: str = ""  # a blob


Entry = TypeVar("Entry")
TABLES: dict[type, str] = {
    Download: "downloads",
    Roster: "rosters",
    FileReading: "readings",
    Judged: "runs",
    Mark: "marks",
    Decision: "decisions",
    Rule: "rules",
    Undo: "undoings",
    Settings: "settings",
    CourseNote: "courses",
    StudentId: "student_ids",
}
SAID: tuple[type[Said], ...] = (Mark, Decision, Rule, Undo)


class Record:
    def __init__(self, folder: Folder, db: sqlite3.Connection) -> None:
        self.folder = folder
        self.db = db
        self._loaded: dict[type, list[Any]] = {}
        self._kept: dict[type, int] = {}  # how many there were before `writing` added any

    @classmethod
    @contextmanager
    def opened(cls, folder: Folder) -> Iterator["Record"]:
        """A folder of format 1 is opened as it is, to be migrated."""
        with closing(sqlite3.connect(folder.record, timeout=60, check_same_thread=False)) as db:
            record = cls(folder, db)
            with record._reading():
                if record.format > FORMAT:
                    raise LabError(f"{folder.root} is from a later Regression Lab. Upgrade first.")
                if not record.format:
                    with record.creating():
                        pass
            with db:  # What a command adds before it fails, and has not committed, is dropped.
                yield record

    @property
    def format(self) -> int:
        return int(self.db.execute("PRAGMA user_version").fetchone()[0])

    @contextmanager
    def creating(self) -> Iterator[None]:
        """Make the tables, and keep them and all that the body adds, or nothing."""
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            columns = "number INTEGER PRIMARY KEY, at TEXT, author TEXT, entry TEXT"
            tables = dict.fromkeys(TABLES.values(), columns)
            for table, holds in {**tables, "blobs": "digest TEXT UNIQUE, content BLOB"}.items():
                self.db.execute(f"CREATE TABLE {table} ({holds})")
                for change in ("UPDATE", "DELETE"):
                    self.db.execute(
                        f"CREATE TRIGGER no_{change}_{table} BEFORE {change} ON {table} "
                        "BEGIN SELECT RAISE(ABORT, 'the record is only added to'); END"
                    )
            yield
            self.db.execute(f"PRAGMA user_version = {FORMAT}")

    def all(self, kind: type[Entry]) -> list[Entry]:
        """In the order in which they were added."""
        if kind not in self._loaded:
            self._loaded[kind] = self._entries(kind, after=0)
        return self._loaded[kind]

    def catch_up(self) -> list[Any]:
        """What others have added. It is for a writer who always does this under `writing`."""
        new: list[Any] = []
        for kind, known in self._loaded.items():
            count = len(known)
            known += self._entries(kind, after=count)
            new += known[count:]
        return new

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Nobody else adds anything meanwhile, and all that the body adds is kept, or none."""
        self.db.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.db.commit()
            self._kept.clear()
        except BaseException:
            self.discard()
            raise

    def discard(self) -> None:
        """Forget what was added and not committed."""
        self.db.rollback()
        for kind, count in self._kept.items():
            del self._loaded[kind][count:]
        self._kept.clear()

    def add(self, entry: Entry, at: datetime | None = None) -> Entry:
        """What an instructor says is stamped, if it is not yet."""
        kind, when = type(entry), (at or datetime.now(UTC)).isoformat(timespec="seconds")
        if isinstance(entry, Said) and not entry.stamp.id:
            entry = self._stamped(entry, when)
        self._kept.setdefault(kind, len(self.all(kind)))
        self.all(kind).append(entry)
        row = (when, self.author, json.encode(entry).decode())
        self.db.execute(f"INSERT INTO {TABLES[kind]} VALUES (NULL, ?, ?, ?)", row)
        return entry

    def earlier(self, entry: Said) -> list[tuple[int, str]]:
        """The place and id of each that a decision or a rule answers. A mark lists its own."""
        if isinstance(entry, Rule):
            rules = enumerate(self.all(Rule))
            return [(at, each.stamp.id) for at, each in rules if each.matter == entry.matter]
        decisions = self.all(Decision) if isinstance(entry, Decision) else []
        return [(at, each.stamp.id) for at, each in enumerate(decisions) if each.attempt]

    def _stamped(self, entry: Any, when: str) -> Any:
        """The id comes from the content, so a mark that is read twice from formgrader is one."""
        over = tuple(id_ for _, id_ in self.earlier(entry)) or entry.stamp.over
        id_ = digest_of(json.encode((entry, over)))[:16]
        return replace(entry, stamp=Stamp(id_, entry.stamp.by or self.author, when, over))

    def _entries(self, kind: type[Entry], after: int) -> list[Entry]:
        with self._reading():
            query = f"SELECT entry FROM {TABLES[kind]} WHERE number > ? ORDER BY number"
            rows = self.db.execute(query, (after,)).fetchall()
            return [json.decode(text, type=kind) for (text,) in rows]

    def keep(self, content: str | bytes) -> str:
        digest = digest_of(content)
        self.db.execute("INSERT OR IGNORE INTO blobs VALUES (?, ?)", (digest, encoded(content)))
        return digest

    def has(self, digest: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM blobs WHERE digest = ?", (digest,)).fetchone())

    def blob(self, digest: str) -> bytes:
        with self._reading():
            row = self.db.execute(
                "SELECT content FROM blobs WHERE digest = ?", (digest,)
            ).fetchone()
            if not row or digest_of(row[0]) != digest:
                raise sqlite3.DatabaseError("a stored file is not as it was")
        return bytes(row[0])

    def add_run(self, file: str, lesson: str, key: str, grader: str, run: Run) -> None:
        observations = {name: self.keep(seen) for name, seen in run.observations.items()}
        trials = self.keep(json.encode(run.trials))
        run = replace(run, observations={}, trials={})
        brief = replace(run, scores=list(map(_in_brief, run.scores)), cells=[])
        whole = self.keep(json.encode(run))
        self.add(Judged(file, lesson, key, grader, brief, whole, observations, trials))

    def trials_of(self, judged: Judged) -> Run:
        """A run with only what its processes reported."""
        seen = {name: self.blob(digest).decode() for name, digest in judged.observations.items()}
        return Run(observations=seen, trials=json.decode(self.blob(judged.trials)))

    def whole_run(self, judged: Judged) -> Run:
        return json.decode(self.blob(judged.whole), type=Run)

    @property
    def settings(self) -> Settings:
        return [Settings(), *self.all(Settings)][-1]

    def readings(self) -> dict[str, Reading]:
        return {each.file: each.reading for each in self.all(FileReading)}

    def runs(self) -> defaultdict[tuple[str, str], list[Judged]]:
        """By file and lesson, the oldest first."""
        found = defaultdict(list)
        for judged in self.all(Judged):
            found[judged.file, judged.lesson].append(judged)
        return found

    @cached_property
    def author(self) -> str:
        with suppress(KeyError, OSError):  # A container's user may have no name.
            return getpass.getuser()
        return ""

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, DecodeError) as error:
            raise LabError(
                f"{self.folder.record}, the record of this folder, cannot be read ({error}). "
                "Restore it from a backup, or grade into another --out."
            ) from error


def _in_brief(score: Score) -> Score:
    own = score.own and replace(score.own, task="", solution="", code="")
    return replace(score, answer=digest_of(score.answer), outputs=[], own=own)
