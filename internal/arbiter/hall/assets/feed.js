// The connection to the arbiter, and all that it has said.

const SILENCE_MS = 7000;
const RETRY_MS = 1000;
// After a restart the arbiter lists a game only once its players are back.
const RETURN_MS = 20000;

export class Feed {
  venue = null;
  event = null;
  standings = [];
  results = [];
  // listed has every live game, and boards the positions of those that are watched.
  listed = new Map();
  boards = new Map();
  // lostAt is when the connection was last heard, or null while it holds.
  lostAt = null;

  #changed;
  #socket = null;
  #watched = [];
  #heardAt = performance.now();
  #clockOffset = 0;

  // changed is called with each message, and with {} when the connection is lost.
  constructor(changed) {
    this.#changed = changed;
    this.#connect();
  }

  // now is the arbiter's time: a phone's own may be minutes off.
  now() {
    return this.#clockOffset + (this.lostAt ?? performance.now());
  }

  // age is how long a board's clock has run since it was sent.
  age(board) {
    return Math.max((board.frozenAt ?? performance.now()) - board.receivedAt, 0);
  }

  // keep takes a board, also one that was fetched.
  keep(board) {
    if (this.#watched.includes(board.id)) this.boards.set(board.id, { ...board, receivedAt: performance.now() });
  }

  watch(ids) {
    if (ids.join() === this.#watched.join()) return;
    this.#watched = ids;
    for (const id of this.boards.keys()) {
      if (!ids.includes(id)) this.boards.delete(id);
    }
    this.#sendWatch();
  }

  #sendWatch() {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify({ watch: this.#watched }));
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(new URL("live", location.href).href.replace(/^http/, "ws")));
    const lose = () => {
      clearTimeout(watchdog);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
      this.#lose();
    };
    let watchdog = setTimeout(lose, SILENCE_MS);
    let first = true;
    socket.onopen = () => this.#sendWatch();
    socket.onclose = lose;
    socket.onmessage = ({ data }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(lose, SILENCE_MS);
      this.#take(JSON.parse(data), first);
      first = false;
    };
  }

  #lose() {
    this.lostAt ??= this.#heardAt;
    for (const board of this.boards.values()) board.frozenAt ??= performance.now();
    // The random part keeps a hall's phones from all coming back at once.
    setTimeout(() => this.#connect(), RETRY_MS * (0.5 + Math.random()));
    this.#changed({});
  }

  // The games of the last connection keep their places for a while.
  #awaitListed() {
    const games = [...this.listed.values()];
    for (const game of games) game.awaited = true;
    setTimeout(() => {
      const unlisted = games.filter((game) => this.listed.get(game.id) === game).map((game) => game.id);
      if (this.lostAt === null && unlisted.length > 0) this.#take({ unlisted }, false);
    }, RETURN_MS);
  }

  #take(message, first) {
    this.lostAt = null;
    this.#heardAt = performance.now();
    if (first) this.#awaitListed();
    if (message.now_ms) this.#clockOffset = message.now_ms - this.#heardAt;
    for (const section of ["venue", "event", "standings", "results"]) {
      if (section in message) this[section] = message[section];
    }
    for (const game of message.listed ?? []) this.listed.set(game.id, game);
    for (const id of message.unlisted ?? []) {
      this.listed.delete(id);
      if (this.boards.has(id)) this.boards.get(id).frozenAt ??= this.#heardAt;
    }
    for (const board of message.boards ?? []) this.keep(board);
    this.#changed(message);
  }
}
