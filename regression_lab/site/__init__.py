"""The course website: a page for each lesson, and JupyterLite to run its notebook."""
