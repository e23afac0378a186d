"""Grading a plain nbgrader assignment, whose tests run among the student's own cells."""
