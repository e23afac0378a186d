"""Writing the course: releases, the bank of known answers, and the proof of the tests."""
