// A chessboard in an <svg>. It knows no rules, and needs only board.css and the
// pieces' outlines in the document. One unit of its viewBox is a square.

const FILES = "abcdefgh";
const SLIDE_MS = 140;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export function shape(name, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

export const sideToMove = (fen) => (fen.split(" ")[1] === "w" ? "white" : "black");

// piecesOf maps squares, such as "e1", to FEN's letters.
export function piecesOf(fen) {
  const pieces = new Map();
  fen.split(" ")[0].split("/").forEach((rank, row) => {
    [...rank.replace(/\d/g, (n) => " ".repeat(n))].forEach((piece, file) => {
      if (piece !== " ") pieces.set(FILES[file] + (8 - row), piece);
    });
  });
  return pieces;
}

export class Board {
  #flipped;
  #marks = shape("g", {});
  #pieces = shape("g", {});
  #standing = new Map();
  #drawn;

  constructor(svg, { flipped = false } = {}) {
    this.#flipped = flipped;
    svg.setAttribute("viewBox", "0 0 8 8");
    svg.replaceChildren(this.#squares(), this.#marks, this.#coordinates(), this.#pieces);
  }

  // corner is a square's top left.
  corner(square) {
    const [file, rank] = [FILES.indexOf(square[0]), square[1] - 1];
    return this.#flipped ? { x: 7 - file, y: rank } : { x: file, y: 7 - rank };
  }

  // draw takes the last move in UCI. marks maps more squares to classes.
  draw({ fen, lastMove = "", check = false, marks = {} }) {
    const picture = JSON.stringify([fen, lastMove, check, marks]);
    if (picture === this.#drawn) return;
    this.#drawn = picture;
    const pieces = piecesOf(fen);
    const moved = lastMove.match(/[a-h][1-8]/g) ?? [];
    const king = sideToMove(fen) === "white" ? "K" : "k";
    const checked = check ? [...pieces.keys()].filter((square) => pieces.get(square) === king) : [];
    this.#marks.replaceChildren(
      ...moved.map((square) => this.#tile(square, "moved")),
      ...checked.map((square) => this.#tile(square, "check")),
      ...Object.entries(marks).map(([square, kind]) => this.#tile(square, kind)),
    );
    const [from, to] = moved;
    const follows = this.#standing.has(from) && !pieces.has(from);
    this.#place(pieces);
    if (follows && !calm.matches) this.#slide(from, to);
  }

  #place(pieces) {
    for (const [square, { piece, node }] of this.#standing) {
      if (pieces.get(square) === piece) continue;
      node.remove();
      this.#standing.delete(square);
    }
    for (const [square, piece] of pieces) {
      if (this.#standing.has(square)) continue;
      const kind = piece.toLowerCase();
      const side = kind === piece ? "black" : "white";
      const node = shape("use", { href: "#" + kind, ...this.corner(square), width: 1, height: 1, class: side, "data-square": square });
      this.#pieces.append(node);
      this.#standing.set(square, { piece, node });
    }
  }

  #slide(from, to) {
    const [start, end] = [this.corner(from), this.corner(to)];
    const transform = [`translate(${start.x - end.x}px, ${start.y - end.y}px)`, "none"];
    this.#standing.get(to)?.node.animate({ transform }, { duration: SLIDE_MS, easing: "ease-out" });
  }

  #tile(square, kind) {
    return shape("rect", { ...this.corner(square), width: 1, height: 1, class: kind });
  }

  #squares() {
    let d = "";
    for (let y = 0; y < 8; y++) {
      for (let x = 1 - (y % 2); x < 8; x += 2) d += `M${x} ${y}h1v1h-1z`;
    }
    return shape("path", { d, class: "dark" });
  }

  #coordinates() {
    const label = (square, text, dx, dy) => {
      const { x, y } = this.corner(square);
      return shape("text", { x: 100 * x + dx, y: 100 * y + dy, class: (x + y) % 2 ? "on-dark" : "on-light" }, text);
    };
    const [nearRank, leftFile] = this.#flipped ? [8, "h"] : [1, "a"];
    const labels = [...FILES].flatMap((file, i) => [label(file + nearRank, file, 86, 95), label(leftFile + (i + 1), i + 1, 3, 17)]);
    // Browsers raise a font that is under their smallest size.
    return shape("g", { class: "coordinates", transform: "scale(.01)" }, ...labels);
  }
}
