// The keyboard, the buttons, and starting the page.

function enter() {
  if (onScreen) return saveAndGoOn();
  if (flag) return settle();
  const [next] = unfinishedTabs();
  if (next) next.open();
  else if (share) downloadMarks();
}

function nextTab() {
  const all = tabs();
  all[(all.findIndex((tab) => tab.current) + 1) % all.length]?.open();
}

function typeInto(field) {
  field?.focus();
  field?.select();
}

const move = (by) => (question ? stepAnswer(by) : stepFlag(by));
const scroll = (by) => $(question ? "answer" : "flag-work").scrollBy(0, by);
const firstFlagField = () => (flag.unscored ? $("total") : $("exercises").querySelector("input"));

const KEYS = {
  ENTER: enter,
  ARROWLEFT: () => move(-1),
  ARROWRIGHT: () => move(1),
  ARROWUP: () => scroll(-120),
  ARROWDOWN: () => scroll(120),
  Z: undo,
  N: nextTab,
  M: () => typeInto(flag ? firstFlagField() : $("score")),
  "?": () => $("keys").showModal(),
};
const ANSWER_KEYS = {
  F: fullMarks,
  C: () => $("comment").focus(),
  S: splitGroup,
  P: () => typeInto($("lines").querySelector("input")),
};

/** What a key does outside the text fields, if anything. */
function actionOf(event) {
  const name = event.key.toUpperCase();
  if (KEYS[name] || !onScreen) return KEYS[name];
  // By its place on the keyboard, since Shift and some layouts change what a number key types.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  const line = question.lines[digit - 1];
  const comment = question.comments[[...COMMENT_KEYS].indexOf(name)];
  if (digit && !question.lines.length) typeInto($("score")); // and the digit lands there
  else if (digit === "0") return noPoints;
  else if (line) return () => tick(line, event.shiftKey);
  else if (comment) return () => toggleComment(comment);
  return ANSWER_KEYS[name];
}

function onKey(event) {
  const { key: name, target } = event;
  const undoing = (event.ctrlKey || event.metaKey) && name === "z";
  const modified = (event.ctrlKey || event.metaKey || event.altKey) && !undoing;
  if (!outline || modified || event.isComposing || $("keys").open) return;
  if (target.matches("input, textarea")) {
    if (name === "Escape") target.blur();
    if (name !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    target.blur();
    if (target.closest("#lines")) return;
  } else if (name === "Enter" && target.matches("button, a")) return;
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (event.repeat && !name.startsWith("Arrow")) return;
  if (saves.failure) return name === "Enter" && runSaves();
  hint("");
  action();
}

function connectControls() {
  const buttons = {
    full: fullMarks,
    none: noPoints,
    split: splitGroup,
    download: () => saveDraft() && enqueue(downloadMarks),
    "show-keys": KEYS["?"],
    "save settle": enter,
    "undo flag-undo": undo,
    "previous flag-previous": KEYS.ARROWLEFT,
    "following flag-following": KEYS.ARROWRIGHT,
  };
  for (const [ids, action] of Object.entries(buttons)) {
    for (const id of ids.split(" ")) $(id).onclick = () => saves.failure || action();
  }
  $("score").oninput = () => edit({ ticks: {}, score: typedPoints($("score").value, question.points) });
  $("comment").oninput = () => edit({ comment: $("comment").value });
  $("total").oninput = () => (flag.byTotal = Boolean($("total").value));
  document.onkeydown = onKey;
  document.onclick = (event) => {
    // Enter must go on to the next answer, and not press again the button that was clicked.
    if (event.detail) event.target.closest("button")?.blur();
    event.target.closest("a[href^=http]")?.setAttribute("target", "_blank");
  };
  window.onfocus = () => saves.waiting.length || refresh();
  window.onbeforeunload = (event) => {
    if (saves.waiting.length || isEdited()) event.preventDefault();
  };
}

async function start() {
  outline = await ask("outline", {});
  document.title = `Marking ${outline.assignment}`;
  $("title").textContent = outline.title;
  $("download").hidden = !share;
  if (outline.ungraded) {
    notice(`${counted(outline.ungraded, "submission")} must still be graded, and may be missing here or out of date.`);
  }
  connectControls();
  showSaveState();
  // Marking resumes in the question that was begun.
  const left = unfinishedTabs();
  const first = left.find((tab) => tab.done) ?? left[0] ?? tabs()[0];
  if (first) first.open();
  else showDone();
}

start().catch((error) => notice(`The page cannot open. ${error.message}`, { Reload: () => location.reload() }));
