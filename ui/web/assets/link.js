// The socket to the guest's session. It comes back by itself, until the arbiter ends it.
import { byId, notify } from "../dom.js";
import { keep, kept } from "./kept.js";

// The arbiter speaks every 2 s. A phone that slept, or changed networks, is not told that its socket died.
const SILENCE_MS = 5000;
const RETRY_MS = 1000;

let socket = null;
let greeting, listener, timer;
let seated = false;
let ahead = 0;
let sent = 0;

// now is the session's clock.
export const now = () => performance.now() + ahead;

// connect takes a name, or nothing to return to the kept seat.
export function connect(onMessage, arrival) {
  [listener, greeting] = [onMessage, arrival];
  dial();
}

function hangUp() {
  clearTimeout(timer);
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  [socket, seated] = [null, false];
}

function dialIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(() => (showLost(), dial()), ms);
}

function showLost() {
  seated = false;
  byId("offline").hidden = false;
}

function dial() {
  hangUp();
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => socket.send(JSON.stringify(greeting ?? { token: kept.token }));
  socket.onmessage = ({ data }) => hear(JSON.parse(data));
  socket.onclose = () => (showLost(), dialIn(RETRY_MS * (0.5 + Math.random())));
  dialIn(2 * SILENCE_MS);
}

function hear(message) {
  byId("offline").hidden = true;
  if (message.ended) {
    hangUp();
    if (message.forget) keep({ token: "" });
  } else {
    dialIn(SILENCE_MS);
    // The message that came fastest gives the best reading.
    ahead = Math.max(message.token ? -Infinity : ahead, message.now - performance.now());
    if (message.token) {
      keep({ token: message.token });
      [seated, greeting, sent] = [true, undefined, 0];
    }
  }
  listener(message);
}

// send returns the number that the answer will have, or 0. Nothing is kept for
// later: the game may have moved on by then.
export function send(request) {
  if (!seated) {
    notify("Not connected. Trying again…");
    return 0;
  }
  socket.send(JSON.stringify(request));
  return ++sent;
}

function wake() {
  if (socket && !document.hidden) dialIn(seated ? 2500 : 0);
}
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
