import { byId, copy, element, put, Rows } from "../dom.js";
import { folded } from "../names.js";
import { drawCard, press } from "./cards.js";
import { keep, kept } from "./kept.js";
import { send } from "./link.js";
import { putName } from "./name.js";

const SEARCH_FROM = 10;
const lists = Object.fromEntries(["unfinished", "peers"].map((id) => [id, new Rows(byId(id), () => copy("row"))]));
const times = new Rows(byId("times"), (value) => Object.assign(element("button", "button", value), { value }));
let shown;
let peerOrder = [];
let touchedAt = -Infinity;

const terms = () => ({ time: kept.time, color: kept.color });

function drawRows(id, rows, onTap) {
  lists[id].show(rows.map((row) => row.key)).forEach((node, i) => {
    const row = rows[i];
    putName(node.querySelector(".name"), row.name);
    put(node, ".detail", row.detail ?? "");
    put(node, ".verb", row.label);
    node.classList.toggle("quiet", !row.primary);
    node.onclick = () => onTap(row);
  });
}

// steadied keeps the rows in their places while a finger is about: newcomers go last.
function steadied(peers) {
  const place = new Map(performance.now() - touchedAt < 5000 ? peerOrder.map((key, i) => [key, i]) : []);
  const sorted = [...peers].sort((a, b) => (place.get(a.key) ?? place.size) - (place.get(b.key) ?? place.size));
  peerOrder = sorted.map((peer) => peer.key);
  return sorted;
}

function drawEvent(event) {
  byId("event").hidden = !event;
  drawCard(byId("event-card"), event?.card);
  byId("standings").replaceChildren(...(event?.standings ?? []).map(({ rank, name, points, ours }) => {
    const row = element("li", ours ? "ours" : "");
    row.append(element("span", "rank", rank), element("span", "name"), element("b", "", points));
    putName(row.children[1], name);
    return row;
  }));
}

export function drawLobby(screen = shown) {
  const { lobby, event } = (shown = screen);
  putName(byId("me"), lobby.me);
  byId("public").setAttribute("aria-checked", lobby.public);
  drawEvent(event);
  times.show(lobby.times);
  for (const [id, value] of [["times", kept.time], ["colors", kept.color]]) {
    for (const button of byId(id).children) button.setAttribute("aria-pressed", button.value === value);
  }
  for (let level = byId("level").length + 1; level <= lobby.levels; level++) {
    byId("level").add(new Option(`Level ${level}`, level, false, level === kept.level));
  }
  const wanted = folded(byId("find").value);
  const peers = steadied(lobby.peers).filter((peer) => folded(peer.name).includes(wanted));
  byId("find").hidden = lobby.peers.length < SEARCH_FROM && !wanted;
  put(document, "#nobody", peers.length ? "" : wanted ? "Nobody here has such a name." : "Nobody else is here yet. Others appear as they join.");
  drawRows("peers", peers, (peer) => send({ ...peer.request, ...terms() }));
  drawRows("unfinished", lobby.unfinished, press);
  byId("games").href = lobby.games;
}

for (const [id, setting] of [["times", "time"], ["colors", "color"]]) {
  byId(id).onclick = ({ target }) => target.value && (keep({ [setting]: target.value }), drawLobby());
}
byId("level").onchange = ({ target }) => keep({ level: Number(target.value) });
byId("bot").onclick = () => send({ do: "bot", level: kept.level, ...terms() });
byId("public").onclick = () => send({ do: shown.lobby.public ? "private" : "public" });
byId("find").oninput = () => drawLobby();
byId("lobby").onpointerdown = () => (touchedAt = performance.now());
