// Small helpers for the other scripts. All of them share one scope.

const $ = (id) => document.getElementById(id);

/** A new element. Strings among its children are text, never HTML. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const rounded = (number) => Math.round(number * 100) / 100;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** What was typed as a mark: null if nothing, and NaN unless it lies between 0 and `most`. */
function typedPoints(text, most) {
  if (!text.trim()) return null;
  const number = Number(text.replace(",", "."));
  return number >= 0 && number <= most ? number : NaN;
}

function showScreen(id) {
  for (const screen of document.querySelectorAll("main")) screen.hidden = screen.id !== id;
}

/** A message that stays until one of its buttons, which are by label, is pressed. */
function notice(text, buttons = { Dismiss() {} }) {
  const made = element("div", { className: "notice" }, element("span", {}, text));
  for (const [label, action] of Object.entries(buttons)) {
    const onclick = () => {
      made.remove();
      action();
    };
    made.append(element("button", { onclick }, label));
  }
  $("notices").append(made);
  return made;
}
