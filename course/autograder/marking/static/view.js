// Drawing the page. Only HTML that the server has sanitised is ever set as HTML.

const COMMENT_KEYS = "QWERTYUIO";
const key = (name) => (name ? element("kbd", {}, name) : "");
const hint = (text) => ($(question ? "hint" : "flag-hint").textContent = text);

/** The questions and the queue of flags, each with how far it has got. */
function tabs() {
  const found = outline.questions.map((each) => ({
    title: each.title,
    done: each.rows.filter(isMarked).length,
    total: each.rows.length,
    current: each.name === question?.name,
    open: () => openQuestion(each.name),
  }));
  const { flags } = outline;
  const done = flags.filter((each) => each.settled).length;
  const queue = { title: "Flagged", done, total: flags.length, current: !question, open: openFlags };
  return flags.length ? [...found, queue] : found;
}

const unfinishedTabs = () => tabs().filter((tab) => tab.done < tab.total);

function showTabs() {
  const buttons = tabs().map(({ title, done, total, current, open }) => {
    if (current) Object.assign($("progress"), { max: total || 1, value: done });
    const count = element("span", {}, `${done.toLocaleString("en")} / ${total.toLocaleString("en")}`);
    const className = done === total ? "finished" : "";
    return element("button", { onclick: open, ariaCurrent: current, className }, title, count);
  });
  $("tabs").replaceChildren(...buttons);
}

let drawn = ""; // what the question's fixed parts were last drawn from

function showQuestion() {
  showScreen("marking");
  showTabs();
  const { name, task, guidance, lines, points, comments } = question;
  const wanted = JSON.stringify([name, lines, comments]);
  if (drawn !== wanted) {
    drawn = wanted;
    $("task").innerHTML = task;
    $("guidance").innerHTML = guidance;
    $("out-of").textContent = `/ ${points}`;
    $("lines").replaceChildren(...lines.map(lineRow));
    $("lines").className = lines.length > 6 ? "many" : "";
    $("comments").replaceChildren(...comments.map(commentRow));
    const total = rounded(sum(lines.map((line) => line.points)));
    const cap = total > points ? " No mark goes above that." : "";
    const uneven = lines.length && total !== points;
    $("sum").textContent = uneven ? `The lines add up to ${total}; the question is worth ${points}.${cap}` : "";
  }
  showDraft();
}

function lineRow(line, place) {
  const criterion = element("div", { className: "prose", innerHTML: line.html });
  const onclick = (event) => tick(question.lines[place], event.shiftKey);
  const worth = element("input", { value: rounded(line.points), inputMode: "decimal", disabled: Boolean(share) });
  worth.title = worth.ariaLabel = "This line's points, for everyone who has it";
  worth.onfocus = () => worth.select();
  worth.onchange = () => {
    const points = typedPoints(worth.value, question.points) ?? NaN;
    if (!Number.isNaN(points)) return changeLine(question.lines[place], points);
    worth.value = rounded(line.points);
    hint(`A line is worth from 0 to ${question.points} points.`);
  };
  const button = element("button", { onclick }, key(place < 9 && place + 1), criterion);
  return element("div", { className: "line" }, button, element("span", { className: "earned" }), worth);
}

function commentRow(comment, place) {
  const use = { className: "use", title: comment, onclick: () => toggleComment(comment) };
  const forget = { title: "Take this off the list. Students who have it keep it." };
  forget.onclick = () => {
    keepComment(comment, false);
    showQuestion();
  };
  const label = [key(COMMENT_KEYS[place]), " ", comment];
  return element("div", {}, element("button", use, ...label), element("button", forget, "×"));
}

function showPlace(place, total) {
  const count = onScreen.students.length;
  $("place").textContent = `Answer ${(place + 1).toLocaleString("en")} of ${total.toLocaleString("en")}`;
  $("split").hidden = count === 1;
  $("split").replaceChildren(`${count} students wrote this. `, key("S"), " Mark separately");
}

const part = (title) => element("p", { className: "part" }, title);

function showWork(work, message = "Loading…") {
  const sheet = $("answer");
  sheet.scrollTop = 0;
  sheet.ariaBusy = !work;
  sheet.classList.remove("long");
  $("more").replaceChildren();
  if (!work) return sheet.replaceChildren(part(message));
  sheet.innerHTML = work.html;
  if (!work.found) {
    const rest = work.html ? "This is the student's other work." : "The student added no other cells.";
    sheet.prepend(part(`There is no answer in a cell of its own. ${rest}`));
  }
  if (work.code) {
    const whose = onScreen.students.length > 1 ? "The code of the first of these students" : "The student's code";
    sheet.append(part(whose), element("div", { innerHTML: work.code }));
  }
  const overflows = () => sheet.scrollHeight > sheet.clientHeight;
  sheet.classList.toggle("long", overflows());
  if (overflows()) $("more").append(key("↓"), work.code ? " Code" : " More");
}

function showDraft() {
  const { score, ticks, comment } = onScreen.draft;
  question.lines.forEach((line, place) => {
    const [button, earned] = $("lines").children[place].children;
    const given = ticks[line.id] ?? 0;
    button.ariaPressed = given > 0;
    earned.textContent = given > 0 && given < 1 ? `${rounded(given * line.points)} of` : "";
  });
  const used = commentLines(comment);
  question.comments.forEach((each, place) => {
    $("comments").children[place].firstChild.ariaPressed = used.includes(each);
  });
  $("full").ariaPressed = score === question.points;
  $("none").ariaPressed = score === 0;
  if (document.activeElement !== $("score") && !Number.isNaN(score)) $("score").value = score ?? "";
  if ($("comment").value !== comment) $("comment").value = comment;
  const marked = onScreen.seen.score !== null;
  const waiting = onScreen.unconfirmed === null ? "Unmarked" : `It had ${onScreen.unconfirmed}: Enter confirms that`;
  $("state").textContent = marked ? `Marked ${onScreen.seen.score} / ${question.points}` : waiting;
  $("state").classList.toggle("good", marked);
}

function showDone() {
  showScreen("done");
  showTabs();
  const [next] = unfinishedTabs();
  const finish = share
    ? "Press Enter to download your marks, and send that file to the instructor."
    : `Run \`linreg-course grade ${outline.assignment}\` to put the marks into the feedback.`;
  const finished = question ? `${question.title} is marked` : "The flags are settled";
  $("done-title").textContent = next ? finished : "Everything is marked";
  $("done-text").textContent = next ? `Press Enter for ${next.title}: ${next.total - next.done} to go.` : finish;
}
