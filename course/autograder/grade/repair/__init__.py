"""Rebuilding a submission from the source notebook and the student's own cells."""
