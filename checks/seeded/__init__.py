"""Questions that are functions of a seed, and homework made of them."""

from checks.seeded.draw import Draw
from checks.seeded.fitting import fit
from checks.seeded.homework import Homework, ask

__all__ = ["Draw", "Homework", "ask", "fit"]
