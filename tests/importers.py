"""What each LMS does with an upload, restated from its source or its makers' help pages."""

import csv
import io
import re
import zipfile


def cells(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def canvas_after(live, upload):
    """Every cell of an assignment's column is compared with the live one, an empty one too."""
    (header, *rows), (live_header, *live_rows) = cells(upload), cells(live)
    assert header[:2] == ["Student", "ID"] and "Section" in header[2:6]
    for row in (each for each in rows if each[1]):
        (target,) = (each for each in live_rows if each[1] == row[1])
        target += [""] * (len(live_header) - len(target))
        for heading, mark in list(zip(header, row, strict=True))[header.index("Section") + 1 :]:
            assert re.search(r"\(\d+\)$", heading), "An unknown title makes a new assignment."
            target[live_header.index(heading)] = mark
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([live_header, *live_rows])
    return text.getvalue()


def moodle_rows(upload):
    """With the form's default, commas. The first row has the headings, and all are as wide."""
    header, *rows = filter(None, cells(upload))
    return [dict(zip(header, row, strict=True)) for row in rows]


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def canvas_comments(path):
    """By user id and file id, which are the first two whole numbers between underscores."""
    found = {}
    for name, content in members(path).items():
        assert "/" not in name
        parts = [part for part in name.split("_") if part != "LATE"]
        user, file = [part for part in parts[:-1] if part.isdecimal()][:2]
        found[user, file] = content
    return found


def moodle_feedback(path):
    """By participant or group id. A folder whose name does not split so is skipped in silence."""
    found = {}
    for name, content in members(path).items():
        folder, _, file = name.partition("/")
        _, number, kind, plugin, rest = folder.split("_", 4)
        assert (kind, plugin, rest, file) == ("assignsubmission", "file", "", "feedback.html")
        found[int(number)] = content
    return found


def brightspace_grades(upload):
    header, *rows = cells(upload)
    *keys, item, end = header
    assert keys and set(keys) <= {"OrgDefinedId", "Username"}
    assert re.fullmatch(r".+ Points Grade( <.*>)?", item) and end == "End-of-Line Indicator"
    assert all(row[-1] == "#" and row[-2] for row in rows)
    return {row[0]: float(row[-2]) for row in rows}


def blackboard_grades(upload):
    """By username: the column's id, the mark, and any feedback."""
    assert all(line.startswith('"') for line in upload.removeprefix("\ufeff").splitlines())
    header, *rows = cells(upload)
    (column,) = (at for at, heading in enumerate(header) if re.search(r"\|\d+$", heading))
    found = {}
    for row in rows:
        named = dict(zip(header, row, strict=True))
        comment = named.get("Feedback to Learner", "")
        assert not comment or named["Feedback Format"] == "SMART_TEXT"
        found[named["Username"]] = (header[column].rpartition("|")[2], float(row[column]), comment)
    return found
