// Brings the page up to date by changing only what differs. The nodes that stay
// keep the reader's selection, focus and scroll position.

const listeners = new WeakMap();

// listen adds a listener that patch can carry over to the node that stays.
export function listen(node, type, listener) {
  node.addEventListener(type, listener);
  listeners.set(node, [...(listeners.get(node) ?? []), { type, listener }]);
}

// identity names a node from one drawing to the next, or is empty if it has no name.
export const identity = (node) => node.id || node.dataset?.id || node.dataset?.scroll || node.getAttribute?.("href") || "";

const keyOf = (node) => `${node.nodeName} ${identity(node) || (node.getAttribute?.("class") ?? "")}`;

function patchAttributes(node, wanted) {
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) === value) continue;
    // The page's security policy refuses a style that is set as an attribute.
    if (name === "style") node.style.cssText = value;
    else node.setAttribute(name, value);
  }
}

function patchListeners(node, wanted) {
  for (const { type, listener } of listeners.get(node) ?? []) node.removeEventListener(type, listener);
  listeners.delete(node);
  for (const { type, listener } of listeners.get(wanted) ?? []) listen(node, type, listener);
}

function patchNode(node, wanted) {
  if (node instanceof Text) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return;
  }
  patchAttributes(node, wanted);
  patchListeners(node, wanted);
  patch(node, [...wanted.childNodes]);
}

// patch makes the children of parent like the wanted nodes.
export function patch(parent, wanted) {
  const spare = Map.groupBy([...parent.childNodes], keyOf);
  const children = wanted.map((fresh) => {
    const kept = spare.get(keyOf(fresh))?.shift();
    if (kept) patchNode(kept, fresh);
    return kept ?? fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();

  let next = parent.firstChild;
  for (const node of children) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}
