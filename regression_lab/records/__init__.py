"""What a grading folder holds: results, the nbgrader course, tables and pages."""
