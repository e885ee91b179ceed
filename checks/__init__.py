"""What a notebook needs at run time. Importing it loads no library but numpy."""

from checks.charts import explore, use_chart_style
from checks.learner import check, hint, progress, solution, start

__all__ = ["check", "explore", "hint", "progress", "solution", "start", "use_chart_style"]
