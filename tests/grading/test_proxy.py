"""What a test cell's calls send to the student's process."""

import pickle

import numpy as np
import pandas as pd

from autograder.grade.run.proxy import Proxy


def test_a_table_is_sent_again_only_once_it_has_changed():
    sent, memory = [], {}

    def send(inputs):
        (table,), _, _ = pickle.loads(inputs)
        sent.append(table["x"].tolist())
        return {"result": len(sent)}

    def in_a_new_cell(table):
        return Proxy("f", send, memory).try_call([table], {}).result

    table = pd.DataFrame({"x": [1, 2], "street": ["Ash", None]})
    assert [*map(in_a_new_cell, (table, table, table.copy()))] == [1, 1, 1]
    table.loc[0, "x"] = 5
    assert in_a_new_cell(table) == 2
    assert sent == [[1, 2], [5, 2]]


def test_arguments_arrive_with_their_own_types():
    def send(inputs):
        return {"result": repr(pickle.loads(inputs)[:2])}

    table = pd.DataFrame({"grade": pd.Categorical(["b", "a"], ordered=True)})
    args, kwargs = [table.grade, table.index, np.float32(0.1)], {"rows": range(3)}
    assert Proxy("f", send, {}).try_call(args, kwargs).result == repr((args, kwargs))
