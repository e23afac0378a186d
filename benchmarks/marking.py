"""Times `linreg-course mark` in Chromium: opening the page, and going on to the next answer.

python benchmarks/marking.py [SIZE]
"""

import argparse
import json
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from classroom import BIN, graded_class, new_course
from playwright.sync_api import sync_playwright

from autograder.course import Course
from autograder.files import digest
from autograder.marking.questions import written_exercises
from autograder.pages.markup import safe_html
from autograder.store.folders import WORK, graded_paths
from autograder.store.records import read_record, write_record

ASSIGNMENT = "01-features"
MARKED = 100  # answers, with two keys each
READING_SECONDS = 0.3  # far less than a person needs
SHOWN = "#answer[aria-busy=false]"
# From Enter going down until the frame after the one that draws the next answer.
STOPWATCH = """() => {
  window.waits = [];
  addEventListener("keydown", ({ key, timeStamp }) => {
    if (key !== "Enter") return;
    const before = hand;
    const look = () => requestAnimationFrame(() => {
      if (hand === before || !hand.shown) look();
      else setTimeout(() => waits.push(performance.now() - timeStamp));
    });
    look();
  }, true);
}"""


def made_up_answer(solution: str, rng: random.Random) -> str:
    """Sentences of the sample answer, shuffled and with words left out. Some give up."""
    if rng.random() < 0.1:
        return rng.choice(["No idea.", "I ran out of time."])
    sample = solution.rpartition(".**")[2].rpartition("###")[0]
    sentences = re.split(r"(?<=\.) ", sample.strip())
    words = " ".join(rng.sample(sentences, rng.randint(1, len(sentences)))).split()
    kept = " ".join(word for word in words if rng.random() > 0.1)
    return f"{kept} So $\\hat y = \\theta_0 + {rng.randint(2, 999)} x$."


def graded_course(folder: Path, size: int) -> Course:
    """A graded class, in whose graded notebooks everyone is given written answers of their own."""
    course, rng = new_course(folder), random.Random(0)
    lesson = course.assignment(ASSIGNMENT)
    graded_class(course, lesson, size, distinct=20)
    written = written_exercises(lesson)
    for student in course.submitters(ASSIGNMENT):
        [path] = graded_paths(course, lesson, student)
        notebook, record = json.loads(path.read_bytes()), read_record(course, ASSIGNMENT, student)
        for cell in notebook["cells"]:
            if exercise := written.get(cell["metadata"].get(WORK)):
                cell["source"] = safe_html(made_up_answer(exercise.solution, rng))
                record.answer_digests[exercise.name] = digest(cell["source"])
        path.write_text(json.dumps(notebook))
        record.graded_digest = digest(path.read_bytes())
        write_record(course, ASSIGNMENT, record)
    return course


def measure(folder: Path) -> str:
    command = [BIN / "linreg-course", "mark", ASSIGNMENT, "--no-browser"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 650})
        began = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(server.stdout.readline().split()[-1])
                page.locator(SHOWN).wait_for()
                opening, scrolled = time.perf_counter() - began, 0
                page.evaluate(STOPWATCH)
                for _ in range(MARKED):
                    page.locator(SHOWN).wait_for()
                    scrolled += page.evaluate("$('answer').scrollHeight > $('answer').clientHeight")
                    page.keyboard.press("f")
                    page.keyboard.press("Enter")
                    time.sleep(READING_SECONDS)
                page.get_by_text("All saved").wait_for()
                waits = page.evaluate("waits")
            finally:
                server.terminate()
                server.communicate()
    return (
        f"Opening, from the command to the first answer: {opening:.1f} s\n"
        f"Next answer: median {statistics.median(waits):.0f} ms, slowest {max(waits):.0f} ms\n"
        f"Answers that needed scrolling at 1366 by 650 pixels: {scrolled} of {MARKED}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", type=int, default=2_000, help="at least 150")
    with tempfile.TemporaryDirectory() as folder:
        print(measure(graded_course(Path(folder, "course"), parser.parse_args().size).root))


if __name__ == "__main__":
    main()
