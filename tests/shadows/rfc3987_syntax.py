"""Keeps jsonschema from spending a second on this parser in each program that a test starts."""

raise ImportError("no notebook schema uses it")
