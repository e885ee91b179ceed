"""Build the course website."""

from argparse import Namespace

from regression_lab.model.course import Course
from regression_lab.site.building import build_site


def run(options: Namespace) -> None:
    build_site(Course.find(options.course), options.out)
