// A board that takes taps and drags. It knows no rules: it is told where each piece may go.
import { Board, piecesOf, shape } from "../board.js";

const PROMOTIONS = "qnrb";
const SQUARES = [..."87654321"].flatMap((rank) => [..."abcdefgh"].map((file) => file + rank));
// In squares: how far a finger slips before a tap is a drag, and how a dragged piece clears the finger.
const SLIP = 0.2;
const LIFT = { size: 1.6, rise: 0.45 };

const prevent = (event) => event.preventDefault();
const ends = (move = "") => move.match(/[a-h][1-8]/g) ?? [];

// shifted is fen with one piece put elsewhere. What else the move does comes from the arbiter.
function shifted(fen, move) {
  const [pieces, [from, to]] = [piecesOf(fen), ends(move)];
  const piece = pieces.get(from);
  pieces.set(to, !move[4] ? piece : piece === "P" ? move[4].toUpperCase() : move[4]).delete(from);
  return SQUARES.map((square) => pieces.get(square) ?? 1).join("").match(/.{8}/g).join("/");
}

export class Hand {
  #svg; #board; #side; #onMove; #onCancel;
  #hints = shape("g", {});
  #above = shape("g", {});
  #scene;
  #held = null; // a square
  #drag = null; // the finger that is on the held piece
  #promoting = null; // a move that lacks its piece
  #sent = null; // a move that is shown before the arbiter has answered

  // onMove returns the number of the answer to wait for, or 0.
  constructor(svg, side, { onMove, onCancel }) {
    [this.#svg, this.#side, this.#onMove, this.#onCancel] = [svg, side, onMove, onCancel];
    this.#board = new Board(svg, { flipped: side === "black" });
    svg.append(this.#hints, this.#above);
    svg.onpointerdown = (event) => event.isPrimary && this.#press(event);
    svg.onpointermove = (event) => event.isPrimary && this.#move(event);
    svg.onpointerup = (event) => event.isPrimary && this.#release(event);
    svg.onpointercancel = () => ((this.#drag = null), this.#draw());
    // Or a quick drag counts as a fling, and the browser spends the next tap on stopping it.
    for (const kind of ["touchstart", "contextmenu"]) svg.addEventListener(kind, prevent, { passive: false });
  }

  // show takes a position and, if it may be played in, its targets. A held piece
  // stays in the hand through the opponent's move.
  show(scene, answered) {
    if (answered >= this.#sent?.number || scene.fen !== this.#scene?.fen) this.#sent = null;
    this.#scene = scene;
    if (!this.#isOurs(this.#held)) this.#held = this.#drag = null;
    if (this.#promoting && !scene.promotions?.includes(this.#promoting)) this.#promoting = null;
    this.#draw();
  }

  get #position() {
    const { move, premove } = this.#sent ?? {};
    return move && !premove ? shifted(this.#scene.fen, move) : this.#scene.fen;
  }

  #isOurs(square) {
    const piece = piecesOf(this.#position).get(square);
    return Boolean(this.#scene.targets && piece) && (piece === piece.toUpperCase()) === (this.#side === "white");
  }

  // targets maps the squares that the held piece may go to, to their moves.
  get #targets() {
    return (this.#sent && !this.#sent.premove ? null : this.#scene.targets?.[this.#held]) ?? {};
  }

  #locate({ clientX, clientY }) {
    const box = this.#svg.getBoundingClientRect();
    const [x, y] = [(8 * (clientX - box.left)) / box.width, (8 * (clientY - box.top)) / box.height];
    const under = (corner) => corner.x === Math.floor(x) && corner.y === Math.floor(y);
    return { x, y, square: SQUARES.find((square) => under(this.#board.corner(square))) };
  }

  #press(event) {
    const at = this.#locate(event);
    if (event.button === 0 && this.#promoting) {
      const [move, kind] = [this.#promoting, PROMOTIONS[this.#choices().indexOf(at.square)]];
      this.#promoting = null;
      if (kind) this.#send(move + kind, false);
    } else if (event.button === 0 && this.#targets[at.square]) {
      this.#play(this.#targets[at.square], true);
    } else if (event.button === 0 && this.#isOurs(at.square)) {
      this.#drag = { start: at, again: this.#held === at.square, touch: event.pointerType === "touch" };
      this.#held = at.square;
      this.#svg.setPointerCapture(event.pointerId);
    } else {
      this.#held = this.#promoting = null;
      this.#onCancel();
    }
    this.#draw();
  }

  #move(event) {
    const [drag, at] = [this.#drag, this.#locate(event)];
    if (!drag || (!drag.at && Math.hypot(at.x - drag.start.x, at.y - drag.start.y) < SLIP)) return;
    drag.at = at;
    this.#drawAbove();
  }

  #release(event) {
    const [drag, { square }] = [this.#drag, this.#locate(event)];
    if (!drag) return;
    this.#drag = null;
    if (drag.at && this.#targets[square]) this.#play(this.#targets[square], false);
    else if (square === this.#held ? drag.again : drag.at) this.#held = null;
    this.#draw();
  }

  #play(move, slides) {
    this.#held = null;
    if (this.#scene.promotions?.includes(move)) this.#promoting = move;
    else this.#send(move, slides);
  }

  #send(move, slides) {
    const number = this.#onMove(move);
    if (number) this.#sent = { move, number, slides, premove: !this.#scene.ourTurn };
  }

  // choices are where the promotions are offered: down the file from the pawn's goal.
  #choices() {
    const [file, rank] = ends(this.#promoting)[1];
    return [...(rank === "8" ? "8765" : "1234")].map((row) => file + row);
  }

  #draw() {
    const sent = this.#sent;
    const played = sent && !sent.premove;
    const premove = sent?.premove ? sent.move : this.#scene.premove;
    const marks = Object.fromEntries([
      ...ends(played && !sent.slides ? sent.move : "").map((square) => [square, "moved"]),
      ...ends(premove).map((square) => [square, "premove"]),
      ...(this.#held ? [[this.#held, "held"]] : []),
    ]);
    this.#board.draw(played ? { fen: this.#position, lastMove: sent.slides ? sent.move : "", marks } : { ...this.#scene, marks });
    const pieces = piecesOf(this.#position);
    this.#hints.setAttribute("class", this.#scene.ourTurn ? "hints" : "hints early");
    this.#hints.replaceChildren(...Object.keys(this.#targets).map((square) => {
      const { x, y } = this.#board.corner(square);
      const look = pieces.has(square) ? { class: "ring", r: 0.45 } : { class: "spot", r: 0.15 };
      return shape("circle", { cx: x + 0.5, cy: y + 0.5, "data-target": square, ...look });
    }));
    this.#drawAbove();
  }

  #drawAbove() {
    const at = this.#drag?.at;
    const lifted = at ? this.#held : ends(this.#promoting ?? "")[0];
    for (const node of this.#svg.querySelectorAll("use[data-square]")) node.classList.toggle("lifted", node.dataset.square === lifted);
    this.#above.replaceChildren(...(at ? this.#dragged(at) : this.#promoting ? this.#picker() : []));
  }

  #piece(kind, x, y, size) {
    return shape("use", { href: "#" + kind, x: x - size / 2, y: y - size / 2, width: size, height: size, class: this.#side });
  }

  #dragged({ x, y, square }) {
    const { size, rise } = this.#drag.touch ? LIFT : { size: 1, rise: 0 };
    const piece = this.#piece(piecesOf(this.#position).get(this.#held).toLowerCase(), x, y - rise, size);
    return this.#targets[square] ? [shape("circle", { cx: Math.floor(x) + 0.5, cy: Math.floor(y) + 0.5, r: 0.9, class: "halo" }), piece] : [piece];
  }

  #picker() {
    return [shape("rect", { width: 8, height: 8, class: "shade" }), ...this.#choices().flatMap((square, i) => {
      const { x, y } = this.#board.corner(square);
      return [shape("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.49, class: "choice" }), this.#piece(PROMOTIONS[i], x + 0.5, y + 0.48, 0.84)];
    })];
  }
}
