"""How a cell says what it is in its own text, since platforms drop metadata."""

import hashlib
import re
import zlib

SETUP_TITLE = "#@title Setup: run this cell first"
# In JupyterLab a double-click only shows the text: until a click in it, keys are commands.
UNWRITTEN = "*Double-click here. Then click this line again, delete it, and type your answer.*"
# Learners still hold notebooks with our earlier one, and nbgrader writes the last.
PLACEHOLDERS = (
    UNWRITTEN,
    "*Double-click here and replace this line with your answer.*",
    "YOUR ANSWER HERE",
)
RESUMING = (
    "**Stopping and coming back.** Save with Ctrl+S, or Cmd+S on a Mac. After a restart, or on "
    "another day, your answers are still here, but Python has forgotten them. Click the cell where "
    "you stopped, then choose **Run > Run All Above Selected Cell** (in Colab: **Runtime > Run "
    "before**; in Kaggle: **Run All**). If it stops at an error, correct that cell and do this "
    "again."
)
BEGIN_SOLUTION = "### BEGIN SOLUTION"
END_SOLUTION = "### END SOLUTION"
ID_NAME = "student_id"
ID_CELL = f"""\
# Replace the dots with your student id, in quotes. Check it before you begin:
# your questions are made from it, so if you change it later, your answers no longer fit.
{ID_NAME} = ..."""
UNPACKING = "_pack.write_bytes("
GUIDE = "**Marking guide.**"

# Hand-ins are searched outside the sandbox, so each pattern must take linear time.
ANSWER = re.compile(r"^[ \t]*+#[ \t]*+Your turn:[ \t]*+(\w+)", re.MULTILINE)
WRITTEN = re.compile(r"\*\*Your answer\*\* \(`(\w+)`\)")
CHECK = re.compile(r"""^[^#\n]*?\bcheck\(\s*+["'](\w++)["']""", re.MULTILINE)
DRAWS = re.compile(r'^_pack_draws = "([\w: ]*+)"', re.MULTILINE)
PACKED = re.compile(r'b64decode\("([A-Za-z0-9+/=]+)"\)')


def answer_heading(name: str) -> str:
    return f"# Your turn: {name}"


def written_heading(name: str) -> str:
    return f"**Your answer** (`{name}`)"


def check_source(name: str) -> str:
    # The import undoes a learner's own `check`, which would earn full marks under nbgrader.
    return f'from checks import check\ncheck("{name}", {name})'


def answer_id(name: str) -> str:
    """The nbgrader id of an answer cell. Its check cell, which has the points, is just `name`."""
    return f"{name}-answer"


def solution_in(source: str) -> str:
    region = source.partition(BEGIN_SOLUTION)[2].partition(END_SOLUTION)[0]
    return region.partition(GUIDE)[0].strip()


def cell_id(key: str, count: int = 1) -> str:
    """From content, so that editing one cell changes no other, and an unedited one can be told."""
    return hashlib.sha256(f"{count} {key}".encode()).hexdigest()[:12]


def draws_line(draws: dict[str, str]) -> str:
    """So that a hand-in tells whether its questions are still drawn as they were for it."""
    return '_pack_draws = "{}"'.format(" ".join(map(":".join, draws.items())))


def draws_in(setup: str) -> dict[str, str]:
    return dict(re.findall(r"\b(\w++):(\w++)", "".join(DRAWS.findall(setup)[:1])))


def is_setup(source: str) -> bool:
    return SETUP_TITLE in source[:500] or UNPACKING in source


def abridged(source: str) -> str:
    """A pack is half of a notebook's text, and its checksum tells its release just as well."""
    if UNPACKING not in source:
        return source
    lines = source.split("\n")
    for at, line in enumerate(lines):
        if line.startswith(UNPACKING) and len(parts := line.split('"', 2)) == 3:
            lines[at] = f'{parts[0]}"{zlib.crc32(parts[1].encode()):08x}"{parts[2]}'
    return "\n".join(lines)


def written_text(source: str) -> str:
    """What the learner wrote in a cell, without our heading or a placeholder."""
    text = WRITTEN.sub("", source)
    for placeholder in PLACEHOLDERS:
        text = text.replace(placeholder, "")
    return text.strip()
