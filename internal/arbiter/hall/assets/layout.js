// How many boards share the stage, and how large they are. On a phone the styles decide.

export const phone = matchMedia("(max-width: 860px), (max-height: 500px)");
const perPage = () => (phone.matches ? 12 : 10);

const GAP = { x: 28, y: 16 };
// A card is its board plus this many lines of text.
const CARD_LINES = 5.4;
const typeFor = (side) => 10 + side / 42;

// pagesOf shares the items evenly, so that the last page is not one lonely board.
export function pagesOf(items) {
  const count = Math.ceil(items.length / perPage());
  const start = (page) => Math.ceil((page * items.length) / count);
  return Array.from({ length: count }, (_, page) => items.slice(start(page), start(page + 1)));
}

// fit picks the number of columns that gives the largest boards in the grid's parent.
export function fit(grid, count) {
  const { clientWidth, clientHeight } = grid.parentElement;
  let best = { columns: 1, side: 0 };
  for (let columns = 1; columns <= count; columns++) {
    const rows = Math.ceil(count / columns);
    const height = (clientHeight - GAP.y * (rows - 1)) / rows;
    const tallest = (height - CARD_LINES * typeFor(0)) / (1 + CARD_LINES * (typeFor(1) - typeFor(0)));
    const side = Math.floor(Math.min(tallest, (clientWidth - GAP.x * (columns - 1)) / columns) / 8) * 8;
    if (side > best.side) best = { columns, side };
  }
  const lengths = { "--side": best.side, "--type": typeFor(best.side), "--gap-x": GAP.x, "--gap-y": GAP.y };
  grid.style.setProperty("--columns", best.columns);
  for (const [name, pixels] of Object.entries(lengths)) grid.style.setProperty(name, pixels + "px");
}
