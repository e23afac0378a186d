"""Hides an optional package of jsonschema's, which costs each Jupyter command over a second."""

raise ImportError("hidden from the commands that the tests run")
