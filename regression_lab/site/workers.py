"""Run jobs on all cores. A worker imports this module first, so it loads no large library."""

from collections.abc import Callable, Sequence
from typing import Any

from joblib import Parallel, cpu_count, delayed

from regression_lab.startup import collect_seldom, skip_slow_imports


def in_parallel(jobs: Sequence[Callable[[], Any]]) -> list[Any]:
    # A worker takes a second or two to start, which a single lesson's two jobs would not repay.
    count = max(1, min(len(jobs) // 2, cpu_count()))
    workers = Parallel(n_jobs=count, batch_size=1, initializer=_start)
    return list(workers(delayed(job)() for job in jobs))


def _start() -> None:
    skip_slow_imports()
    collect_seldom()
