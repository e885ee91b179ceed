"""Read who handed in a file, and when, from the names that each LMS gives its downloads."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

import yaml
from dateutil import parser

from regression_lab.errors import LabError
from regression_lab.intake.collect import File
from regression_lab.model.attempt import Attempt
from regression_lab.model.person import Identity

CANVAS_ENDING = (
    r"(?P<late>LATE_|late_)?(?:anon_(?P<anon>[A-Za-z0-9]+)|(?P<id>[1-9]\d*))"
    r"_(?:(?P<file>[1-9]\d{0,17})_(?P<title>.+)|link\.html|text\.html)"
)
CANVAS = re.compile(rf"(?:(?P<name>[^A-Z]+?)_)??{CANVAS_ENDING}")
# A group's name may end in a number, as "team_1" does.
CANVAS_NUMBERED = re.compile(rf"(?P<name>[^A-Z]+?_\d\d?)_(?=\d{{3,}}_\d{{3}}){CANVAS_ENDING}")
BLIND = re.compile(r"participant|teilnehmer\W?in|deelnemer|partecipante|participante", re.I)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_.*)?")
BLACKBOARD = re.compile(r"(?P<who>.+_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<rest>_.+|\.txt)")
BRIGHTSPACE = re.compile(
    r"(?P<first>\d+)-(?P<second>\d+) - (?P<name>.+?) - "
    r"(?P<day>\w+\.? \d+, \d{4}|\d+ \w+,? \d{4}) (?P<hour>\d\d?)[_:]?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AP]M))?(?: ?- .+)?"
)
GRADESCOPE = re.compile(r"submission_\d+")
NBGRADER_STEPS = ("source", "release", "autograded", "feedback")
LONGEST_NAME = 400  # An LMS writes none longer, and the patterns are slow on one that is.


class Claim(NamedTuple):
    """Whose a file is. The folder `place` holds its download, and `task` names the assignment."""

    file: File
    place: tuple[str, ...]
    task: str
    attempt: Attempt


Claims = Iterator[Claim | File]  # A bare file is the system's own, and so nobody's.


def claim(file: File, depth: int, owner: Identity, task: str = "", **details: Any) -> Claim:
    """`depth` is where, among the file's folders, the owner is named."""
    attempt = Attempt(owner, file.label, file.digest, file.fault, saved=file.saved, **details)
    return Claim(file, file.parts[:depth], task, attempt)


def claims_by_lms(files: list[File]) -> dict[File, list[Claim]]:
    found: dict[File, list[Claim]] = {}
    readers: list[Callable[[list[File]], Claims]]
    readers = [_gradescope, _moodle, _blackboard, _brightspace, _canvas, _nbgrader]
    for reader in readers:
        for each in reader([file for file in files if file not in found]):
            if isinstance(each, Claim):
                found.setdefault(each.file, []).append(each)
            else:
                found.setdefault(each, [])
    return found


def timestamps(files: list[File]) -> dict[tuple[str, ...], str]:
    """nbgrader's time of collection, by folder."""
    stamps = (file for file in files if file.parts[-1] == "timestamp.txt" and not file.fault)
    return {file.parts[:-1]: _opening(file).strip()[:40] for file in stamps}


def _matches(pattern: re.Pattern[str], files: list[File]) -> list[tuple[File, int, re.Match[str]]]:
    """The outermost name decides, since a student chooses the ones inside it."""
    found = []
    for file in files:
        for depth, name in enumerate(file.parts):
            if len(name) <= LONGEST_NAME and (match := pattern.fullmatch(name)):
                found.append((file, depth, match))
                break
    return found


def _opening(file: File) -> str:
    with file.path.open(encoding="utf-8-sig", errors="replace") as text:
        return text.read(1000)


def _canvas(files: list[File]) -> Claims:
    by_place = defaultdict(list)
    for file, depth, match in _matches(CANVAS, files):
        if match["name"] or match["anon"]:
            by_place[file.parts[:depth]].append((file, depth, match))
    sizes = Counter(file.parts[:depth] for file in files for depth in range(len(file.parts)))
    matched = [match.string for found in by_place.values() for *_, match in found]
    places = Counter(name for found in by_place.values() for name in {m.string for *_, m in found})
    for place, found in by_place.items():
        # Students name their own files "hw_1_2_final" too, so one user in a folder proves little.
        is_class = len({(match["id"], match["anon"]) for *_, match in found}) > 1
        is_habit = places[found[0][2].string] > 1 and not "".join(place).lower().endswith(".zip")
        is_usual = 2 * len(matched) > len(files) and not is_habit
        if (is_class or is_usual) and 2 * len(found) > sizes[place]:
            yield from _canvas_download(found)


def _canvas_download(found: list[tuple[File, int, re.Match[str]]]) -> Claims:
    longer = {match.string: CANVAS_NUMBERED.fullmatch(match.string) for *_, match in found}
    # Where user ids are themselves that short, the number is no part of a name.
    if not any(len(m["id"] or "...") < 3 and not longer[m.string] for *_, m in found):
        numbered = [(file, depth, longer[match.string] or match) for file, depth, match in found]
    else:
        numbered = found
    # A student's own "hw_1_2_final" has this form too, but Canvas gives one upload one name.
    uploads = {(m["id"], m["anon"], m["file"]): m.string for *_, m in numbered}
    if len(uploads) < len({m.string for *_, m in numbered if m["file"]}):
        return
    if len(uploads) > 2 and len({(m["id"], m["anon"]) for *_, m in numbered}) == 1:
        return  # As in "lab_1_2001_ann": what looks like one user is the class's assignment.
    for file, depth, match in numbered:
        if anon := match["anon"]:
            owner = Identity("", "canvas-anonymous", anon)
        else:
            owner = Identity(match["name"], "canvas", match["id"])
        late = bool(match["late"]) or match["name"] == "late"
        title = re.sub(r"-\d+(?=\.\w+$)", "", match["title"] or "")
        yield claim(file, depth, owner, late=late, upload=int(match["file"] or 0), title=title)


def _moodle(files: list[File]) -> Claims:
    for file, depth, match in _matches(MOODLE, files):
        name = "" if BLIND.fullmatch(match["name"].replace("_", " ")) else match["name"]
        yield claim(file, depth, Identity(name, "moodle", match["id"]))


def _blackboard(files: list[File]) -> Claims:
    """Both halves of "Assignment_username" may hold underscores, so receipts settle the split."""
    found = _matches(BLACKBOARD, files)
    receipts = {m["who"]: _opening(file) for file, _, m in found if m["rest"] == ".txt"}
    whos = {match["who"] for *_, match in found}
    tasks = Counter(who.rpartition("_")[0] for who in whos)
    if len(whos) > 1 and set(tasks.values()) == {1}:
        shared = os.path.commonprefix(list(whos))  # noqa: RUF071 (names, not paths)
        tasks[shared.rpartition("_")[0]] += 1
    for file, depth, match in found:
        who = match["who"]
        named = re.match(r"\w+: (.*) \((\S+)\)\s*\n", receipts.get(who, ""))
        if named and who.endswith(f"_{named[2]}"):
            name, username = named[1], named[2]
        else:
            task = min((task for task in tasks if who.startswith(f"{task}_")), key=len)
            name = username = who.removeprefix(f"{task}_")
        owner = Identity(name, "blackboard", username)
        time = "{}-{}-{} {}:{}:{}".format(*match["time"].split("-"))
        sent = claim(file, depth, owner, who.removesuffix(username), submitted=time)
        if match["rest"] == ".txt":
            receipt = replace(sent.attempt, file="", fault="the attempt has no file")
            sent = sent._replace(attempt=receipt)
        yield sent


def _brightspace(files: list[File]) -> Claims:
    found = _matches(BRIGHTSPACE, files)
    # One number is the student's and one the assignment's, which several names share.
    user, task = sorted(("first", "second"), key=lambda number: _sharing(found, number))
    for file, depth, match in found:
        stamp = f"{match['day']} {match['hour']}:{match['minute']} {match['half'] or ''}"
        try:
            time = parser.parse(stamp, default=datetime.min)
        except ValueError as error:
            raise LabError(
                f"The date in {file.label} is not in English, so the latest attempt is unknown. "
                "Set Brightspace's language to English and download again."
            ) from error
        owner = Identity(match["name"], "brightspace", match[user])
        yield claim(file, depth, owner, match[task], submitted=f"{time:%Y-%m-%d %H:%M}")
    yield from (file for file in files if found and file.parts[-1] == "index.html")


def _sharing(found: list[tuple[File, int, re.Match[str]]], number: str) -> tuple[int, int]:
    values = {match[number] for *_, match in found}
    return len({(match[number], match["name"]) for *_, match in found}) - len(values), -len(values)


def _gradescope(files: list[File]) -> Claims:
    by_folder: defaultdict[tuple[str, ...], list[File]] = defaultdict(list)
    for file in files:
        for depth in range(1, len(file.parts) + 1):
            by_folder[file.parts[:depth]].append(file)
    for index in (file for file in files if file.parts[-1] == "submission_metadata.yml"):
        beside = (parts[-1] for parts in by_folder if parts[:-1] == index.parts[:-1])
        if any(map(GRADESCOPE.fullmatch, index.parts)) or not any(
            map(GRADESCOPE.fullmatch, beside)
        ):
            continue  # A student's file, which must not speak for anybody.
        yield index
        depth = len(index.parts) - 1
        for folder, time, submitter in _gradescope_submitters(index):
            number = submitter.get(":sid") or submitter.get(":email") or folder
            owner = Identity(str(submitter.get(":name", "")), "gradescope", str(number))
            for file in by_folder[(*index.parts[:-1], folder)]:
                zone = time[19:].lstrip(".0123456789 ")
                yield claim(file, depth, owner, submitted=time[:19], zone=zone)


def _gradescope_submitters(index: File) -> list[tuple[str, str, dict[str, Any]]]:
    try:
        # The base loader reads every value as text and acts on no tag.
        entries = yaml.load(index.path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return [
            (folder, str(entry.get(":created_at", ""))[:60], dict(submitter))
            for folder, entry in entries.items()
            for submitter in entry[":submitters"]
        ]
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise LabError(f"{index.label} is not Gradescope's list of submissions.") from error


def _nbgrader(files: list[File]) -> Claims:
    courses = set()
    for file in files:
        if "submitted" in file.parts[:-3]:
            at = file.parts.index("submitted")
            courses.add(file.parts[:at])
            yield claim(file, at, Identity(file.parts[at + 1]), task=file.parts[at + 2])
    for course in courses:
        for file in files:
            inside = file.parts[len(course) :] if file.parts[: len(course)] == course else None
            if inside and (inside[0] in NBGRADER_STEPS or inside[0].endswith((".db", ".py"))):
                yield file
