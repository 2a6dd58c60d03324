// The stage shows a page of boards, or the one game whose id is in the address.
import { fillCard, newCard, tickCard } from "./card.js";
import { Rows, byId, put } from "./dom.js";
import { drawIdle, drawPodium } from "./event.js";
import { fetchGame } from "./games.js";
import { fit, pagesOf, phone } from "./layout.js";
import { folded } from "./names.js";

const REFETCH_MS = 3000;
// With fewer games than this, the eye finds a player sooner than a search.
const FIND_FROM = 7;

const byStart = (a, b) => a.began_ms - b.began_ms || (a.id < b.id ? -1 : 1);
const openedGame = () => location.hash.match(/^#([0-9a-f]+)$/i)?.[1].toLowerCase();
// focusedGame is the one that the keyboard is on.
const focusedGame = () => document.querySelector(".card:has(:focus-visible)")?.dataset.id;

export class Stage {
  #feed;
  #cards = new Rows(byId("boards"), newCard);
  #shown = [];
  #page = 0;
  #opened = openedGame();
  // #fetched is the newest request for an opened game that is not live.
  #fetched = {};

  constructor(feed) {
    this.#feed = feed;
    addEventListener("hashchange", () => this.#navigate());
    addEventListener("keydown", (key) => this.#press(key));
    byId("find").addEventListener("input", () => this.turn(-this.#page));
    byId("previous").addEventListener("click", () => this.turn(-1));
    byId("next").addEventListener("click", () => this.turn(1));
    phone.addEventListener("change", () => this.draw());
    new ResizeObserver(() => this.#fit()).observe(byId("room"));
  }

  // turn goes round, from the last page to the first.
  turn(by) {
    if (this.#opened) return;
    if (focusedGame()) byId("stage").focus({ preventScroll: true });
    const count = this.#pages().length;
    this.#page = count && (this.#page + by + count) % count;
    this.draw();
    scrollTo(0, 0);
  }

  // draw shows the page that has the game kept, which by default is the one with the focus.
  draw(kept = focusedGame()) {
    const pages = this.#opened ? [] : this.#pages();
    const keptPage = pages.findIndex((page) => page.includes(kept));
    if (!this.#opened) this.#page = keptPage >= 0 ? keptPage : Math.max(Math.min(this.#page, pages.length - 1), 0);
    const wanted = this.#opened ? [this.#opened] : (pages[this.#page] ?? []);
    this.#feed.watch(wanted);
    this.#fetchOpened();
    this.#shown = wanted.filter((id) => this.#game(id));
    this.#cards.show(this.#shown);
    this.#drawAround(pages.length);
    this.#fit();
    this.fill(this.#shown);
  }

  // fill redraws those of some games that are shown.
  fill(ids) {
    for (const id of ids.filter((id) => this.#shown.includes(id))) {
      fillCard(this.#cards.get(id), this.#game(id), this.#opened ? "#" : "#" + id);
    }
    this.tick();
  }

  tick() {
    for (const id of this.#shown) {
      const board = this.#feed.boards.get(id);
      if (board) tickCard(this.#cards.get(id), board, this.#feed.age(board));
    }
  }

  #game(id) {
    return this.#feed.boards.get(id) ?? this.#feed.listed.get(id);
  }

  // The board with the focus stays, also once its game has left the arbiter's list.
  #pages() {
    const { listed, boards } = this.#feed;
    const focused = focusedGame();
    const games = [...listed.values(), ...(boards.has(focused) && !listed.has(focused) ? [boards.get(focused)] : [])];
    const sought = folded(byId("find").value);
    const found = sought ? games.filter((game) => folded(`${game.white}\n${game.black}`).includes(sought)) : games;
    return pagesOf(found.sort(byStart).map((game) => game.id));
  }

  #fit() {
    fit(byId("boards"), this.#shown.length);
  }

  #drawAround(pageCount) {
    const { listed, event, venue } = this.#feed;
    const sought = !this.#opened && byId("find").value.trim();
    const empty = this.#shown.length === 0;
    byId("stage").classList.toggle("single", Boolean(this.#opened));
    byId("boards").classList.toggle("few", this.#shown.length <= 2);
    byId("back").hidden = !this.#opened;
    byId("find").hidden = Boolean(this.#opened) || (listed.size < FIND_FROM && !sought);
    byId("pager").hidden = pageCount < 2;
    put(document, "#page", `${this.#page + 1} / ${pageCount}`);
    byId("room").hidden = empty;
    byId("nothing").hidden = !empty || !(this.#opened || sought);
    put(document, "#nothing", sought ? `Nobody called “${sought}” is playing.` : (this.#fetched.failure ?? ""));
    const celebrates = drawPodium(this.#opened || sought ? null : event);
    byId("idle").hidden = !venue || !empty || celebrates || !byId("nothing").hidden;
    drawIdle(event, venue?.play);
  }

  // A link to a game works for good: one that is no longer live comes from the arbiter's disk.
  async #fetchOpened() {
    const id = this.#opened;
    const { venue, listed, boards } = this.#feed;
    const recent = this.#fetched.id === id && performance.now() - this.#fetched.at < REFETCH_MS;
    if (!id || !venue || listed.has(id) || boards.get(id)?.termination || recent) return;
    const request = (this.#fetched = { id, at: performance.now(), failure: this.#fetched.id === id ? this.#fetched.failure : null });
    try {
      const board = JSON.parse(await (await fetchGame(id, "board")).text());
      if (!listed.has(id)) this.#feed.keep(board);
    } catch (error) {
      request.failure = error.message;
    }
    this.draw();
  }

  #navigate() {
    const left = this.#opened;
    this.#opened = openedGame();
    this.#fetched = {};
    if (left && !this.#opened && !this.#feed.listed.has(left)) byId("stage").focus({ preventScroll: true });
    this.draw(left);
    if (this.#opened) scrollTo(0, 0);
    else this.#cards.get(left)?.querySelector(".frame").focus();
  }

  #press({ key, target, altKey, ctrlKey, metaKey }) {
    if (key === "Escape" && this.#opened) location.hash = "";
    if (byId("pager").hidden || target === byId("find") || altKey || ctrlKey || metaKey) return;
    if (key === "ArrowRight" || key === "PageDown") this.turn(1);
    if (key === "ArrowLeft" || key === "PageUp") this.turn(-1);
  }
}
