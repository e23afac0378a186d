"""The classes through which nbgrader and its formgrader reach this package."""

from autograder.plugins.opening import check_running_command

# Every nbgrader command imports the exchange's classes as it starts, and offers no other hook
# before it opens the gradebook.
check_running_command()
