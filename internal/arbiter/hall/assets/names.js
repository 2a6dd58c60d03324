// A name that doesn't fit loses its end, unless another begins alike: then it
// first loses what the two share, as in "Chr… Walken" and "Chr… Wren".
import { element } from "./dom.js";

const MIN_SHARED = 8;
const graphemes = new Intl.Segmenter();
let shared = new Map();

// A guest's name is certified with this prefix, which shows as a mark that is never cut off.
const GUEST = /^guest~/;

function sharedLength(a, b = "") {
  let n = 0;
  while (n < a.length && a[n] === b[n]) n++;
  return n;
}

// learnNames takes every name on the page.
export function learnNames(names) {
  const sorted = [...new Set(names.map((name) => name.replace(GUEST, "")))].sort();
  shared = new Map(sorted.map((name, i) => [name, Math.max(sharedLength(name, sorted[i - 1]), sharedLength(name, sorted[i + 1]))]));
}

// cutOf is where the telling part of a name begins: at its word if that is near, and never inside a letter.
function cutOf(name) {
  const differs = shared.get(name) ?? 0;
  if (differs < MIN_SHARED || differs === name.length) return 0;
  const space = name.lastIndexOf(" ", differs - 1);
  return space > 0 && differs - space <= 4 ? space : graphemes.segment(name).containing(differs - 1).index;
}

export function putName(node, whole) {
  const name = whole.replace(GUEST, "");
  const cut = cutOf(name);
  const look = `${cut} ${whole}`;
  if (node.dataset.look === look) return;
  Object.assign(node, { dir: "auto", title: whole }).dataset.look = look;
  node.replaceChildren(element("span", "telling", name.slice(cut)));
  if (cut > 0) node.prepend(element("span", "shared", name.slice(0, cut)));
  if (name !== whole) node.append(element("small", "guest", "guest"));
}

// folded is for searches, which mind neither case nor accents.
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
