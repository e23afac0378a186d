"""Marking by hand: one page, which is either served or handed out as a file."""
