// Saves run in the background, in order. One that fails stops the marking until it is retried.

const saves = { waiting: [], running: false, failure: null };
const undoSteps = []; // functions, the latest last

function enqueue(job) {
  saves.waiting.push(job);
  if (!saves.failure) runSaves();
}

async function runSaves() {
  if (saves.running) return;
  saves.running = true;
  saves.failure?.remove();
  saves.failure = null;
  showSaveState();
  try {
    while (saves.waiting.length) {
      await saves.waiting[0]();
      saves.waiting.shift();
    }
  } catch (error) {
    saves.failure = notice(`Not saved. ${error.message}`, { "Try again (Enter)": runSaves });
  }
  saves.running = false;
  showSaveState();
}

function showSaveState() {
  const saved = share ? "Saved in this browser" : "All saved";
  $("saved").textContent = saves.failure ? "Not saved" : saves.running ? "Saving…" : saved;
  $("saved").className = saves.failure ? "failed" : "";
}
