// Where answers come from and marks go: the server, or a shared copy and the browser's storage.

const share = JSON.parse($("share").textContent);

async function askServer(action, details) {
  const request = { method: "POST", body: JSON.stringify(details) };
  const response = await fetch(action, request).catch(() => {
    throw new Error("The server does not answer. Is `linreg-course mark` still running?");
  });
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.error ?? `The server failed (${response.status}).`);
  return reply.result;
}

// One entry for each mark, so that two tabs of one copy cannot overwrite each other's work.
const storageKey = (...parts) => JSON.stringify(["linreg-marking", share.id, ...parts]);
const stored = (...parts) => JSON.parse(localStorage.getItem(storageKey(...parts)));
const store = (value, ...parts) => localStorage.setItem(storageKey(...parts), JSON.stringify(value));
const sharedQuestion = (name) => share.outline.questions.find((each) => each.name === name);

/** The server's actions, as a shared copy carries them out. */
const copyActions = {
  outline() {
    const outline = structuredClone(share.outline);
    for (const question of outline.questions) {
      question.comments = stored(question.name) ?? question.comments;
      for (const row of question.rows) row.mark = stored(question.name, row.student) ?? row.mark;
    }
    return outline;
  },
  work: ({ question, student }) => share.work[question][student],
  order: ({ question }) => sharedQuestion(question).rows.map((row) => row.student),
  give({ question, changes }) {
    const refusals = [];
    for (const { student, seen, mark } of changes) {
      const now = stored(question, student) ?? seen;
      if (sameMark(now, seen) || sameMark(now, mark)) store(mark, question, student);
      else refusals.push({ student, why: "taken", stored: now.score });
    }
    return refusals;
  },
  comment({ question, comment, keep }) {
    const kept = stored(question) ?? sharedQuestion(question).comments;
    store([...kept.filter((each) => each !== comment), ...(keep ? [comment] : [])], question);
  },
};

const ask = share ? async (action, details) => copyActions[action](details) : askServer;

/** Saves the file that `mark --merge` reads. */
function downloadMarks() {
  const questions = {};
  for (const { name, points, rows } of share.outline.questions) {
    const changes = rows
      .map(({ student, answer, mark }) => ({ student, answer, seen: mark, mark: stored(name, student) }))
      .filter(({ seen, mark }) => mark && !sameMark(seen, mark));
    questions[name] = { points, changes };
  }
  const text = JSON.stringify({ format: 1, assignment: share.outline.assignment, questions });
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: `${share.name}.json` }).click();
}
