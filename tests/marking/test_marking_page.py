"""The marking page in Chromium, served and shared, by keyboard alone."""

from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from marked_class import ANSWERS, QUESTION, served
from playwright.sync_api import expect

from browsing import open_page
from classwork import mark_by_hand, marks_of


@pytest.fixture
def page():
    with open_page(viewport={"width": 1366, "height": 650}) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert (errors, page.refused, page.evaluate("window.ran")) == ([], [], None)


def press(page, *keys):
    for key in keys:
        page.locator("main:visible:not(:has([aria-busy=true]))").wait_for()
        page.keyboard.press(key)


def go_to(page, text):
    for _ in range(6):
        page.locator("#answer[aria-busy=false]").wait_for()
        if text in page.inner_text("#answer"):
            return
        press(page, "ArrowRight")
    pytest.fail(f"No answer has {text!r}.")


def stored(page, desk):
    expect(page.locator("#saved")).to_have_text("All saved")
    return [marks_of(desk.course, student).cells[QUESTION].manual for student in ANSWERS]


def opened(page, address):
    with page.expect_response(lambda response: response.url.endswith("/order")):
        page.goto(address)


def test_marking_a_class(page, desk):
    with served(desk) as address:
        opened(page, address)
        go_to(page, "carry the intercept")
        expect(page.locator("#split")).to_contain_text("2 students wrote this")
        expect(page.locator("#answer")).to_contain_text("def predict")
        press(page, "Enter")
        expect(page.locator("#hint")).to_contain_text("Give a mark first")
        press(page, "1", "Shift+Digit3", "c")
        page.keyboard.type("Say why.")
        press(page, "Enter")
        assert stored(page, desk) == [11, 11, None, None]

        go_to(page, "Signed, [name]")
        expect(page.locator("#answer math")).to_be_visible()
        assert "student-" not in page.inner_text("body")
        press(page, "f", "q", "Enter")
        assert stored(page, desk) == [11, 11, 20, None]
        assert marks_of(desk.course, "student-c").comments == {QUESTION: "Say why."}
        press(page, "z")
        assert stored(page, desk) == [11, 11, None, None]
        assert marks_of(desk.course, "student-c").waiting == [QUESTION]
        press(page, "m", "9", "9", "Enter")
        expect(page.locator("#hint")).to_contain_text("from 0 to 20")
        press(page, "m", "2", ",", "5", "Enter", "p", "7", "Enter")
        assert stored(page, desk) == [8, 8, 2.5, None]

        go_to(page, "carry the intercept")
        press(page, "s", "0", "Enter")
        assert sorted(stored(page, desk)[:2]) == [0, 8]

        go_to(page, "No idea")
        mark_by_hand(desk.course, "student-d", QUESTION, 3)
        press(page, "0", "Enter")
        expect(page.locator("#notices")).to_contain_text("someone else has meanwhile given it 3")
        assert stored(page, desk)[3] == 3
        page.get_by_role("button", name="Look at it").click()
        press(page, "Enter")
        assert stored(page, desk)[3] == 0

        page.reload()  # Marking resumes with the one answer that is left.
        expect(page.locator("#answer")).to_contain_text("a<b and c>d")
        page.evaluate("$('answer').innerHTML = '<img src=x onerror=window.ran=1>'")
        page.route("**/give", lambda route: route.abort(), times=1)
        press(page, "f", "Enter")
        expect(page.locator("#notices")).to_contain_text("Not saved")
        press(page, "Enter")
        expect(page.locator("#saved")).to_have_text("All saved")
        assert marks_of(desk.course, "scripts").cells[QUESTION].manual == 20

        press(page, "Enter")
        for _ in range(2):
            page.locator("#exercises input").first.wait_for()
            if "broken" in page.inner_text("#flag-place"):
                expect(page.locator("#cause")).to_contain_text("cut short")
                expect(page.locator("#flag-work")).to_contain_text("<b>kept</b>\ntoo")
                press(page, "m", *"33.33", "Enter")
            else:
                expect(page.locator("#cause")).to_contain_text("a doubt")
                press(page, "m", "5", "Enter")
        expect(page.locator("#done")).to_contain_text("Everything is marked")
        expect(page.locator("#saved")).to_have_text("All saved")
        flags = [marks_of(desk.course, student) for student in ("broken", "doubted")]
        assert [marks.score for marks in flags] == pytest.approx([33.33, 5])
        assert not any(marks.flagged or marks.waiting for marks in flags)
        press(page, "z")
        expect(page.locator("#flag-state")).to_have_text("Open")
        expect(page.locator("#saved")).to_have_text("All saved")
        assert sum(marks_of(desk.course, s).flagged for s in ("broken", "doubted")) == 1

        url = urlsplit(address)
        for path, headers, status in [
            (url.path, {}, 200),
            ("/", {}, 403),
            ("/wrong/", {}, 403),
            (url.path, {"Host": "elsewhere.invalid"}, 403),
            (url.path, {"Origin": "http://elsewhere.invalid"}, 403),
        ]:
            connection = HTTPConnection(url.netloc)
            connection.request("POST", path + "outline", "{}", headers)
            assert connection.getresponse().status == status
            connection.close()


def test_an_assistant_marks_a_copy_and_sends_it_back(page, desk, cli):
    cli("mark", "01", "--share", 1)
    page.goto(Path("reports/01-tiny-share-1-of-1.html").resolve().as_uri())
    press(page, "2", "Enter", "2", "Enter")
    page.reload()
    press(page, "2", "Enter", "2", "Enter")
    expect(page.locator("#done")).to_contain_text("Everything is marked")
    with page.expect_download() as download:
        press(page, "Enter")
    assert "5 marks taken in, 0 left out" in cli("mark", "01", "--merge", download.value.path())
    assert {marks_of(desk.course, student).cells[QUESTION].manual for student in ANSWERS} == {6}
