// Moving through one question's answers. Identical answers form a group, and are marked together.

const PREFETCHED = 6; // answers that are fetched before the marker comes to them

let outline; // the questions, each with a row for every student, and the flags
let question = null; // null in the queue of flags
// The group being marked: its `students`, the mark that they had when it was opened (`seen`), the
// marker's unsaved `draft`, and whether the answer has `loaded`.
let onScreen = null;
let hadConflict = false; // Another marker got there first, so the next answer is taken from further on.
let outOfDateNotice = null; // shown after a refresh has failed
const similarityOrders = new Map(); // for each question, each student's position among similar answers
const splitGroups = new Set(); // the groups whose students the marker wants to mark one by one
const workRequests = new Map(); // the latest requests for answers' HTML, as a cache

const isMarked = (row) => row.mark.score !== null;
const markKey = ({ score, ticks, comment }) => JSON.stringify([String(score), Object.entries(ticks).sort(), comment]);
const sameMark = (a, b) => markKey(a) === markKey(b);
const isEdited = () => Boolean(onScreen) && !sameMark(onScreen.draft, onScreen.seen);
const questionNamed = (name) => outline.questions.find((each) => each.name === name);
const commentLines = (comment) => comment.split("\n").map((line) => line.trim()).filter(Boolean);

/** The question's rows in order, grouped by identical answer and mark. */
function answerGroups() {
  const order = similarityOrders.get(question.name);
  const place = (row) => order?.get(row.student) ?? question.rows.length;
  const found = new Map();
  for (const row of [...question.rows].sort((a, b) => place(a) - place(b))) {
    const key = splitGroups.has(row.twins) ? row.student : row.twins + markKey(row.mark) + row.unconfirmed;
    if (!found.has(key)) found.set(key, []);
    found.get(key).push(row);
  }
  return [...found.values()];
}

const groupIndex = (student, all) => all.findIndex((group) => group.some((row) => row.student === student));

/** The unmarked groups, starting after the one at `place` and wrapping around. */
function unmarkedAfter(place, all) {
  return [...all.slice(place + 1), ...all.slice(0, place + 1)].filter(([row]) => !isMarked(row));
}

function fetchWork({ student, answer }) {
  const key = [question.name, student, answer].join();
  if (!workRequests.has(key)) {
    workRequests.set(key, ask("work", { question: question.name, student }));
    workRequests.get(key).catch(() => workRequests.delete(key));
    if (workRequests.size > 50) workRequests.delete(workRequests.keys().next().value);
  }
  return workRequests.get(key);
}

async function openAnswer(student, draft) {
  const all = answerGroups();
  const place = groupIndex(student, all);
  if (place < 0) return nextUnmarked();
  const [row] = all[place];
  const students = all[place].map((each) => each.student);
  const { answer, unconfirmed, mark } = row;
  const opened = { students, answer, unconfirmed, seen: mark, draft: draft ?? mark, loaded: false };
  onScreen = opened;
  showQuestion();
  showPlace(place, all.length);
  showWork(null);
  try {
    const work = await fetchWork(row);
    if (onScreen !== opened) return;
    if (work.answer !== row.answer) return refresh();
    onScreen.loaded = true;
    showWork(work);
  } catch (error) {
    if (onScreen === opened) showWork(null, error.message);
    setTimeout(() => onScreen === opened && openAnswer(student, onScreen.draft), 2000);
    return;
  }
  for (const [upcoming] of unmarkedAfter(place, all).slice(0, PREFETCHED)) fetchWork(upcoming);
  fetchOrder(question.name);
}

async function fetchOrder(name) {
  if (similarityOrders.has(name)) return;
  similarityOrders.set(name, null);
  try {
    const students = await ask("order", { question: name });
    similarityOrders.set(name, new Map(students.map((student, place) => [student, place])));
  } catch {
    similarityOrders.delete(name); // It is asked for again with the next answer.
    return;
  }
  if (question?.name !== name || !onScreen) return;
  const all = answerGroups();
  const place = groupIndex(onScreen.students[0], all);
  showPlace(place, all.length);
  for (const [upcoming] of unmarkedAfter(place, all).slice(0, PREFETCHED)) fetchWork(upcoming);
}

function openQuestion(name) {
  if (!saveDraft()) return;
  [question, onScreen, flag] = [questionNamed(name), null, null];
  nextUnmarked();
}

function nextUnmarked() {
  const all = answerGroups();
  const left = unmarkedAfter(onScreen ? groupIndex(onScreen.students[0], all) : -1, all);
  const next = left[hadConflict ? Math.floor(left.length / 2) : 0];
  [onScreen, hadConflict] = [null, false];
  if (next) openAnswer(next[0].student);
  else showDone();
}

function stepAnswer(by) {
  if (!saveDraft()) return;
  const all = answerGroups();
  const place = onScreen ? groupIndex(onScreen.students[0], all) + by : Math.min(by, 0);
  if (all.length) openAnswer(all.at(place % all.length)[0].student);
}

function splitGroup() {
  const row = onScreen && question.rows.find((each) => each.student === onScreen.students[0]);
  if (!row) return;
  splitGroups.add(row.twins);
  openAnswer(row.student, onScreen.draft);
}

/** Reads what other markers, the formgrader and `grade` have done, and keeps the marker's place. */
function refresh() {
  enqueue(async () => {
    outOfDateNotice?.remove();
    const fresh = await ask("outline", {}).catch((error) => {
      outOfDateNotice = notice(`This page may be out of date. ${error.message}`);
    });
    if (!fresh) return;
    if (saves.waiting.length > 1) return refresh(); // `fresh` lacks the marks not yet saved.
    outline = fresh;
    showTabs();
    if (!question) return showFlagState();
    question = questionNamed(question.name);
    if (!onScreen) return nextUnmarked();
    const row = question.rows.find((each) => each.student === onScreen.students[0]);
    // An edited mark keeps its old `seen`, so that the server can refuse it if there is a conflict.
    if (isEdited() || (row?.answer === onScreen.answer && sameMark(row.mark, onScreen.seen))) showQuestion();
    else openAnswer(onScreen.students[0]);
  });
}
