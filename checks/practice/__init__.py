"""The practice notebook: drawn questions, closing sets, timed mocks and readiness."""
