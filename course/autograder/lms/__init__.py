"""Importing an LMS's downloads, and exporting marks and feedback for it."""
