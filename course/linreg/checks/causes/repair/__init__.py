"""Confirming a cause by running the student's code again, slightly changed.

This takes tens of milliseconds and needs the expected results, so only a visible check does it.
"""
