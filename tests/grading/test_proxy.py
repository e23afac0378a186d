"""What a test cell's calls send to the student's process."""

import pickle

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
