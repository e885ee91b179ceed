"""From a hand-in to its scores."""
