import { byId, element, put } from "../dom.js";
import { send } from "./link.js";

let chat = { lines: [], muted: false };
let read = 0;

const unread = () => chat.lines.filter((line) => !line.mine && line.number > read).pop();

// latestLine is the opponent's newest, until the chat has been opened.
export const latestLine = () => (unread() ? `“${unread().text}”` : "");

export function drawChat(next = chat) {
  chat = next;
  if (byId("chat").open) read = chat.lines[chat.lines.length - 1]?.number ?? read;
  byId("open-chat").classList.toggle("unread", Boolean(unread()));
  put(document, "#mute", chat.muted ? "Unmute" : "Mute");
  byId("lines").replaceChildren(...chat.lines.map(({ mine, text }) => Object.assign(element("li", mine ? "mine" : "", text), { dir: "auto" })));
  byId("lines").scrollTop = byId("lines").scrollHeight;
}

byId("open-chat").onclick = () => (byId("chat").showModal(), drawChat());
byId("close-chat").onclick = () => byId("chat").close();
byId("mute").onclick = () => send({ do: chat.muted ? "unmute" : "mute" });
byId("say").onsubmit = (event) => {
  event.preventDefault();
  const text = byId("words").value.trim();
  if (text && send({ do: "say", text })) byId("words").value = "";
};
