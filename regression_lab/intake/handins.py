"""Decide whose each file is, and which of a student's files count."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from regression_lab import markers
from regression_lab.grading.master import Master, squeezed
from regression_lab.intake.collect import File
from regression_lab.intake.identify import guess_lesson, identify
from regression_lab.intake.lms import Claim, claims_by_lms, timestamps
from regression_lab.intake.reading import UnreadableError, parse, read_bytes
from regression_lab.sheets import Person

# Loose in a folder of hand-ins, these are the instructor's, not a student's attempt.
BYSTANDERS = {".csv", ".db", ".md", ".tsv", ".xls", ".xlsx", ".yml"}


@dataclass(frozen=True)
class HandIn:
    person: Person
    lesson: str  # empty if unreadable and unknown
    label: str
    path: Path
    digest: str = ""
    fault: str = ""
    time: str = ""
    late: bool = False
    notes: tuple[str, ...] = ()
    doubt: str = ""  # why this may not be the file that the student meant


@dataclass(frozen=True)
class Candidate:
    handin: HandIn
    claim: Claim
    work: frozenset[int] = field(default_factory=frozenset)  # hashes of cells that are not ours

    @property
    def poses_as_notebook(self) -> bool:
        return ".ipynb" in self.handin.label.lower()


def find_handins(batches: list[list[File]], masters: dict[str, Master]) -> list[HandIn]:
    """`batches` has the files under each path that the instructor gave."""
    candidates = [
        [_candidate(file, claim, masters) for file, claim in _claims(files, masters)]
        for files in batches
    ]
    by_person: defaultdict[str, list[Candidate]] = defaultdict(list)
    for candidate in _namesakes_apart(candidates, batches):
        by_person[candidate.handin.person.student].append(candidate)
    lessons = {c.handin.lesson for batch in candidates for c in batch} - {""}
    only_lesson = lessons.pop() if len(lessons) == 1 else ""
    return [handin for mine in by_person.values() for handin in _choose(mine, only_lesson)]


def handins_of_one(files: list[File], masters: dict[str, Master]) -> list[HandIn]:
    """The file that counts, where all are one student's and there is one lesson."""
    claim = Claim(Person("student"))
    (lesson,) = masters
    return list(_choose([_candidate(file, claim, masters) for file in files], lesson))


def _claims(files: list[File], masters: dict[str, Master]) -> Iterator[tuple[File, Claim]]:
    by_lms, stamps = claims_by_lms(files), timestamps(files)
    plain = [file for file in files if file not in by_lms]
    depth = _wrapper_depth(plain, masters)
    for file in files:
        stamp = stamps.get(file.parts[:-1], "")
        if file.parts[-1] == "timestamp.txt":
            continue
        if file in by_lms:
            yield from ((file, replace(c, time=c.time or stamp)) for c in by_lms[file])
        elif not _is_bystander(file, depth):
            name = file.parts[min(depth, len(file.parts) - 1)]
            if len(file.parts) <= depth + 1 or name.lower().endswith(".zip"):
                name = PurePath(name).stem.removesuffix(".ipynb")
            yield file, Claim(Person(name, name), task=file.label, time=stamp)


def _is_bystander(file: File, depth: int) -> bool:
    name = PurePath(file.parts[-1].lower())
    is_loose = len(file.parts) <= depth + 1 and file.path != file.root
    return is_loose and (name.suffix in BYSTANDERS or name.stem == "readme")


def _wrapper_depth(files: list[File], masters: dict[str, Master]) -> int:
    """How many folders wrap the whole class, as when a folder of hand-ins is zipped."""
    paths = [file.parts for file in files if ".ipynb" in file.parts[-1].lower()]
    depth = 0
    while len({parts[depth] for parts in paths}) == 1 and min(map(len, paths)) > depth + 1:
        depth += 1
    if not depth or files[0].root.name == "submitted":  # There, subfolders are assignments.
        return 0
    is_zipped = files[0].root.is_file() or paths[0][0].lower().endswith(".zip")
    students = {
        parts[depth]
        for parts in paths
        if (is_zipped or len(parts) > depth + 1)
        and not any(master.files.module_name in parts[depth] for master in masters.values())
    }
    return depth if len(students) > 1 else 0


def _candidate(file: File, claim: Claim, masters: dict[str, Master]) -> Candidate:
    handin = HandIn(claim.person, "", file.label, file.path, time=claim.time, late=claim.late)
    content = b""
    try:
        if file.fault or claim.is_receipt:
            raise UnreadableError(file.fault or "the attempt has no file")
        content = read_bytes(file.path)
        handed = parse(content)
        lesson = identify(handed, masters.values())
    except UnreadableError as cause:
        lesson = guess_lesson(file.label, content, masters.values())
        return Candidate(replace(handin, lesson=lesson, fault=str(cause)), claim)
    ours = {squeezed(cell.source) for cell in masters[lesson].cells}
    own = (squeezed(cell.source) for cell in handed.cells if not markers.is_setup(cell.source))
    work = frozenset(hash(text) for text in own if text not in ours and markers.written_text(text))
    digest = hashlib.sha256(content).hexdigest()
    return Candidate(replace(handin, lesson=lesson, digest=digest), claim, work)


def _namesakes_apart(
    candidates: list[list[Candidate]], batches: list[list[File]]
) -> Iterator[Candidate]:
    """One plain name with different work for one lesson under two paths is two students."""
    versions: defaultdict[tuple[str, str], dict[int, set[str]]] = defaultdict(dict)
    for at, batch in enumerate(candidates):
        for handin in (c.handin for c in batch if not c.handin.person.lms_id and not c.claim.time):
            versions[handin.person.student, handin.lesson].setdefault(at, set()).add(handin.digest)
    shared = {
        student
        for (student, _), by_path in versions.items()
        if len({frozenset(digests) for digests in by_path.values()}) > 1
    }
    for batch, files in zip(candidates, batches, strict=True):
        for candidate in batch:
            person = candidate.handin.person
            if person.student in shared:
                root = files[0].root
                place = root.parent if files[0].path == root else root
                person = replace(person, student=f"{person.student} ({place.as_posix()})")
            yield replace(candidate, handin=replace(candidate.handin, person=person))


def _choose(mine: list[Candidate], only_lesson: str) -> Iterator[HandIn]:
    latest: dict[str, str] = {}
    for claim in (candidate.claim for candidate in mine):
        latest[claim.task] = max(latest.get(claim.task, ""), claim.time)
    current = [c for c in mine if c.claim.time == latest[c.claim.task]]
    attempts = len({c.claim.time for c in mine if c not in current})
    notes = (f"The latest attempt counts; {attempts} earlier passed over.",) if attempts else ()
    readable = [c for c in current if not c.handin.fault]
    tasks_with_work = {c.claim.task for c in readable}
    # Beside a notebook, a PDF or a data file is an extra. A broken notebook never is.
    broken = [
        c
        for c in current
        if c.handin.fault
        and (
            c.poses_as_notebook
            or not readable
            or (c.claim.person.lms_id and c.claim.task not in tasks_with_work)
        )
    ]
    by_lesson: defaultdict[str, list[Candidate]] = defaultdict(list)
    for candidate in (*readable, *broken):
        by_lesson[candidate.handin.lesson or only_lesson].append(candidate)
    for lesson, rivals in by_lesson.items():
        yield replace(_best(rivals, notes), lesson=lesson)


def _best(rivals: list[Candidate], notes: tuple[str, ...]) -> HandIn:
    def rank(c: Candidate) -> tuple[object, ...]:
        is_file = not c.claim.is_receipt
        order = (c.claim.time, c.claim.upload, len(c.work), c.poses_as_notebook, is_file)
        return not c.handin.fault, bool(c.work), *order

    best, *others = sorted(rivals, key=rank, reverse=True)
    doubts = []
    for other in others if not best.handin.fault else ():
        notes += (f"{other.handin.label} was passed over.",)
        is_older = (other.claim.time, other.claim.upload) < (best.claim.time, best.claim.upload)
        has_other_work = other.handin.lesson if other.handin.fault else other.work - best.work
        if has_other_work and not is_older:
            doubts.append(other.handin.label)
    doubt = f"Graded {best.handin.label}, but {', '.join(doubts[:3])} may be the one meant."
    return replace(best.handin, notes=notes[:6], doubt=doubt if doubts else "")
