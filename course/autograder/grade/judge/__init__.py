"""Running the test cells, outside the student's process."""
