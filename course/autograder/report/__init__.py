"""Telling people: feedback, status, exports and the class report."""
