import { element } from "../dom.js";

const MARK = document.body.dataset.mark;

// putName dims a guest's mark, which a name that doesn't fit never loses.
export function putName(node, name) {
  if (node.textContent === name) return;
  const mark = name.startsWith(MARK) ? MARK : "";
  node.replaceChildren(element("small", "mark", mark), Object.assign(element("span", "", name.slice(mark.length)), { dir: "auto" }));
}
