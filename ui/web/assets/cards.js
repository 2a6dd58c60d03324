// Cards and their buttons. The arbiter words them, and says what each button asks for.
import { byId, element } from "../dom.js";
import { send } from "./link.js";

// A question that appears under a finger must not take that finger's tap.
const GUARD_MS = 400;

export function press({ request, opens, saves, does }) {
  if (saves) Object.assign(element("a", ""), { href: saves, download: "" }).click();
  else byId("menu").close();
  if (opens) open(byId("menu"), opens);
  if (request) send(request);
  does?.();
}

function buttonOf(button) {
  const node = element("button", button.primary ? "button primary" : "button", button.label);
  node.dataset.label = button.label;
  node.onclick = () => press(button);
  return node;
}

// drawCard leaves equal buttons alone, so that a countdown in the text spoils no tap.
export function drawCard(node, card) {
  if (!node.firstChild) node.append(element("div", "words"), element("div", "buttons"));
  const [words, buttons] = node.children;
  node.hidden = !card;
  node.dataset.tone = card?.tone ?? "";
  words.replaceChildren(element("h3", "", card?.title), ...(card?.lines ?? []).map((line) => element("p", "", line)));
  const look = JSON.stringify(card?.buttons ?? []);
  if (buttons.dataset.look === look) return;
  buttons.dataset.look = look;
  buttons.replaceChildren(...(card?.buttons ?? []).map(buttonOf));
  for (const button of card?.sudden ? buttons.children : []) {
    button.disabled = true;
    setTimeout(() => (button.disabled = false), GUARD_MS);
  }
}

export function open(dialog, card) {
  drawCard(dialog.firstElementChild, card);
  if (!card) dialog.close();
  else if (!dialog.open) dialog.showModal();
}

export const closeDialogs = () => document.querySelectorAll("dialog").forEach((dialog) => dialog.close());

for (const dialog of [byId("menu"), byId("chat")]) {
  dialog.onclick = ({ target, clientY }) => {
    if (target === dialog && clientY < dialog.getBoundingClientRect().top) dialog.close();
  };
}

// A phone's back gesture closes a dialog, but a question needs its answer.
byId("question").oncancel = (event) => event.preventDefault();
