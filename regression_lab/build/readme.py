"""Keep a README's Colab and Kaggle links in step with the repository's address."""

import re

from regression_lab.model.course import Course

BLOCK = re.compile(r"(?<=<!-- online links -->\n).*?(?=<!-- end of online links -->)", re.DOTALL)


def with_links(readme: str, course: Course) -> str:
    lines = [
        f"- `{lesson.name}`: {lesson.markdown_links}\n"
        for lesson in course.lessons
        if lesson.links and lesson.load().is_public
    ]
    return BLOCK.sub(lambda _: "".join(lines), readme)
