// Names come from strangers: they only ever reach the page through textContent.

export const byId = (id) => document.getElementById(id);
export const copy = (template) => byId(template).content.firstElementChild.cloneNode(true);

// put leaves equal text alone, so that a selection in it survives.
export function put(root, selector, text) {
  const node = root.querySelector(selector);
  if (node.textContent !== String(text)) node.textContent = text;
}

export function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Rows keeps one child of a container for each key, so that the focus stays where it is.
export class Rows {
  #container;
  #make;
  #nodes = new Map();

  constructor(container, make) {
    this.#container = container;
    this.#make = make;
  }

  get(key) {
    return this.#nodes.get(key);
  }

  // show returns the keys' nodes, in their order.
  show(keys) {
    const wanted = new Map(keys.map((key) => [key, this.#nodes.get(key) ?? this.#make(key)]));
    for (const [key, node] of this.#nodes) {
      if (!wanted.has(key)) node.remove();
    }
    this.#nodes = wanted;
    let next = this.#container.firstElementChild;
    for (const node of wanted.values()) {
      // To move a node takes its focus away, so the others move around that one.
      if (node === next || node.contains(document.activeElement)) next = node.nextElementSibling;
      else this.#container.insertBefore(node, next);
    }
    return [...wanted.values()];
  }
}

const NOTICE_MS = 6000;
let noticeTimer;

export function notify(text) {
  put(document, "#notice", text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => put(document, "#notice", ""), NOTICE_MS);
}
