// Every node of the page is made here. A string is always text, never markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") for (const [key, v] of Object.entries(value)) node.style.setProperty(key, v);
    else if (typeof value === "function") node.addEventListener(name, value);
    else if (value || value === 0) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

// h("p.note", {title: "…"}, children…) makes an element. The attributes may be
// left out, a function among them is a listener, and falsy children are dropped.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return fill(document.createElement(tag), { class: classes.join(" "), ...attributes }, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// rendered builds the Markdown that the server has turned into elements.
export function rendered(elements) {
  return (elements ?? []).map(({ tag, text, href, start, children }) =>
    tag ? h(tag, href ? { href, target: "_blank", rel: "noreferrer" } : { start }, text, rendered(children)) : text);
}

// to returns the address of a view.
export const to = (view, name) => `#/${view}${name ? "/" + encodeURIComponent(name) : ""}`;

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export function ago(stamp) {
  const when = new Date(stamp);
  const minutes = Math.floor((Date.now() - when) / 60000);
  let words = when.toLocaleDateString("en", { dateStyle: "medium" });
  if (minutes < 1) words = "just now";
  else if (minutes < 60) words = `${minutes} min ago`;
  else if (minutes < 24 * 60) words = `${Math.floor(minutes / 60)} h ago`;
  return h("time", { datetime: stamp, title: when.toLocaleString() }, words);
}
