"""The lesson tests' helper lets rewording pass and catches a changed number."""

import pytest
from prose import Place, numbers

TEXT = "## 14. Slopes\nIt falls from 1.00 to −0.67 on twelve days. So 1.00 is wrong at degree 3."
NUMBERS = ("1.00", "-0.67", 12, 3)


def test_rewording_passes():
    Place(TEXT).states(*NUMBERS)
    Place("At degree three, 12 days give $-0.67$, not 1.00: see notebook 11.").states(*NUMBERS)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("So 1.00", "So 1.01"),
        ("from 1.00", "from 21.00"),
        ("−0.67", "0.67"),
        ("0.67", "0.671"),
        ("twelve", "eleven"),
        ("degree 3", "degree 4"),
    ],
)
def test_a_changed_number_fails(old, new):
    with pytest.raises(AssertionError):
        Place(TEXT.replace(old, new)).states(*NUMBERS)


def test_a_number_listed_twice_must_occur_twice():
    Place("Degree 3 wins, so take 3.").states(3, 3)
    with pytest.raises(AssertionError):
        Place("Degree 3 wins, so take 4.").states(3, 3)


def test_what_counts_as_a_number():
    found = numbers(r"L2 is $18{,}000 - 0.5$, or 1,051, for 22% of rows 10-20.")
    assert list(found) == ["18,000", "0.5", "1,051", "22", "10", "20"]
