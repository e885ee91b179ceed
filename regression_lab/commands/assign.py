"""Write and build homework in which each student has their own numbers."""

import re
from argparse import Namespace

from regression_lab.build.homework import homework_sources
from regression_lab.build.notebooks import build
from regression_lab.build.scaffold import vacant_lesson
from regression_lab.files import write_if_changed


def run(options: Namespace) -> None:
    assignment = vacant_lesson(options.folder, options.name)
    topics = re.findall(r"[^\s,]+", " ".join(options.topics))
    text, checks = homework_sources(assignment, topics, options.questions, options.exam)
    write_if_changed(assignment.source, text)
    write_if_changed(assignment.module, checks)
    build(assignment.course, [assignment.name], check_only=False)
    print(f"Hand out {assignment.notebook}, and nothing else.")
    print(f"To see a sample with its answers, open {assignment.solution}.")
    print(f"To change it, edit {assignment.source} or {assignment.module}, and run:")
    print(f"  regression-lab build --course {options.folder}")
