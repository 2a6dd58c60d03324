// The page's wiring: what the feed's messages redraw, and what time does.
import { byId } from "./dom.js";
import { drawEvent } from "./event.js";
import { Feed } from "./feed.js";
import { phone } from "./layout.js";
import { drawResults, drawStandings, turnStandings } from "./lists.js";
import { learnNames } from "./names.js";
import { Stage } from "./stage.js";
import { drawStatus, drawVenue } from "./venue.js";

const TICK_MS = 100;
const TURN_MS = 10000;
// Nothing turns by itself for this long after somebody has used the page.
const IN_USE_MS = 60000;

const feed = new Feed(redraw);
const stage = new Stage(feed);
let usedAt = -Infinity;

function allNames({ listed, results, standings, event }) {
  const players = [...listed.values(), ...results].flatMap((game) => [game.white, game.black]);
  return [...players, ...[...standings, ...(event?.standings ?? [])].map((line) => line.name)];
}

function redraw({ now_ms: _, boards, ...rest }) {
  // Most messages are only moves, which change nothing but their cards.
  if (boards && Object.keys(rest).length === 0) return stage.fill(boards.map((board) => board.id));
  learnNames(allNames(feed));
  if (rest.venue) drawVenue(feed.venue);
  drawStatus(feed);
  drawEvent(feed.event, feed.now());
  drawStandings(feed);
  drawResults(feed);
  stage.draw();
}

function showTab(tab) {
  document.body.dataset.tab = tab;
  for (const button of byId("tabs").children) button.setAttribute("aria-pressed", button.value === tab);
}

for (const button of byId("tabs").children) button.addEventListener("click", () => showTab(button.value));
addEventListener("hashchange", () => showTab("stage"), { capture: true });
for (const use of ["keydown", "pointerdown", "wheel"]) addEventListener(use, () => (usedAt = performance.now()), { passive: true });

const held = () => byId("hold").getAttribute("aria-pressed") === "true";
byId("hold").addEventListener("click", () => byId("hold").setAttribute("aria-pressed", !held()));

setInterval(() => {
  stage.tick();
  drawEvent(feed.event, feed.now());
}, TICK_MS);

setInterval(() => {
  if (phone.matches || held() || feed.lostAt !== null || performance.now() - usedAt < IN_USE_MS) return;
  stage.turn(1);
  turnStandings();
}, TURN_MS);
