"""Writing a course: laying it out, building its releases and proving its tests."""
