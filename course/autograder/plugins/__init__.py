"""The classes through which nbgrader and its formgrader reach this package."""
