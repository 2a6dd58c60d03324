// The event: its heading, what an empty stage says, and the podium.
import { durationText } from "./clock.js";
import { byId, copy, element, put } from "./dom.js";
import { putName } from "./names.js";

const PODIUM_RANKS = 3;
const NAMES_PER_STEP = 4;

export const pointsText = (points) => (points === 0.5 ? "½" : String(points).replace(".5", "½"));
export const counted = (n, noun, text = n) => `${text} ${noun}${n > 0 && n <= 1 ? "" : "s"}`;

function progress(event, now) {
  if (event.state === "open") return counted(event.standings?.length ?? 0, "player");
  if (event.state === "over") return "Finished";
  if (event.format === "swiss") return `Round ${event.round ?? 1} of ${event.rounds}`;
  return event.state === "finishing" ? "Last games" : `${durationText(Date.parse(event.ends) - now)} left`;
}

// drawEvent takes the arbiter's time.
export function drawEvent(event, now) {
  if (byId("event").hidden !== !event) byId("event").hidden = !event;
  if (!event) return;
  const format = event.format === "swiss" ? `Swiss · ${counted(event.rounds, "round")}` : `Arena · ${counted(event.minutes, "minute")}`;
  put(document, "#event-name", event.name);
  put(document, "#event-terms", `${format} · ${event.time} ${event.rated ? "rated" : "casual"}`);
  put(document, "#event-undecided", event.undecided ? `Waiting for the organiser to decide ${counted(event.undecided, "game")}` : "");
  put(document, "#event-progress", progress(event, now));
}

function idleWords(event, guests) {
  if (!event || event.state === "over") {
    return ["No public game right now", "To play here, both run this, and one challenges the other", "pawnterm play --mode online --public"];
  }
  if (event.state === "finishing") return ["The last results are coming in", "", ""];
  const heading = event.state === "open" ? `${event.name} is about to begin` : "The next games are about to begin";
  return [heading, guests ? "On a phone, tap Play and then Enter. In a terminal, run" : "Enter with", "pawnterm play --event"];
}

export function drawIdle(event, guests) {
  const words = idleWords(event, guests);
  ["h2", "p", "code"].forEach((part, i) => put(byId("idle"), part, words[i]));
}

// Players who share a rank share its step.
function step(players) {
  const node = copy("step");
  const { rank, points } = players[0];
  node.dataset.rank = rank;
  put(node, ".rank", rank);
  put(node, ".points", counted(points, "point", pointsText(points)));
  const names = node.querySelector("ul");
  for (const { name } of players.slice(0, NAMES_PER_STEP)) putName(names.appendChild(element("li", "name")), name);
  if (players.length > NAMES_PER_STEP) names.append(element("li", "more", `and ${players.length - NAMES_PER_STEP} more`));
  return node;
}

let onPodium;

// drawPodium reports whether there is one to show.
export function drawPodium(event) {
  const winners = event?.state === "over" ? (event.standings ?? []).filter((player) => player.rank <= PODIUM_RANKS && player.points > 0) : [];
  byId("podium").hidden = winners.length === 0;
  if (event !== onPodium && winners.length > 0) {
    const ranks = [...new Set(winners.map((player) => player.rank))];
    put(byId("podium"), "h2", event.name);
    byId("podium").querySelector("ol").replaceChildren(...ranks.map((rank) => step(winners.filter((player) => player.rank === rank))));
    onPodium = event;
  }
  return winners.length > 0;
}
