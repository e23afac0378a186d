"""Running student code in a confined process."""
