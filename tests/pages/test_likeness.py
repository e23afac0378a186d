"""The answers here are model-written, to notebook 1's question on the column of ones."""

import random
from dataclasses import replace

import pytest

import tiny
from autograder.author.made_up import model_answers
from autograder.course import Course
from autograder.pages.likeness import Question, find_alike
from autograder.pages.markup import safe_html
from autograder.store.folders import WORK

HONEST = """
The column of ones lets the model have an intercept. Without it the prediction for day 4 would be 0, because both of its features are 0. Other weights could not repair that since anything times zero is zero.
H has a column of ones so that theta_0 gets added to every prediction. If we dropped the column and its weight, the model would predict 0 MWh for day 4. No other weights could repair that, because all the features of that day are zero.
It is there for the intercept. Day 4 has temperature 0 and is not a business day, so the model would predict 0 for day 4. Changing the other weights does nothing because they are multiplied by zero.
Because the bias term needs something to multiply, we put a 1 in each row. Dropping it forces the line through the origin, so day 4 comes out as zero demand, which is absurd. You can't fix this with the remaining weights.
The ones are multiplied by the intercept, so that we can write the predictions as a single matrix product. Without the column, day 4 would be predicted as 0 MWh. The other weights cannot fix this, as they are multiplied by 0.
We need a column of ones to include the constant term in the matrix multiplication. If we dropped it, the model would predict 0 for day 4 since its features are both zero. Other weights could not repair that because zero times any weight is still zero.
A baseline demand exists even when every feature is zero, and the first column carries it. Take it away and the fourth row is all zeros, so its dot product with any vector vanishes. So no, nothing can repair it.
The column of ones is for the intercept theta_0. Without it the model would predict 0 for day 4, and other weights could not repair that, because the features are 0.
I think the ones keep the shapes matching, since theta has three entries and there are only two features. Without them the prediction would be too low by about 14,000. Maybe larger weights could make up for it on the other days.
Each row starts with 1, so each prediction starts with the same offset. With no offset the plane has to go through the origin. Day 4 sits exactly at the origin, so we would get 0 instead of 13,955 whatever the weights are.
The column of ones allows the intercept to be treated like any other weight. If it were dropped, the model would predict 0 MWh on day 4 because the temperature is 0 and it is not a business day. No choice of weights can change this.
So that the model has a y-intercept. It would predict zero for day 4 as both features are zero on that day, and no, other weights can't help since they all get multiplied by zero.
Multiplying 1 by the first weight adds the intercept to every row. Without the column of ones the model is forced through the origin and the prediction for day 4 would be 0. This cannot be repaired by other weights.
To get an intercept in the model. If we drop the column the prediction for day 4 is 0 MWh, which is far from the real value. The other weights cannot repair that because both features are zero for day 4.
It acts as a fake feature that is always on. Remove it and a day off at freezing point has nothing left to contribute, giving no demand at all. Scaling nothing by a bigger number still gives nothing.
Why does H have a column of ones? For the intercept. Suppose that we dropped the column and its weight. What would the model then predict for day 4? Zero. Could other weights repair that? No, they multiply zeros.
Why does H have a column of ones? To add a constant. Suppose that we dropped the column and its weight. What would the model then predict for day 4? It would give 0. Could other weights repair that? They could not.
The column of ones gives the model an intercept, which is the prediction when all features are zero. On day 4 all features are zero, so without it the prediction would be 0. Other weights cannot repair that because any weight times zero is zero.
Without ones there is no constant, only slopes. For day 4 the inputs are 0 and 0 so output is 0 MWh, real is much more. Weights not help here, it is always 0 for this day.
H has a column of ones because the intercept has to be added to each prediction, and this way H times theta does it in one step. Without it the model would predict 0 MWh for day 4. Other weights would not help because they are multiplied by zero.
""".strip().splitlines()  # noqa: E501


@pytest.fixture(scope="module")
def exercise():
    return Course.open(tiny.ROOT).assignment("01-features").exercises["why_ones"]


def sorted_out(exercise, answers):
    question = Question(exercise)
    for student, answer in enumerate(answers):
        question.add(str(student), safe_html(answer))
    return question.groups, question.copied_sample


def reworded(text, every):
    words = text.split()
    return " ".join("thus" if n % every == 4 else word for n, word in enumerate(words))


def test_honest_answers_are_not_listed(exercise):
    assert sorted_out(exercise, HONEST) == ([], [])


def test_copies_with_a_few_words_changed_or_added(exercise):
    sample = exercise.solution.partition("(model-written).**")[2].partition("###")[0]
    copies = [reworded(HONEST[3], 10), f"{HONEST[3].upper()} {HONEST[8][::-1]}"]
    from_sample = [sample, reworded(sample, 10), f"{HONEST[14]} {sample}"]
    found = sorted_out(exercise, [*HONEST, *copies, *from_sample])
    assert found == ([["3", "20", "21"]], ["22", "23", "24"])


def test_short_answers_and_formulas_are_no_evidence(exercise):
    derivation = " + ".join(f"x_{n} y" for n in range(30))
    for answer in ("", "It is there for the intercept, I think.", f"We have $${derivation}$$"):
        assert sorted_out(exercise, [answer, answer]) == ([], [])


def test_a_copy_is_found_in_a_crowd_that_shares_its_stock_phrases(exercise):
    rng, words = random.Random(0), " ".join(HONEST).split()
    crowd = [f"{HONEST[0][:50]} {' '.join(rng.choices(words, k=30))}" for _ in range(300)]
    groups, _ = sorted_out(replace(exercise, solution=""), [*crowd, reworded(crowd[250], 12)])
    assert groups == [["250", "300"]]


def test_identical_code_counts_only_if_much_of_it_is_the_students_own(lesson):
    def identical(*sources):
        cells = [{"cell_type": "code", "source": s, "metadata": {WORK: ""}} for s in sources]
        return [group.students for group in find_alike(lesson, [("a", cells), ("b", cells)])]

    assert identical() == identical(*model_answers(lesson).values()) == []
    assert identical("def predict(H, theta):\n    return np.dot(H, theta)") == []
    assert identical(*(f"step_{n} = my_helper(total, {n})" for n in range(12))) == [["a", "b"]]
