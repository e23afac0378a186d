"""What instructors run. `docs/development.md` describes the layout."""
