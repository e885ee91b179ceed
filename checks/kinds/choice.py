"""A letter from a list of options."""

from dataclasses import dataclass
from typing import Any

from checks.kinds.base import Kind, Problem, listed
from checks.plain import Observation


@dataclass
class Choice(Kind):
    letters: list[str]
    noun = 'one letter in quotes, such as `"a"`'

    def read(self, seen: Observation, like: Observation | None) -> str:
        if seen["is"] == "array" and [type(value) for value in seen["values"]] == [str]:
            seen = {"is": "text", "text": seen["values"][0]}
        self.expect(seen, "text")
        letter: str = seen["text"].strip(" \t\n().*").lower()
        if not letter:
            raise Problem("blank", "Put one letter between the quotes.")
        if letter not in self.letters:
            options = listed(self.letters, most=26)
            raise Problem("not an option", f"Answer with just one of the letters {options}.")
        return letter

    def compare(self, got: str, wanted: str) -> None:
        if got != wanted:
            raise Problem("wrong option", "Another option fits better.")

    def outline(self) -> dict[str, Any]:
        return {"letters": self.letters}
