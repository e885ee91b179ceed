"""A student's Markdown as HTML that is safe to show: formulas, tables and pasted pictures."""

import html
import re
import secrets
from functools import cache
from typing import Any

import nh3
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
MOST_FORMULA_CHARACTERS = 2000
MOST_PARSED_CHARACTERS = 20_000  # Past this, Markdown's worst cases take seconds.
TEXT_TAGS = """
    a b blockquote br code del div em h1 h2 h3 h4 h5 h6 hr i img li ol p pre s span strong sub sup
    table tbody td th thead tr u ul
"""
MATH_TAGS = """
    math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup
    msup mtable mtd mtext mtr munder munderover
"""
MATH_ATTRIBUTES = {"accent", "columnalign", "display", "mathvariant", "stretchy"}
# Jupyter draws these when they are typed as HTML. Any other "<" is shown as it was typed.
TYPED_TAG = re.compile(
    rf"""</?(?:{"|".join(TEXT_TAGS.split())})(?:\s+[\w-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>]+))*\s*/?>|<""",
    re.IGNORECASE,
)


def render(text: str) -> str:
    # Pictures are long, and no part of the Markdown, so they wait outside under a random name.
    stand_in, pictures = f"https://{secrets.token_hex(8)}/", []

    def take_out(picture: re.Match[str]) -> str:
        pictures.append(picture[0])
        return f"{stand_in}{len(pictures) - 1}"

    text = PICTURE.sub(take_out, text)
    parsed, rest = text[:MOST_PARSED_CHARACTERS], text[MOST_PARSED_CHARACTERS:]
    page = _markdown().render(parsed, {"pictures": stand_in})
    page += f"<pre>{html.escape(rest)}</pre>" if rest else ""

    def vet(_tag: str, name: str, value: str) -> str | None:
        return value if name != "src" or value.startswith(stand_in) else None

    page = nh3.clean(
        page,
        tags={*TEXT_TAGS.split(), *MATH_TAGS.split()},
        attributes={
            **dict.fromkeys(MATH_TAGS.split(), MATH_ATTRIBUTES),
            **{"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}},
            **{cell: {"colspan", "rowspan"} for cell in ("td", "th")},
        },
        attribute_filter=vet,
        url_schemes={"http", "https"},
    )
    return re.sub(rf'src="{stand_in}(\d+)"', lambda at: f'src="{pictures[int(at[1])]}"', page)


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.disable("html_block")  # So that formulas are drawn inside typed HTML too.
    # As in Jupyter, but "$5 or $6" stays money.
    markdown.use(
        dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True, renderer=_math
    )
    markdown.use(amsmath_plugin, renderer=lambda formula: _math(formula, {"display_mode": True}))
    markdown.add_render_rule("html_inline", _typed_html)
    markdown.add_render_rule("image", _image)
    return markdown


def _math(formula: str, options: dict[str, Any]) -> str:
    from latex2mathml.converter import convert  # slow to load, and most classes write no formula

    try:
        if len(formula) < MOST_FORMULA_CHARACTERS:
            return convert(formula, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter has an error of its own for each way to mistype a formula.
        pass
    return f"<code>{html.escape(formula)}</code>"


def _typed_html(_renderer: Any, tokens: Any, at: int, _options: Any, facts: Any) -> str:
    def vet(tag: re.Match[str]) -> str:
        is_foreign_picture = tag[0][1:4].lower() == "img" and facts["pictures"] not in tag[0]
        return html.escape(tag[0]) if tag[0] == "<" or is_foreign_picture else tag[0]

    return TYPED_TAG.sub(vet, tokens[at].content)


def _image(renderer: Any, tokens: Any, at: int, options: Any, facts: Any) -> str:
    address = tokens[at].attrs["src"]
    if address.startswith(facts["pictures"]):
        return str(renderer.image(tokens, at, options, facts))
    return f"<em>[A picture that is not in the file: {html.escape(address[:200])}]</em>"
