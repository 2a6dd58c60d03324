import { sideToMove } from "../board.js";
import { clockText } from "../clock.js";
import { byId, copy, element, put, Rows } from "../dom.js";
import { drawCard, press } from "./cards.js";
import { latestLine } from "./chat.js";
import { Hand } from "./hand.js";
import { now, send } from "./link.js";
import { putName } from "./name.js";

const tools = new Rows(byId("tools"), () => copy("tool"));
let screen, game, hand;
let positions = []; // from the first, each with the move that led to it
let browsing = null; // a ply, or null for the newest
let unanswered = null; // a move, and the number of its answer

const newest = () => positions.length - 1;

// followLine takes the positions that replace all but the first few.
export function followLine({ keep, add }) {
  positions = [...positions.slice(0, keep), ...(add ?? [])];
  browsing = null; // a player must see the move: the clock is running
  const list = byId("moves");
  while (list.children.length > Math.max(keep - 1, 0)) list.lastChild.remove();
  for (let ply = list.children.length + 1; ply <= newest(); ply++) {
    const item = element("li", "", positions[ply].san);
    if (ply % 2) item.dataset.number = (ply + 1) / 2 + ".";
    item.onclick = () => browse(ply);
    list.append(item);
  }
}

function browse(ply) {
  browsing = ply >= newest() ? null : Math.max(ply, 0);
  drawTable(screen);
}

function sendMove(request) {
  const number = send(request);
  unanswered = number ? { request, number } : null;
  return number;
}

// repeatLostMove is for a new connection: the last may have been dead when the move went into it.
export function repeatLostMove() {
  const { request } = unanswered ?? {};
  unanswered = null;
  if (request?.game === game && request.ply === newest()) sendMove(request);
}

// cancel is a tap that picks up nothing.
function cancel() {
  if (browsing !== null) return browse(newest());
  if (screen.table.premove || (unanswered && !screen.table.us.turn)) {
    unanswered = null;
    send({ do: "drop-premove", game });
  }
}

// takeSeat begins a game, or goes on with one over a new connection.
export function takeSeat(table) {
  game = table.game;
  hand = new Hand(byId("board"), table.side, {
    onMove: (move) => sendMove({ do: "move", game, ply: newest(), move }),
    onCancel: cancel,
  });
}

function drawPlayer(node, player) {
  putName(node.querySelector(".name"), player.name);
  const taken = node.querySelector(".taken");
  const look = player.taken + player.lead;
  if (taken.dataset.look === look) return;
  taken.dataset.look = look;
  taken.replaceChildren(...[...player.taken].map((kind) => {
    const piece = copy("piece");
    piece.firstChild.setAttribute("href", "#" + kind);
    return piece;
  }), player.lead > 0 ? ` +${player.lead}` : "");
}

function drawClocks() {
  const table = screen?.table;
  if (!table) return;
  for (const id of ["us", "them"]) {
    const { clock, turn } = table[id];
    const left = clock - (turn && table.ticking ? Math.max(now() - table.since, 0) : 0);
    put(byId(id), ".clock", clockText(left));
    byId(id).querySelector(".clock").className = "clock" + (turn ? " turn" : "") + (left < table.lowTime ? " low" : "");
  }
}

function drawMoves(ply) {
  const list = byId("moves");
  list.querySelector(".shown")?.classList.remove("shown");
  const item = list.children[ply - 1];
  item?.classList.add("shown");
  const at = [game, ply, list.clientWidth].join();
  if (list.dataset.at !== at) list.scrollLeft = item ? item.offsetLeft - list.clientWidth / 2 : 0;
  list.dataset.at = at;
  list.dataset.empty = screen.table.terms;
  byId("back").disabled = ply === 0;
  byId("forward").disabled = browsing === null;
}

export function drawTable(next) {
  const { table, card, answered } = (screen = next);
  if (answered >= unanswered?.number) unanswered = null;
  const ply = browsing ?? newest();
  const { targets, promotions, premove } = browsing === null ? table : {};
  hand.show({ ...positions[ply], targets, promotions, premove, ourTurn: table.us.turn }, answered);
  byId("board").setAttribute("aria-label", `The board, with ${sideToMove(positions[ply].fen)} to move`);
  byId("board").classList.toggle("past", browsing !== null && Boolean(table.targets));
  drawPlayer(byId("us"), table.us);
  drawPlayer(byId("them"), table.them);
  drawClocks();
  drawMoves(ply);
  drawCard(byId("card"), card);
  put(document, "#aside", card ? "" : `${table.aside}\n${latestLine()}`.trim());
  tools.show(table.tools.map((tool) => tool.icon)).forEach((node, i) => {
    const tool = table.tools[i];
    node.querySelector("use").setAttribute("href", "#icon-" + tool.icon);
    put(node, "span", tool.label);
    Object.assign(node, { disabled: !tool.request && !tool.opens, onclick: () => press(tool) }).dataset.label = tool.label;
  });
}

byId("back").onclick = () => browse((browsing ?? newest()) - 1);
byId("forward").onclick = () => browse((browsing ?? newest()) + 1);
addEventListener("resize", () => byId("table").hidden || drawTable(screen));
setInterval(drawClocks, 50);
