// Marking the answer on the screen.

function edit(changes) {
  if (!onScreen?.loaded) return;
  onScreen.draft = { ...onScreen.draft, ...changes };
  showDraft();
}

function ticksScore(ticks) {
  const earned = sum(question.lines.map((line) => line.points * (ticks[line.id] ?? 0)));
  return Object.keys(ticks).length ? Math.min(question.points, rounded(earned)) : null;
}

/** Ticks or clears a rubric line. With `partly`, each call gives one more point of it, or half of a small line. */
function tick(line, partly) {
  const ticks = { ...onScreen.draft.ticks };
  const had = ticks[line.id] ?? 0;
  const steps = Math.max(2, Math.round(line.points));
  if (partly) ticks[line.id] = ((Math.round(had * steps) % (steps - 1)) + 1) / steps;
  else if (had === 1) delete ticks[line.id];
  else ticks[line.id] = 1;
  edit({ ticks, score: ticksScore(ticks) });
}

function fullMarks() {
  const ticks = Object.fromEntries(question.lines.map((line) => [line.id, 1]));
  edit({ ticks: ticksScore(ticks) === question.points ? ticks : {}, score: question.points });
}

const noPoints = () => edit({ ticks: {}, score: 0 });

function toggleComment(comment) {
  const lines = commentLines(onScreen.draft.comment);
  const others = lines.filter((line) => line !== comment);
  // A blank line between them makes each comment a paragraph in the feedback.
  edit({ comment: (lines.includes(comment) ? others : [...others, comment]).join("\n\n") });
}

function keepComment(comment, keep) {
  const { name, comments } = question;
  question.comments = keep ? [...comments, comment] : comments.filter((each) => each !== comment);
  enqueue(() => ask("comment", { question: name, comment, keep }));
}

function saveAndGoOn() {
  if (!onScreen?.loaded) return;
  if (onScreen.draft.score === null) edit({ score: onScreen.unconfirmed });
  if (onScreen.draft.score === null) return hint("Give a mark first. Press 0 for no points.");
  if (saveDraft()) nextUnmarked();
}

/** Saves the draft mark, if it has changed. False if it is not a valid mark. */
function saveDraft() {
  if (!isEdited()) return true;
  if (Number.isNaN(onScreen.draft.score)) {
    hint(`The mark must be a number from 0 to ${question.points}.`);
    return false;
  }
  const { students, answer, seen, draft } = onScreen;
  const { name, comments } = question;
  giveMark(name, students, answer, seen, draft);
  const known = [...comments, ...commentLines(seen.comment)];
  for (const line of new Set(commentLines(draft.comment))) if (!known.includes(line)) keepComment(line, true);
  onScreen.seen = draft;
  undoSteps.push(() => {
    giveMark(name, students, answer, draft, seen);
    goTo(name, students[0]);
  });
  return true;
}

function goTo(name, student, draft) {
  [question, flag] = [questionNamed(name), null];
  openAnswer(student, draft);
}

/** The page shows the mark at once, and takes it back if it is refused. */
function giveMark(name, students, answer, seen, mark) {
  const theirs = new Set(students);
  for (const row of questionNamed(name).rows) if (theirs.has(row.student)) row.mark = mark;
  enqueue(async () => {
    const changes = students.map((student) => ({ student, answer, seen, mark }));
    const refusals = await ask("give", { question: name, changes });
    if (!refusals.length) return;
    refresh();
    for (const why of new Set(refusals.map((refusal) => refusal.why))) {
      explainRefusal(name, refusals.find((refusal) => refusal.why === why), mark);
    }
  });
}

function explainRefusal(name, { student, why, stored }, mark) {
  const taken = why === "taken";
  hadConflict ||= taken;
  const cause = taken
    ? `someone else has meanwhile ${stored === null ? "changed its mark or comment" : `given it ${stored}`}`
    : "the student's answer has changed since you read it";
  const lookAtIt = () => saveDraft() && goTo(name, student, taken ? mark : undefined);
  notice(`Your ${mark.score ?? "change"} for an answer was not saved: ${cause}.`, {
    "Look at it": lookAtIt,
    [taken ? "Keep theirs" : "Later"]() {},
  });
}

function changeLine(line, points) {
  const { name } = question;
  const before = line.points;
  if (onScreen.seen.score !== null) saveDraft(); // Its stored mark may be about to change.
  const send = (worth) => {
    questionNamed(name).lines.find((each) => each.id === line.id).points = worth;
    if (isEdited() && Object.keys(onScreen.draft.ticks).length) edit({ score: ticksScore(onScreen.draft.ticks) });
    enqueue(async () => {
      const count = await ask("line", { question: name, line: line.id, points: worth });
      hint(`The line is now worth ${rounded(worth)}, in ${counted(count, "earlier mark")} too.`);
    });
    refresh();
  };
  send(points);
  undoSteps.push(() => send(before));
}

function undo() {
  if (isEdited()) edit(onScreen.seen);
  else undoSteps.pop()?.();
}
