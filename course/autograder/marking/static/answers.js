// Marking one question: the piles of identical answers, the one in hand, and its mark.

const PREFETCHED = 6; // answers that are fetched before the marker comes to them

let outline; // the questions, each with a row for every student, and the flags
let question = null; // null in the queue of flags
let hand = null; // the answer on show: its students, what they had when it was shown, and a draft
let crowded = false; // another marker is working at the same place in the order
let outOfDate = null; // the notice that says so
const orders = new Map(); // by question: each student's place among similar answers
const separated = new Set(); // the twins that are marked one by one
const works = new Map(); // requests for answers' HTML

const isMarked = (row) => row.mark.score !== null;
const markKey = ({ score, ticks, comment }) => JSON.stringify([String(score), Object.entries(ticks).sort(), comment]);
const sameMark = (a, b) => markKey(a) === markKey(b);
const isEdited = () => Boolean(hand) && !sameMark(hand.draft, hand.seen);
const questionNamed = (name) => outline.questions.find((each) => each.name === name);
const commentLines = (comment) => comment.split("\n").map((line) => line.trim()).filter(Boolean);

/** The question's rows in order, with identical answers that have the same mark in one pile. */
function piles() {
  const order = orders.get(question.name);
  const place = (row) => order?.get(row.student) ?? question.rows.length;
  const found = new Map();
  for (const row of [...question.rows].sort((a, b) => place(a) - place(b))) {
    const key = separated.has(row.twins) ? row.student : row.twins + markKey(row.mark) + row.unconfirmed;
    if (!found.has(key)) found.set(key, []);
    found.get(key).push(row);
  }
  return [...found.values()];
}

const placeOf = (student, all) => all.findIndex((pile) => pile.some((row) => row.student === student));

/** The unmarked piles, beginning after the one at `place` and going round. */
function unmarkedAfter(place, all) {
  return [...all.slice(place + 1), ...all.slice(0, place + 1)].filter(([row]) => !isMarked(row));
}

function fetchWork({ student, answer }) {
  const key = [question.name, student, answer].join();
  if (!works.has(key)) {
    works.set(key, ask("work", { question: question.name, student }));
    works.get(key).catch(() => works.delete(key));
    if (works.size > 50) works.delete(works.keys().next().value);
  }
  return works.get(key);
}

async function takeUp(student, draft) {
  const all = piles();
  const place = placeOf(student, all);
  if (place < 0) return nextUnmarked();
  const [row] = all[place];
  const students = all[place].map((each) => each.student);
  const { answer, unconfirmed, mark } = row;
  const taken = { students, answer, unconfirmed, seen: mark, draft: draft ?? mark, shown: false };
  hand = taken;
  showQuestion();
  showPlace(place, all.length);
  showWork(null);
  try {
    const work = await fetchWork(row);
    if (hand !== taken) return;
    if (work.answer !== row.answer) return lookAgain();
    hand.shown = true;
    showWork(work);
  } catch (error) {
    if (hand === taken) showWork(null, error.message);
    setTimeout(() => hand === taken && takeUp(student, hand.draft), 2000);
    return;
  }
  for (const [coming] of unmarkedAfter(place, all).slice(0, PREFETCHED)) fetchWork(coming);
  fetchOrder(question.name);
}

async function fetchOrder(name) {
  if (orders.has(name)) return;
  orders.set(name, null);
  try {
    const students = await ask("order", { question: name });
    orders.set(name, new Map(students.map((student, place) => [student, place])));
  } catch {
    orders.delete(name); // It is asked for again with the next answer.
    return;
  }
  if (question?.name !== name || !hand) return;
  const all = piles();
  const place = placeOf(hand.students[0], all);
  showPlace(place, all.length);
  for (const [coming] of unmarkedAfter(place, all).slice(0, PREFETCHED)) fetchWork(coming);
}

function openQuestion(name) {
  if (!saveDraft()) return;
  [question, hand, flag] = [questionNamed(name), null, null];
  nextUnmarked();
}

function nextUnmarked() {
  const all = piles();
  const left = unmarkedAfter(hand ? placeOf(hand.students[0], all) : -1, all);
  const next = left[crowded ? Math.floor(left.length / 2) : 0];
  [hand, crowded] = [null, false];
  if (next) takeUp(next[0].student);
  else showDone();
}

function step(by) {
  if (!saveDraft()) return;
  const all = piles();
  const place = hand ? placeOf(hand.students[0], all) + by : Math.min(by, 0);
  if (all.length) takeUp(all.at(place % all.length)[0].student);
}

function separate() {
  const row = hand && question.rows.find((each) => each.student === hand.students[0]);
  if (!row) return;
  separated.add(row.twins);
  takeUp(row.student, hand.draft);
}

/** Reads what other markers, the formgrader and `grade` have done, and keeps the marker's place. */
function lookAgain() {
  inTurn(async () => {
    outOfDate?.remove();
    const fresh = await ask("outline", {}).catch((error) => {
      outOfDate = notice(`This page may be out of date. ${error.message}`);
    });
    if (!fresh) return;
    if (saves.waiting.length > 1) return lookAgain(); // It lacks the marks that still wait.
    outline = fresh;
    showTabs();
    if (!question) return showFlagState();
    question = questionNamed(question.name);
    if (!hand) return nextUnmarked();
    const row = question.rows.find((each) => each.student === hand.students[0]);
    // A draft keeps what it was based on, so that saving it brings any conflict to light.
    if (isEdited() || (row?.answer === hand.answer && sameMark(row.mark, hand.seen))) showQuestion();
    else takeUp(hand.students[0]);
  });
}
