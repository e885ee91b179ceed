"""The regression-lab command: open, build, grade, export, new and site."""
