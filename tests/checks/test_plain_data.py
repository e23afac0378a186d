import json

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from linreg.checks.encoding import Opaque, decode, encode


def crossed(value):
    return decode(json.loads(json.dumps(encode(value))))


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
NESTED = st.recursive(
    SCALARS, lambda v: st.lists(v) | st.tuples(v, v) | st.dictionaries(SCALARS, v), max_leaves=8
)


@given(NESTED)
def test_containers_cross_unchanged(value):
    assert repr(crossed(value)) == repr(value)


@given(arrays.arrays(arrays.integer_dtypes() | arrays.floating_dtypes(), arrays.array_shapes()))
def test_arrays_cross_unchanged(array):
    np.testing.assert_array_equal(crossed(array.T), array.T, strict=True)


def test_frames_generators_and_plots_cross():
    frame = pd.DataFrame({"a": [1, 2], "b": [0.5, np.nan], "c": ["x", "y"]}, index=[7, 3])
    for table in (frame, frame[["a"]], frame[["b", "b"]]):
        pd.testing.assert_frame_equal(crossed(table), table)
    pd.testing.assert_series_equal(crossed(frame["a"]), frame["a"])
    assert crossed(np.random.default_rng(5)).random() == np.random.default_rng(5).random()
    axes = plt.Figure().subplots()
    axes.imshow([[1, 0]], vmin=-1, vmax=1)
    assert (crossed(axes).grid.tolist(), crossed(axes).colour_limits) == ([[1, 0]], (-1, 1))


def test_other_objects_cross_as_their_name():
    assert crossed(np.array([object()])) == [Opaque("object")]


@pytest.mark.parametrize(
    "data",
    [
        ["array", "O", [1], "AAAAAAAAAAA="],
        ["array", "<f8", [10**12, 0], ""],
        ["frame", ["list", 1, 2], ["list", "a"], "broadcast"],
        ["pickle", "gASVAA=="],
    ],
)
def test_anything_else_is_refused(data):
    with pytest.raises(ValueError):
        decode(data)


def test_text_columns_keep_their_gaps_and_their_type():
    frame = pd.DataFrame({"pool": ["Gd", None, None], "fence": [None, "Wd ", "nan"], "area": 9})
    frame["pool"] = frame["pool"].astype(object)
    for table in (frame, frame[1:], frame[:1], frame[:0]):  # a part may hold nothing but gaps
        pd.testing.assert_frame_equal(crossed(table), table)
