// What the phone remembers. A browser that refuses storage remembers until the page closes.
const KEY = "pawnterm.guest";

function read() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export const kept = { token: "", name: "", time: "5+3", color: "random", level: 2, ...read() };

export function keep(changes) {
  Object.assign(kept, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    // kept still has it
  }
}
