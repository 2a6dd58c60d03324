// What cards and results share: a game's words, and its files.
import { element, notify } from "./dom.js";

const FETCH_MS = 15000;
const SCORES = { "1-0": ["1", "0"], "0-1": ["0", "1"], "1/2-1/2": ["½", "½"] };

export const SIDES = ["white", "black"];

// scores are White's and Black's, or null for a game with no result.
export const scores = (game) => SCORES[game.result] ?? null;

export function terms(game) {
  if (game.termination && !scores(game)) return game.time;
  return game.time + (game.rated ? " rated" : " casual");
}

export function label(game) {
  return `${game.white} against ${game.black}` + (game.ending ? `. ${game.ending}` : "");
}

// fetchGame fails with a message that is fit to show.
export async function fetchGame(id, part) {
  let response, body;
  try {
    response = await fetch(`games/${id}/${part}`, { signal: AbortSignal.timeout(FETCH_MS) });
    body = await response.blob();
  } catch {
    throw new Error("The arbiter can't be reached. Try again in a moment.");
  }
  if (response.ok) return body;
  const reasons = { 404: "There is no such public game.", 429: "The arbiter is busy. Try again in a moment." };
  throw new Error(reasons[response.status] ?? "The arbiter could not read that game.");
}

// A plain link would leave the page for the browser's own error page if it failed.
async function download(id, part, name) {
  try {
    const href = URL.createObjectURL(await fetchGame(id, part));
    Object.assign(element("a", ""), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), FETCH_MS);
  } catch (error) {
    notify(error.message);
  }
}

export function linkDownloads(root, id) {
  for (const [part, suffix] of [["pgn", ".pgn"], ["report", ".report.json"]]) {
    const link = root.querySelector("." + part);
    link.href = `games/${id}/${part}`;
    link.addEventListener("click", (click) => {
      click.preventDefault();
      download(id, part, id + suffix);
    });
  }
}
