"""What a course keeps: the gradebook, the records, the deadlines and the submitted files."""
