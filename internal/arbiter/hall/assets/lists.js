// The standings and the results.
import { Rows, byId, copy, put } from "./dom.js";
import { counted, pointsText } from "./event.js";
import { SIDES, label, linkDownloads, scores, terms } from "./games.js";
import { putName } from "./names.js";

const table = byId("standings").querySelector("ol");
const standingRows = new Rows(table, () => copy("standing"));
const resultRows = new Rows(byId("results").querySelector("ol"), (id) => {
  const row = copy("result");
  row.querySelector(".pairing").href = "#" + id;
  linkDownloads(row, id);
  return row;
});

const record = ({ wins, draws, losses }) => `+${wins} =${draws} −${losses}`;

function byPoints(player) {
  const { rank, name, status, points, games } = player;
  const detail = status === "active" ? record(player) : status;
  return { rank, name, detail, value: pointsText(points), hint: counted(games, "game"), medal: points > 0 };
}

function byRating(account, i) {
  const value = account.rating + (account.provisional ? "?" : "");
  return { rank: i + 1, name: account.name, detail: record(account), value, hint: "wins, draws, losses", medal: true };
}

// drawStandings shows the event's points if there is an event, and else the ratings.
export function drawStandings({ event, standings }) {
  const lines = event ? (event.standings ?? []).map(byPoints) : standings.map(byRating);
  put(byId("standings"), "h2", event ? "Standings · points" : "Standings · rating");
  table.dataset.empty = event ? "Nobody has entered yet" : "No rated game yet";
  standingRows.show(lines.map((line) => line.name)).forEach((row, i) => {
    const { rank, name, detail, value, hint, medal } = lines[i];
    row.dataset.rank = medal ? rank : "";
    put(row, ".rank", rank);
    putName(row.querySelector(".name"), name);
    put(row, ".detail", detail);
    put(row, ".value", value);
    row.querySelector(".detail").title = hint;
  });
}

// turnStandings scrolls to the first row that is not wholly in view, or back to the top.
export function turnStandings() {
  const { top, bottom } = table.getBoundingClientRect();
  const next = [...table.children].find((row) => row.getBoundingClientRect().bottom > bottom + 1);
  table.scrollTo(0, next ? table.scrollTop + next.getBoundingClientRect().top - top : 0);
}

export function drawResults({ results }) {
  resultRows.show(results.map((game) => game.id)).forEach((row, i) => {
    const game = results[i];
    SIDES.forEach((side, i) => {
      putName(row.querySelector("." + side), game[side]);
      row.querySelector("." + side).classList.toggle("won", scores(game)?.[i] === "1");
    });
    row.querySelector(".pairing").setAttribute("aria-label", label(game));
    put(row, ".outcome", scores(game)?.join("–") ?? "–");
    put(row, ".ending", game.ending);
    put(row, ".terms", terms(game));
  });
}
