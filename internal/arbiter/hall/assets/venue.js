// The hall's name, and the ways into it.
import { byId, element, put } from "./dom.js";

// putCommand lets a line break only between its words.
function putCommand(id, command) {
  const words = command.split(" ").flatMap((word) => [" ", element("span", "word", word)]);
  byId(id).replaceChildren(...words.slice(1));
}

export function drawVenue({ title, page, join, invite, fingerprint, ssh, play }) {
  document.title = title;
  put(document, "#title", title);
  putCommand("address", page.replace(/^http:\/\/|\/$/g, ""));
  putCommand("command", `pawnterm join ${join}` + (invite ? " --invite CODE" : ""));
  byId("invite").hidden = !invite;
  put(document, "#fingerprint", fingerprint);
  byId("by-ssh").hidden = !ssh;
  putCommand("ssh", ssh ?? "");
  Object.assign(byId("play"), { hidden: !play, href: play ?? "" });
}

export function drawStatus({ lostAt, listed }) {
  const playing = [...listed.values()].filter((game) => !game.over && !game.awaited).length;
  const lost = lostAt !== null;
  put(document, "#status", lost ? "Waiting for the arbiter" : playing ? `${playing} live` : "");
  byId("status").classList.toggle("lost", lost);
}
