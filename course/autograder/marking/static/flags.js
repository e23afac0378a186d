// The queue of flagged submissions.

let flag = null; // the one on show, as the server described it

const flagPlace = () => outline.flags.findIndex((each) => each.student === flag?.student);
const cellScore = (cell) => cell.manual ?? cell.auto;
const pointsOf = (cells) => sum(cells.map((cell) => cell.points));
const flagCells = () => flag.exercises.flatMap((exercise) => exercise.cells);

function openFlags() {
  if (saveDraft()) nextFlag();
}

function nextFlag() {
  const later = outline.flags.slice(flagPlace() + 1);
  const next = [...later, ...outline.flags].find((each) => !each.settled);
  if (next) return openFlag(next.student);
  [question, onScreen, flag] = [null, null, null];
  showDone();
}

function stepFlag(by) {
  const place = flag ? flagPlace() + by : Math.min(by, 0);
  if (outline.flags.length) openFlag(outline.flags.at(place % outline.flags.length).student);
}

function openFlag(student) {
  const taken = { student };
  [question, onScreen, flag] = [null, null, taken];
  showScreen("flag");
  showTabs();
  showFlagState();
  for (const id of ["flag-place", "cause", "advice", "exercises"]) $(id).replaceChildren();
  $("flag-work").replaceChildren(part("Loading…"));
  // After the saves that wait, since they may be about this student.
  enqueue(async () => {
    const found = await ask("flag", { student }).catch((error) => ({ error }));
    if (flag !== taken) return;
    if (found.error) return $("flag-work").replaceChildren(part(found.error.message));
    Object.assign(flag, found);
    showFlag();
  });
}

const isSettled = () => Boolean(outline.flags[flagPlace()]?.settled);

function showFlagState() {
  $("flag-state").textContent = isSettled() ? "Settled" : "Open";
  $("flag-state").classList.toggle("good", isSettled());
}

function showFlag() {
  $("flag-place").textContent = `Flag ${flagPlace() + 1} of ${outline.flags.length}: ${flag.who}`;
  $("cause").textContent = [`Cause: ${flag.cause}.`, ...flag.notes].join("\n");
  $("flag-work").innerHTML = flag.html;
  for (const { name, text } of flag.files) $("flag-work").append(part(name), element("pre", {}, text));
  if (!$("flag-work").hasChildNodes()) $("flag-work").append(part("The folder holds no files."));
  $("flag-work").scrollTop = 0;
  $("advice").textContent = flag.unscored
    ? `There are no scores. Give one total, or mark every exercise, or repair what is in ${flag.folder} and grade again.`
    : "These scores are provisional. Settle to confirm them, or change some first.";
  $("exercises").replaceChildren(...flag.exercises.map(exerciseRow));
  $("total").readOnly = !flag.unscored;
  $("total-of").textContent = `/ ${rounded(pointsOf(flagCells()))}`;
  showTotal();
}

function exerciseRow(exercise) {
  const scores = exercise.cells.map(cellScore);
  const defaultValue = scores.includes(null) ? "" : rounded(sum(scores));
  exercise.input = element("input", { defaultValue, inputMode: "decimal", oninput: showTotal });
  exercise.input.onfocus = () => exercise.input.select();
  const texts = [exercise.title, `/ ${rounded(pointsOf(exercise.cells))}`];
  const [title, outOf] = texts.map((text) => element("span", {}, text));
  return element("label", { className: "line" }, title, exercise.input, outOf);
}

const typedFor = ({ input, cells }) => typedPoints(input.value, rounded(pointsOf(cells)));

function showTotal() {
  const total = rounded(sum(flag.exercises.map(typedFor)));
  flag.byTotal = false;
  $("total").value = "";
  $("total").placeholder = flag.exercises.some(({ input }) => input.value) && total >= 0 ? total : "–";
}

/** Shares `total` among the cells by their points, in hundredths that add up to it. */
function spread(total, cells) {
  let [left, pointsLeft] = [total, pointsOf(cells)];
  return cells.map(({ name, points }) => {
    const own = total === null ? null : Math.min(points, rounded((left * points) / (pointsLeft || 1)));
    [left, pointsLeft] = [Math.max(0, left - own), pointsLeft - points];
    return [name, own];
  });
}

function settle() {
  if (!flag?.version) return;
  const { student, version, exercises, unscored, byTotal, lateness } = flag;
  const changed = exercises.filter(({ input }) => input.value !== input.defaultValue);
  const given = byTotal
    ? spread(typedPoints($("total").value, rounded(pointsOf(flagCells()))) ?? NaN, flagCells())
    : changed.flatMap((exercise) => spread(typedFor(exercise), exercise.cells));
  if (given.some(([, score]) => Number.isNaN(score))) return hint("Each mark must lie between 0 and its points.");
  if (unscored && !byTotal && exercises.some((exercise) => typedFor(exercise) === null)) {
    return hint("Give a total, or mark every exercise.");
  }
  const scores = Object.fromEntries(given);
  const before = Object.fromEntries(flagCells().filter((c) => c.name in scores).map((c) => [c.name, c.manual]));
  const wasSettled = isSettled();
  const latest = { version };
  sendFlag(student, latest, scores, true);
  undoSteps.push(() => {
    sendFlag(student, latest, before, wasSettled);
    openFlag(student);
  });
  if (!lateness) return nextFlag();
  openFlag(student);
  hint(`The scores are confirmed, but it stays flagged: ${lateness}.`);
}

function sendFlag(student, latest, scores, settled) {
  const entry = outline.flags.find((each) => each.student === student);
  if (entry) entry.settled = settled;
  else outline.flags.push({ student, settled });
  enqueue(async () => {
    const version = await ask("settle", { student, version: latest.version, scores, settled });
    if (version) latest.version = version;
    else {
      const lookAtIt = () => saveDraft() && openFlag(student);
      notice("A flag was not saved: its work or its marks have changed since you saw them.", { "Look at it": lookAtIt });
    }
    refresh(); // The questions' rows hold this student's marks too.
  });
}
