// Names come from strangers: they only ever reach the page through textContent.
"use strict";

const POLL_MS = 400;
const LOW_MS = 20000;
const GAP = { x: 28, y: 20 };
// A card is its board plus this many lines of text.
const CARD_LINES = 5;

const byId = (id) => document.getElementById(id);
const copy = (id) => byId(id).content.firstElementChild.cloneNode(true);
const cards = new Map();
const listed = new Map();
let state = null;
let receivedAt = 0;
let lost = false;

function put(root, selector, text) {
  const node = root.querySelector(selector);
  if (node.textContent !== text) node.textContent = text;
}

function shape(name, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

const tile = (x, y, kind) => shape("rect", { x, y, width: 1, height: 1, class: kind });
const whiteToMove = (board) => board.fen.split(" ")[1] === "w";

function position(board) {
  const shapes = [];
  for (let i = 0; i < 64; i++) {
    if ((i + (i >> 3)) % 2) shapes.push(tile(i % 8, i >> 3, "dark"));
  }
  for (const square of board.last_move.match(/[a-h][1-8]/g) ?? []) {
    shapes.push(tile(square.charCodeAt(0) - 97, 8 - square[1], "moved"));
  }
  const checked = board.check && (whiteToMove(board) ? "K" : "k");
  board.fen.split(" ")[0].split("/").forEach((rank, y) => {
    [...rank.replace(/\d/g, (n) => " ".repeat(n))].forEach((piece, x) => {
      if (piece === " ") return;
      if (piece === checked) shapes.push(tile(x, y, "check"));
      const kind = piece.toLowerCase();
      shapes.push(shape("use", { href: "#" + kind, x, y, width: 1, height: 1, class: kind === piece ? "black" : "white" }));
    });
  });
  return shapes;
}

const score = (game) => ({ "1-0": "1–0", "0-1": "0–1", "1/2-1/2": "½–½" })[game.result] ?? "no result";
const reason = (game) => game.termination.replaceAll("_", " ");
const terms = (game) => game.time + (game.rated ? " rated" : " casual");

function linkDownloads(root, game) {
  root.querySelector(".pgn").href = `games/${game.id}/pgn`;
  root.querySelector(".report").href = `games/${game.id}/report`;
}

function fillCard(card, board) {
  ["white", "black"].forEach((side, i) => {
    put(card, `.${side} .name`, board[side]);
    put(card, `.${side} .rating`, String(board.ratings[i] || ""));
  });
  put(card, ".move", board.last_san);
  put(card, ".terms", terms(board));
  put(card, ".ending", board.termination && `${score(board)} · ${reason(board)}`);
  card.classList.toggle("over", board.termination !== "");
  linkDownloads(card, board);
  // A click fills the screen with this game, and another goes back.
  card.querySelector(".frame").href = location.hash === "#" + board.id ? "#" : "#" + board.id;
  const svg = card.querySelector("svg");
  if (svg.getAttribute("aria-label") !== board.fen) {
    svg.setAttribute("aria-label", board.fen);
    svg.replaceChildren(...position(board));
  }
}

function shownBoards() {
  const chosen = state.boards.filter((board) => "#" + board.id === location.hash);
  return chosen.length ? chosen : state.boards;
}

function drawBoards() {
  const boards = shownBoards();
  const ids = boards.map((board) => board.id);
  if (ids.join() !== [...cards.keys()].join()) {
    cards.clear();
    for (const id of ids) cards.set(id, copy("board"));
    byId("boards").replaceChildren(...cards.values());
  }
  for (const board of boards) fillCard(cards.get(board.id), board);
  byId("idle").hidden = boards.length > 0;
  fit(boards.length);
  drawClocks();
}

// fit picks the number of columns that gives the largest boards.
function fit(count) {
  const { clientWidth, clientHeight } = byId("stage");
  const type = (side) => 9 + side / 38;
  let best = { columns: 1, side: 0 };
  for (let columns = 1; columns <= count; columns++) {
    const rows = Math.ceil(count / columns);
    const height = (clientHeight - GAP.y * (rows - 1)) / rows;
    const tallest = (height - CARD_LINES * type(0)) / (1 + CARD_LINES * (type(1) - type(0)));
    const side = Math.floor(Math.min(tallest, (clientWidth - GAP.x * (columns - 1)) / columns) / 8) * 8;
    if (side > best.side) best = { columns, side };
  }
  const style = byId("boards").style;
  style.setProperty("--columns", best.columns);
  style.setProperty("--side", best.side + "px");
  style.setProperty("--type", type(best.side) + "px");
}

function clockText(ms) {
  const seconds = Math.floor(ms / 1000);
  const two = (n) => String(n % 60).padStart(2, "0");
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)}:${two(Math.floor(seconds / 60))}:${two(seconds)}`;
  return `${Math.floor(seconds / 60)}:${two(seconds)}` + (ms < LOW_MS ? "." + (Math.floor(ms / 100) % 10) : "");
}

function drawClocks() {
  if (!state) return;
  for (const board of shownBoards()) {
    const card = cards.get(board.id);
    ["white", "black"].forEach((side, i) => {
      const turn = !board.termination && whiteToMove(board) === (side === "white");
      const spent = turn && board.ticking && !lost ? performance.now() - receivedAt : 0;
      const left = Math.max(0, board.clocks_ms[i] - spent);
      put(card, `.${side} .clock`, clockText(left));
      card.querySelector(`.${side} .clock`).className = "clock" + (turn ? " turn" : "") + (left < LOW_MS ? " low" : "");
    });
  }
}

// drawList leaves an unchanged list alone, so that its links stay clickable.
function drawList(id, template, items, fill) {
  const text = JSON.stringify(items);
  if (listed.get(id) === text) return;
  listed.set(id, text);
  byId(id).replaceChildren(...items.map((item) => {
    const row = copy(template);
    fill(row, item);
    return row;
  }));
}

function draw() {
  if (!state) return;
  document.title = state.title;
  put(document, "#title", state.title);
  put(document, "#join", "pawnterm join " + state.join);
  put(document, "#fingerprint", state.fingerprint);
  drawBoards();
  drawList("standings", "standing", state.standings, (row, account) => {
    put(row, ".name", account.name);
    put(row, ".score", `+${account.wins} =${account.draws} −${account.losses}`);
    put(row, ".rating", account.rating + (account.provisional ? "?" : ""));
  });
  drawList("results", "result", state.results, (row, game) => {
    put(row, ".white", game.white);
    put(row, ".outcome", score(game));
    put(row, ".black", game.black);
    put(row, ".terms", `${reason(game)} · ${terms(game)}`);
    linkDownloads(row, game);
  });
}

async function poll() {
  try {
    const response = await fetch("state.json", { signal: AbortSignal.timeout(5000) });
    state = await response.json();
    receivedAt = performance.now();
    lost = false;
  } catch {
    lost = true;
  }
  setTimeout(poll, POLL_MS);
  put(document, "#status", lost ? "Waiting for the arbiter" : state.playing ? `● ${state.playing} live` : "");
  byId("status").className = lost ? "lost" : "";
  draw();
}

addEventListener("resize", draw);
addEventListener("hashchange", draw);
setInterval(drawClocks, 100);
poll();
