// Giving the answer in hand its mark.

function edit(changes) {
  if (!hand?.shown) return;
  hand.draft = { ...hand.draft, ...changes };
  showDraft();
}

function ticksScore(ticks) {
  const earned = sum(question.lines.map((line) => line.points * (ticks[line.id] ?? 0)));
  return Object.keys(ticks).length ? Math.min(question.points, rounded(earned)) : null;
}

/** Ticks a line or clears it. `partly` steps up through it, by points or else by halves. */
function tick(line, partly) {
  const ticks = { ...hand.draft.ticks };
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
  const lines = commentLines(hand.draft.comment);
  const others = lines.filter((line) => line !== comment);
  // A blank line between them makes each comment a paragraph in the feedback.
  edit({ comment: (lines.includes(comment) ? others : [...others, comment]).join("\n\n") });
}

function keepComment(comment, keep) {
  const { name, comments } = question;
  question.comments = keep ? [...comments, comment] : comments.filter((each) => each !== comment);
  inTurn(() => ask("comment", { question: name, comment, keep }));
}

function saveAndGoOn() {
  if (!hand?.shown) return;
  if (hand.draft.score === null) edit({ score: hand.unconfirmed });
  if (hand.draft.score === null) return hint("Give a mark first. Press 0 for no points.");
  if (saveDraft()) nextUnmarked();
}

/** Saves what has changed in the hand. False if that cannot be done. */
function saveDraft() {
  if (!isEdited()) return true;
  if (Number.isNaN(hand.draft.score)) {
    hint(`The mark must be a number from 0 to ${question.points}.`);
    return false;
  }
  const { students, answer, seen, draft } = hand;
  const { name, comments } = question;
  giveMark(name, students, answer, seen, draft);
  const known = [...comments, ...commentLines(seen.comment)];
  for (const line of new Set(commentLines(draft.comment))) if (!known.includes(line)) keepComment(line, true);
  hand.seen = draft;
  undoSteps.push(() => {
    giveMark(name, students, answer, draft, seen);
    goTo(name, students[0]);
  });
  return true;
}

function goTo(name, student, draft) {
  [question, flag] = [questionNamed(name), null];
  takeUp(student, draft);
}

/** The page shows the mark at once, and takes it back if it is refused. */
function giveMark(name, students, answer, seen, mark) {
  const theirs = new Set(students);
  for (const row of questionNamed(name).rows) if (theirs.has(row.student)) row.mark = mark;
  inTurn(async () => {
    const changes = students.map((student) => ({ student, answer, seen, mark }));
    const refusals = await ask("give", { question: name, changes });
    if (!refusals.length) return;
    lookAgain();
    for (const why of new Set(refusals.map((refusal) => refusal.why))) {
      explainRefusal(name, refusals.find((refusal) => refusal.why === why), mark);
    }
  });
}

function explainRefusal(name, { student, why, stored }, mark) {
  const taken = why === "taken";
  crowded ||= taken;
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
  if (hand.seen.score !== null) saveDraft(); // Its stored mark may be about to change.
  const send = (worth) => {
    questionNamed(name).lines.find((each) => each.id === line.id).points = worth;
    if (isEdited() && Object.keys(hand.draft.ticks).length) edit({ score: ticksScore(hand.draft.ticks) });
    inTurn(async () => {
      const count = await ask("line", { question: name, line: line.id, points: worth });
      hint(`The line is now worth ${rounded(worth)}, in ${counted(count, "earlier mark")} too.`);
    });
    lookAgain();
  };
  send(points);
  undoSteps.push(() => send(before));
}

function undo() {
  if (isEdited()) edit(hand.seen);
  else undoSteps.pop()?.();
}
