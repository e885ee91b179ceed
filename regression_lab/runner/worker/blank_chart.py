"""Make an empty chart before the fork, since that is most of the work in a student's first one."""

import functools
from typing import Any


def keep_blank_chart() -> None:
    """It goes to the first plain `plt.subplots()` that would have made the very same chart."""
    import matplotlib.pyplot as plt
    from matplotlib._pylab_helpers import Gcf

    make, style = plt.subplots, dict(dict.items(plt.rcParams))
    spare = [make()]
    Gcf.figs.clear()

    @functools.wraps(make)
    def subplots(*arguments: Any, **options: Any) -> Any:
        is_plain = not (arguments or options or Gcf.figs)
        if not (spare and is_plain and dict.__eq__(style, plt.rcParams)):
            return make(*arguments, **options)
        plt.figure(spare[0][0])
        return spare.pop()

    plt.subplots = subplots
