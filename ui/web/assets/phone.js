// A guest's phone. The arbiter sends the parts of the screen that changed, and this draws them.
import { byId, notify, put } from "../dom.js";
import { closeDialogs, open } from "./cards.js";
import { drawChat } from "./chat.js";
import { keep, kept } from "./kept.js";
import { connect } from "./link.js";
import { drawLobby } from "./lobby.js";
import { drawTable, followLine, repeatLostMove, takeSeat } from "./table.js";

let screen = {};

function show(id) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
}

function welcome(refusal) {
  closeDialogs();
  show("welcome");
  put(document, "#refusal", refusal);
  byId("arrive").hidden = Boolean(kept.token);
  byId("return").hidden = !kept.token;
  byId("enter").disabled = false;
  byId("name").focus();
}

function buzz() {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(80);
}

function hear({ ended, token, parts = {}, line, answered, notices = [] }) {
  if (ended) return welcome(ended);
  const before = token ? {} : screen;
  screen = { ...before, ...parts, answered: answered ?? before.answered };
  const { table, question } = screen;
  if (table?.game !== before.table?.game) closeDialogs();
  if (table && table.game !== before.table?.game) takeSeat(table), buzz();
  if (table?.over && !before.table?.over) byId("menu").close();
  if (question?.sudden && !before.question) buzz();
  if (parts.chat) drawChat(parts.chat);
  if (line) followLine(line);
  show(table ? "table" : "lobby");
  if (table && token) repeatLostMove();
  if (table) drawTable(screen);
  else if (Object.keys(parts).length) drawLobby(screen);
  open(byId("question"), question);
  const onCard = table ? byId("card").textContent : "";
  notices.filter((notice) => !onCard.includes(notice)).forEach(notify);
}

byId("arrive").onsubmit = (event) => {
  event.preventDefault();
  keep({ name: byId("name").value });
  byId("enter").disabled = true;
  connect(hear, { name: kept.name, invite: byId("invite").value });
};
byId("return").onclick = () => connect(hear);
byId("rename").onclick = () => open(byId("menu"), {
  title: "Start again as a new guest?",
  lines: ["This phone forgets your games and your place in an event. Save what you want to keep first."],
  buttons: [{ label: "Cancel" }, { label: "Start again", primary: true, does: () => (keep({ token: "" }), location.reload()) }],
});
byId("name").value = kept.name;
byId("invite").required = !(byId("invite").hidden = document.body.dataset.invite !== "true");

if (kept.token) connect(hear);
else welcome("");
