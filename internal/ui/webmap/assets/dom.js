// Every node of the page is made here. A string is always text, never markup.
import { listen } from "./patch.js";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") for (const [key, v] of Object.entries(value)) node.style.setProperty(key, v);
    else if (typeof value === "function") listen(node, name, value);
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

// who names an author, with whose agent it is.
export function who({ actor, for: person, via }) {
  const [name, service] = actor === "unknown" && via ? [via, ""] : [actor, via];
  return [name, person && `for ${person}`, service && `in ${service}`].filter(Boolean).join(" ");
}

export const day = (stamp) => new Date(stamp).toLocaleDateString("en", { dateStyle: "medium" });

function age(stamp) {
  const minutes = Math.floor((Date.now() - new Date(stamp)) / 60000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return day(stamp);
}

export const ago = (stamp) => h("time", { datetime: stamp, title: new Date(stamp).toLocaleString() }, age(stamp));

// updateAges brings every time on the page up to the clock.
export function updateAges() {
  for (const time of document.querySelectorAll("time")) {
    const words = age(time.dateTime);
    if (time.textContent !== words) time.textContent = words;
  }
}
