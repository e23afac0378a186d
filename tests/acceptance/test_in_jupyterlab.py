"""A student and then an instructor, in real JupyterLab."""

from playwright.sync_api import expect

from autograder.author.starter import init
from autograder.course import Course
from autograder.store.gradebook import reading
from browsing import open_page
from classwork import configure, hand_in_files, marks_of
from labserver import command, cut_off, jupyterlab, open_notebook
from scripted import scripted_notebook

ASSIGNMENT = "01-features"
expect.set_options(timeout=30_000)


def type_over(page, old, new):
    editor = page.locator(".cm-content", has_text=old).first
    editor.click()
    expect(editor).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(new)


def answer(page, source):
    """Type into the answer cell of `predict_line`, then run it and its check."""
    type_over(page, "def predict_line", f"def predict_line(x, intercept, slope):\n    {source}")
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")


def work_as_a_student(page):
    command(page, "notebook:run-all-cells")
    expect(page.get_by_text("0 of 15 checks pass")).to_be_visible()
    check = page.locator(".jp-CodeCell", has_text='lab.check("predict_line")')
    expect(check).to_contain_text("Not started")
    expect(page.locator("mjx-container").first).to_be_visible()
    expect(page.locator("mjx-merror")).to_have_count(0)

    answer(page, "return slope * x")
    expect(check.locator(".jp-OutputArea")).to_contain_text("intercept")
    hint = page.locator("details").first
    expect(hint.locator("p")).to_be_hidden()
    hint.locator("summary").click()
    expect(hint.locator("p")).to_be_visible()
    answer(page, "return slope * x + intercept")
    expect(check).to_contain_text("Passed")

    picture = page.locator("img.widget-image")
    before = picture.get_attribute("src")
    page.locator(".noUi-handle").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before)

    page.locator(".jp-RenderedMarkdown", has_text="YOUR ANSWER HERE").first.dblclick()
    type_over(page, "YOUR ANSWER HERE", "The ones carry the intercept.")
    command(page, "docmanager:save")
    page.get_by_role("toolbar").get_by_text("Validate", exact=True).click()
    expect(page.locator(".jp-Dialog")).to_contain_text("The following cell failed")
    expect(page.locator(".jp-Dialog")).not_to_contain_text("predict_line")
    page.locator(".jp-Dialog").get_by_role("button").last.click()


def come_back_the_next_day(page):
    asleep = page.get_by_text("This explorer is asleep").filter(visible=True)
    slider = page.locator(".noUi-handle").first
    expect(asleep).to_have_count(0)
    page.evaluate("() => window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(asleep).to_have_count(1)
    expect(slider).to_be_hidden()
    expect(page.locator("img.widget-image")).to_be_visible()

    open_notebook(page, page.url)
    page.get_by_text("model not found").wait_for(state="attached")
    expect(page.get_by_text("model not found")).to_be_hidden()
    expect(asleep).to_have_count(1)
    expect(page.get_by_alt_text("a square on each residual and their total")).to_be_visible()


def test_from_fetching_to_marking(tmp_path, cli, monkeypatch):
    folder, exchange = tmp_path / "course", tmp_path / "exchange"
    init(folder)
    exchange.mkdir()
    configure(
        tmp_path,  # the server's Jupyter folder: the assignment list reads no course's settings
        f"c.Exchange.root = {str(exchange)!r}",
        f"c.Exchange.cache = {str(tmp_path / 'cache')!r}",
    )
    monkeypatch.chdir(folder)
    cli("build", ASSIGNMENT)
    with open_page() as page, jupyterlab(page, folder, tmp_path) as address:
        page.goto(address("formgrader/manage_assignments"))
        row = page.locator("tr", has_text=ASSIGNMENT)
        row.locator("td.release a").click()
        expect(page.get_by_text("Successfully released")).to_be_visible()

        page.goto(address("lab"))
        page.locator(".jp-Launcher").wait_for()
        command(page, "nbgrader:open-assignment-list")
        page.get_by_role("button", name="Fetch", exact=True).click()
        expect(page.get_by_role("button", name="Submit")).to_be_visible()
        open_notebook(page, address(f"lab/tree/{ASSIGNMENT}/features.ipynb"))
        work_as_a_student(page)
        page.set_viewport_size({"width": 683, "height": 900})
        command(page, "application:toggle-left-area")
        width = "document.querySelector('.jp-Notebook').clientWidth"
        page.wait_for_function(f"500 < {width} && {width} < 683")
        assert cut_off(page) == []
        page.set_viewport_size({"width": 1280, "height": 900})
        come_back_the_next_day(page)
        command(page, "nbgrader:open-assignment-list")
        page.get_by_role("button", name="Submit").click()
        expect(page.locator("#submitted_assignments_list")).to_contain_text(ASSIGNMENT)

        page.goto(address("formgrader/manage_assignments"))
        row.locator("td.collect a").click()
        expect(page.get_by_text("Successfully collected")).to_be_visible()
        page.goto(address(f"formgrader/manage_submissions/{ASSIGNMENT}"))
        page.locator("td.autograde a").click()
        expect(page.get_by_text("Successfully autograded")).to_be_visible()

        with reading(Course.open(folder)) as gradebook:
            [(student, marks)] = gradebook.marks(ASSIGNMENT).items()
        assert (marks.score, marks.waiting) == (2, ["why_ones"])
        page.goto(address(f"formgrader/submissions/{marks.notebook_id}/"))
        expect(page.get_by_text("The ones carry the intercept.")).to_be_visible()
        expect(page.get_by_text("Rubric").first).to_be_visible()
        expect(page.locator("#test-predict_line")).to_have_attribute("placeholder", "2")
        for field, text in (("#why_ones", "5"), ("#why_ones-comment", "Nearly all there.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()

    assert "0 graded, 1 unchanged, 1 feedback" in cli("grade")
    feedback = (folder / "feedback" / student / ASSIGNMENT / "features.html").read_text()
    assert "<b>7</b> / 100" in feedback
    assert "Nearly all there." in feedback
    assert "Rubric" not in feedback


def test_no_script_of_a_student_runs_in_the_formgrader(course, lesson, cli, tmp_path):
    hand_in_files(course, "scripts", {"tiny.ipynb": scripted_notebook(lesson)})
    cli("grade")
    with open_page() as page, jupyterlab(page, course.root, tmp_path) as address:
        page.goto(address(f"formgrader/submissions/{marks_of(course, 'scripts').notebook_id}/"))
        expect(page.locator("#test-predict")).to_have_attribute("placeholder", "30")
        expect(page.get_by_text("a<b and c>d").first).to_be_visible()
        assert page.evaluate("window.ran") is None
        risky = "script, iframe, [onerror], [href^='javascript']"
        assert page.locator("#notebook").locator(risky).count() == 0
        assert not [address for address in page.refused if "pictures.invalid" in address]
