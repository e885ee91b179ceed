"""Lay one lesson out as a page, from its parts and the outputs of its executed solution."""

import base64
import html
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from markdown_it import MarkdownIt

from checks.question import Question
from regression_lab.build.notebooks import Notebooks
from regression_lab.build.source import Part
from regression_lab.errors import LabError
from regression_lab.site import exercises, myst, prose
from regression_lab.site.charts import TOP, Charts
from regression_lab.site.lite import notebook_address
from regression_lab.site.printed import printed
from regression_lab.site.workings import Workings

Output = dict[str, Any]

TITLE = re.compile(r"\A# +(.+)\n*")
DESCRIPTION = re.compile(r"\A\*(Chart:.+?)\*[ \t]*(?:\n|\Z)", re.DOTALL)
PROGRESS = re.compile(r"^progress\(\)[ \t]*$", re.MULTILINE)
TABLE = re.compile(r'<table [^>]*class="dataframe".*</table>', re.DOTALL)
# What a drawing call returns, such as <Legend at 0x7f0c> or (0.0, 11.0), tells a reader nothing.
ARTIST = re.compile(r"<.+>|Text\(|\A[\[(]+[-\d.]+, [-\d.]+\)")
# The cell that explains Shift+Enter, which a reader of the page cannot use.
NOTEBOOK_ADVICE = "**How this works.**"
READING_ADVICE = (
    "The code on this page has already run, and options and numbers are checked right here. "
    "To write code of your own, run the notebook."
)
# The dark theme swaps light and dark in a chart, which would make such words untrue.
SHADE = re.compile(r"\b(?:black|white|(?:dark|light|pale)(?:e?r|e?st)?)\b", re.IGNORECASE)
SLIDER_CHART = "A chart with sliders"
NEW_TOPIC = re.compile(rf"{prose.HEADING.pattern}|{prose.PREDICT.pattern}|^<details>", re.MULTILINE)


class Page:
    """`markdown` is the page; `assets` are the files that it links to, by path in the site.

    `samples` has its first slider chart, and its first number that needs no data.
    """

    def __init__(self, notebooks: Notebooks, workings: Workings, terms: Sequence[str] = ()) -> None:
        self.assignment, self.lesson = notebooks.assignment, notebooks.lesson
        self.path = f"lessons/{self.assignment.name}"
        self.samples: dict[str, list[str]] = {}
        self._workings, self._charts = workings, Charts()
        self._download = f"notebooks/{self.assignment.notebook.name}"
        self._notebook = TOP + notebook_address(self.assignment.notebook)
        self._parts = {at: part for at, part in enumerate(notebooks.parts) if part.role != "proof"}
        self._texts = {
            at: "" if part.text.startswith(NOTEBOOK_ADVICE) else prose.for_a_reader(part.text)
            for at, part in self._parts.items()
            if part.role == "text"
        }
        self._outputs: dict[int | None, list[Output]] = {}
        for cell in self.assignment.built["cells"]:
            part = cell["metadata"].get("regression_lab", {}).get("part")
            # An exercise has two cells, and the second is its check.
            self._outputs.setdefault(part, cell.get("outputs", []))
        opening = min(self._texts, default=0)
        heading = self._take(TITLE, opening)
        self.title = heading or myst.literal(self.assignment.name)
        self.summary = self._texts[opening].partition("\n\n")[0] if heading else ""
        # These take their descriptions and options out of the texts, so they come first.
        self._cells = {at: self._blocks(at) for at in self._parts if at not in self._texts}
        self.anchors = {term: prose.anchor_of(term) for term in terms if self._mark(term)}
        blocks = [f"# {self.title}", self._buttons(), *self._body()]
        self.markdown = "\n\n".join(blocks) + "\n"
        self.assets = {self._download: self.assignment.notebook.read_bytes(), **self._charts.files}

    def _take(self, pattern: re.Pattern[str], at: int) -> str:
        """Cut a title or a description off the start of a text, for use elsewhere."""
        if not (match := pattern.match(self._texts.get(at, ""))):
            return ""
        self._texts[at] = self._texts[at][match.end() :]
        return match[1]

    def _mark(self, term: str) -> bool:
        for at, text in self._texts.items():
            if (marked := prose.with_anchor(text, term)) != text:
                self._texts[at] = marked
                return True
        return False

    def _next(self, at: int) -> int:
        return next((later for later in self._parts if later > at), -1)

    def _previous(self, at: int) -> int:
        return next((earlier for earlier in reversed(self._parts) if earlier < at), -1)

    def _buttons(self) -> str:
        links = [
            f'<a class="primary" href="{self._notebook}">Run in your browser</a>',
            *(
                f'<a href="{html.escape(address)}">Open in {service}</a>'
                for service, address in self.assignment.links.items()
            ),
            f'<a href="{TOP}{quote(self._download)}" download>Download the notebook</a>',
        ]
        buttons = f'<div class="ways-to-run"><p>{" ".join(links)}</p><p>{READING_ADVICE}</p></div>'
        return myst.unsearched([myst.raw(buttons)])

    def _body(self) -> Iterator[str]:
        for at in self._parts:
            yield from self._cells.get(at, [])
            text = self._texts.get(at, "")
            before, question = prose.split_at(prose.PREDICT, text)
            if not question:
                yield text
                continue
            question, later = prose.split_at(prose.HEADING, question)
            if not later and (outcome := self._outcome(self._next(at))):
                fold = myst.folded("Make your prediction, then open this", outcome, "outcome")
            else:
                fold = myst.raw('<p class="how">Keep your prediction in mind as you go on.</p>')
            yield from (before + question, fold, later)

    def _outcome(self, at: int) -> list[str]:
        """Takes the cells that settle a prediction out of the page, with the words on them."""
        blocks: list[str] = []
        while (
            at in self._parts and not self._parts[at].name and not self._texts.get(at, "").strip()
        ):
            blocks += self._cells.pop(at, [])
            at = self._next(at)
        if blocks and at in self._texts:
            comment, rest = prose.split_at(NEW_TOPIC, self._texts[at])
            following = self._parts.get(self._next(at))
            if rest or not (following and following.name):  # Or else it sets the next task.
                blocks.append(comment)
                self._texts[at] = rest
        return blocks

    def _blocks(self, at: int) -> list[str]:
        part, above = self._parts[at], self._previous(at)
        if part.role == "given":
            return self._given(part, at)
        if part.role == "written":
            guide = self.lesson.written_answers[part.name].guide
            return [exercises.answer([part.solution, f"**Marking guide.** {guide}"])]
        exercise = self.lesson.exercises[part.name]
        hints = exercises.hints(exercise.hints)
        if isinstance(exercise, Question):
            text, words = prose.options_in(self._texts.get(above, ""), sorted(exercise.reasons))
            if above in self._texts:
                self._texts[above] = text
            answer = exercises.answer(exercises.reasons(exercise))
            return [exercises.options(exercise, words), hints, answer]
        way = exercises.needs_notebook(self._notebook)
        if ranges := self._workings.ranges.get(part.name):
            givens = self._workings.givens[part.name]
            way = exercises.number_box(exercise, ranges, givens, self._notebook)
            task = self.assignment.tasks[part.name].text
            if givens.by_hand and not givens.html and part.text == f"{part.name} = ...":
                self.samples.setdefault("number", [prose.for_a_reader(task), way])
        value = self._workings.values.get(part.name, "")
        worked = [
            myst.code(part.solution),
            *self._results(at, has_value=bool(value)),
            value and myst.raw(f'<div class="values">{value}</div>'),
            exercises.message(exercise.takeaway),
        ]
        # Beside a box for the number, a bare blank says nothing more.
        has_starter = part.text and not (ranges and part.text == f"{part.name} = ...")
        starter = myst.within('<div class="starter">', [myst.code(part.text)], "</div>")
        return [starter if has_starter else "", way, hints, exercises.answer(worked)]

    def _given(self, part: Part, at: int) -> list[str]:
        if not (source := PROGRESS.sub("", part.text).strip()):
            return []
        if not part.collapsed:
            return [myst.code(source), *self._results(at)]
        titled = re.match(r"#@title +(.+)\n", source)
        summary, source = (titled[1], source[titled.end() :]) if titled else ("Code", source)
        return [myst.folded(summary, [myst.code(source)], "helper"), *self._results(at)]

    def _results(self, at: int, has_value: bool = False) -> list[str]:
        outputs = self._outputs.get(at, [])
        charts = [output for output in outputs if "image/png" in output.get("data", {})]
        shown = [
            _result(output, bool(charts))
            for output in outputs
            if output not in charts and not (has_value and "execution_count" in output)
        ]
        return [*shown, self._figure(charts, at)] if charts else shown

    def _figure(self, charts: list[Output], at: int) -> str:
        part = self._parts[at]
        if description := self._take(DESCRIPTION, self._next(at)):
            caption = [description]
        elif part.role == "answer":
            # The takeaway is printed under the chart already.
            takeaway = self.lesson.exercises[part.name].takeaway
            description, caption = f"Chart: what this solution draws. {takeaway}", []
        else:
            raise LabError(
                f"{self.assignment.name}: the cell that starts {part.text.splitlines()[0]!r} "
                "draws a chart. Start a markdown cell after it with *Chart: what it shows.*"
            )
        alt = _plain(description)
        images, moving, waiting = "", "", list(self._workings.sliders.get(at, []))
        for data in (chart["data"] for chart in charts):
            has_sliders = waiting and "".join(data.get("text/plain", "")) == SLIDER_CHART
            moving = self._charts.moving(waiting.pop(0), alt) if has_sliders else ""
            png = base64.b64decode("".join(data["image/png"]))
            images += moving or self._charts.still(png, alt)
        around = [self._texts.get(each, "") for each in (self._previous(at), self._next(at))]
        paper = " on-paper" * bool(SHADE.search(" ".join([description, *around])))
        # A screen reader gets the description once, from the image.
        opening = f'<figure class="chart{paper}">{images}<figcaption aria-hidden="true">'
        figure = myst.within(opening, caption, "</figcaption></figure>")
        if moving:
            self.samples.setdefault("sliders", [figure])
        return figure


def _result(output: Output, beside_chart: bool) -> str:
    data = {kind: "".join(content) for kind, content in output.get("data", {}).items()}
    if table := TABLE.search(data.get("text/html", "")):
        return myst.raw(f'<div class="result">{table[0]}</div>')
    if "text/markdown" in data:
        return data["text/markdown"]
    text = "".join(output.get("text", data.get("text/plain", "")))
    if beside_chart and output["output_type"] == "execute_result" and ARTIST.search(text):
        return ""
    return myst.raw(printed(text))


def _plain(markdown: str) -> str:
    tokens = MarkdownIt().parseInline(" ".join(markdown.split()))[0].children or []
    return "".join(token.content for token in tokens)
