"""The instructor's own spreadsheets: rosters to read, and gradebooks to fill in."""

from regression_lab.sheets.export import export_grades
from regression_lab.sheets.matching import Person, Roster, RosterMatch
from regression_lab.sheets.rosters import read_roster

__all__ = ["Person", "Roster", "RosterMatch", "export_grades", "read_roster"]
