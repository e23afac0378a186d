"""Text for the terminal."""

MOST_NAMES = 5


def printable(text: str) -> str:
    """Students choose their file names, which must not be able to steer a terminal."""
    return "".join(c if c.isprintable() else "?" for c in text.replace("\n", " "))


def indented(first: str, lines: list[str]) -> str:
    return "\n  ".join(map(printable, (first, *lines)))


def some_of(students: list[str]) -> str:
    more = len(students) - MOST_NAMES
    return ", ".join(students[:MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
