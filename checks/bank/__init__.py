"""The question bank, which serves both the practice notebook and `regression-lab assign`."""
