// A card is one game on the stage: its players, their clocks and the board.
import { Board, sideToMove } from "./board.js";
import { LOW_MS, clockText } from "./clock.js";
import { copy, put } from "./dom.js";
import { SIDES, label, linkDownloads, scores, terms } from "./games.js";
import { putName } from "./names.js";

const boards = new WeakMap();

export function newCard(id) {
  const card = copy("card");
  card.dataset.id = id;
  linkDownloads(card, id);
  boards.set(card, new Board(card.querySelector("svg")));
  return card;
}

// fillCard takes a board or, until that has come, a listing.
export function fillCard(card, game, href) {
  const frame = card.querySelector(".frame");
  frame.setAttribute("href", href);
  frame.setAttribute("aria-label", label(game));
  for (const side of SIDES) putName(card.querySelector(`.${side} .name`), game[side]);
  if (!game.fen) return;
  SIDES.forEach((side, i) => {
    put(card, `.${side} .rating`, game.ratings[i] || "");
    put(card, `.${side} .score`, scores(game)?.[i] ?? "");
    card.querySelector(`.player.${side}`).classList.toggle("won", scores(game)?.[i] === "1");
  });
  put(card, ".move", game.last_san);
  put(card, ".terms", terms(game));
  put(card, ".ending", game.ending);
  card.classList.toggle("over", game.termination !== "");
  boards.get(card).draw({ fen: game.fen, lastMove: game.last_move, check: game.check });
}

// tickCard shows the clocks as they read age ms after the board was sent.
export function tickCard(card, board, age) {
  SIDES.forEach((side, i) => {
    const turn = !board.termination && sideToMove(board.fen) === side;
    const left = board.clocks_ms[i] - (turn && board.ticking ? age : 0);
    put(card, `.${side} .clock`, clockText(left));
    const { classList } = card.querySelector(`.${side} .clock`);
    classList.toggle("turn", turn);
    classList.toggle("low", left < LOW_MS);
  });
}
