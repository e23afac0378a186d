"""Keeping results: the gradebook, the records beside it, and the graded notebooks."""
