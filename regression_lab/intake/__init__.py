"""From a pile of files to one hand-in for each student and lesson."""
