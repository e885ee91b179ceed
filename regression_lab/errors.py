"""The one error that the command reports without a traceback."""


class LabError(Exception):
    """Something the user can put right. The message names the cause."""
