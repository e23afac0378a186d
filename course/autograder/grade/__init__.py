"""Grading a class, then one submission: find its notebook, repair it, run it and judge it."""
