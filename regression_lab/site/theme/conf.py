"""Sphinx's settings for the course website."""

import html
from xml.etree.ElementTree import tostring

from docutils import nodes
from latex2mathml.converter import convert_to_element
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.logging import getLogger
from sphinx.writers.html5 import HTML5Translator

extensions = ["myst_parser", "sphinx.ext.githubpages", "sphinx_copybutton"]

# A lesson's Markdown should mean here what it means in Jupyter.
myst_enable_extensions = ["amsmath", "dollarmath", "strikethrough"]
myst_disable_syntax = ["myst_block_break", "myst_line_comment", "myst_role", "myst_target"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
smartquotes = False
suppress_warnings = ["misc.highlighting_failure", "myst.header", "myst.strikethrough"]

html_theme = "furo"
# In the dark, a chart keeps its hues. One whose shades the text names is only dimmed.
html_theme_options = {
    "dark_css_variables": {
        "chart-filter": "invert(0.92) hue-rotate(180deg)",
        "paper-filter": "brightness(0.75)",
    }
}
html_static_path = ["static"]
html_css_files = ["course.css"]
html_js_files = ["course.js", "exercises.js", "sliders.js", "search.js"]
html_favicon = "static/favicon.svg"
html_math_renderer = "mathml"
html_copy_source = html_show_copyright = html_use_index = False
pygments_style = "a11y-high-contrast-light"
pygments_dark_style = "a11y-high-contrast-dark"
copybutton_selector = "div.highlight pre"


def _mathml(node: nodes.Element, display: str) -> str:
    # latex2mathml knows this layout by its other name only, and would put a space in 1{,}000.
    latex = node.astext().replace("{aligned}", "{align*}").replace("{,}", r"\text{,}")
    try:
        formula = convert_to_element(latex, display=display)
    except Exception:
        getLogger(__name__).warning("This formula is not valid LaTeX: %s", latex, location=node)
        return ""
    # It escapes symbols but not the words in \text{}, so escaping is left to the serialiser.
    for element in formula.iter():
        element.text = html.unescape(element.text or "")
    return tostring(formula, encoding="unicode")


def _inline_formula(page: HTML5Translator, node: nodes.math) -> None:
    page.body.append(_mathml(node, "inline"))
    raise nodes.SkipNode


def _block_formula(page: HTML5Translator, node: nodes.math_block) -> None:
    page.body.append(f'<div class="formula">{_mathml(node, "block")}</div>')
    raise nodes.SkipNode


def _name_the_site(_app: Sphinx, config: Config) -> None:
    config.html_title = html.escape(config.project)


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_inline_formula, None), (_block_formula, None))
    app.connect("config-inited", _name_the_site)
