"""What in an answer is so much the student's own that it is odd to find it in another's."""

import ast
import re

from checks.bench import bound_in, parsed
from regression_lab.files import digest_of
from regression_lab.model.assignment import Assignment
from regression_lab.model.run import FEWEST_OWN_WORDS, PASSAGE_WORDS, Traits
from regression_lab.notebook.names import WORD, names_in

FEWEST_TOKENS = 25
MOST_WORDS = 600
MOST_OWN_WORDS = 30
TOKEN = re.compile(r"\w+|\S")
IMPORT = re.compile(r"^[ \t]*+(?:from|import) .*", re.MULTILINE)


def of_prose(text: str) -> Traits | None:
    words = WORD.findall(text[: 20 * MOST_WORDS].casefold())[:MOST_WORDS]
    return Traits(" ".join(words)) if len(words) >= PASSAGE_WORDS else None


def of_code(source: str, solution: str, assignment: Assignment) -> Traits | None:
    """Its words are the names and comments that neither the lesson nor a library gave it."""
    source = source[: 20 * MOST_WORDS]
    code = IMPORT.sub("", source)
    unknown = set(WORD.findall(code)) - assignment.code_words - set(WORD.findall(solution))
    if len(unknown) < FEWEST_OWN_WORDS or len(TOKEN.findall(code)) < FEWEST_TOKENS:
        return None
    tree = parsed(source)
    attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    options = {node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword)}
    usual = (
        attributes | options | names_in(source).imports | assignment.prose_words - bound_in(tree)
    )
    own = sorted(unknown - usual)[:MOST_OWN_WORDS]
    is_telling = len(own) >= FEWEST_OWN_WORDS and tree.body
    return Traits(" ".join(own), digest_of(ast.dump(tree))) if is_telling else None
