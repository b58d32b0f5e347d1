// The reader's place in each view: how far it was scrolled, and what had the focus.
import { identity } from "./patch.js";
import { remembered } from "./remembered.js";

const main = document.querySelector("main");
const scrolls = remembered("scroll");
const focuses = remembered("focus");

const visible = (selector) => [...main.querySelectorAll(selector)].filter((node) => node.checkVisibility());

// A pane scrolls by itself, and may stay from one view to the next. The main
// element has a position for each address.
const panes = (address) => [{ node: main, name: `main ${address}` }, ...visible("[data-scroll]").map((node) => ({ node, name: node.dataset.scroll }))];

const namesakes = (name) => visible("a, button, summary").filter((node) => identity(node) === name);

// keepPlace records the place in the view that is on the page, which is at address.
export function keepPlace(address) {
  for (const { node, name } of panes(address)) scrolls.set(name, node.scrollTop);
  const name = identity(document.activeElement);
  const nth = namesakes(name).indexOf(document.activeElement);
  focuses.set(address, nth < 0 ? null : { name, nth });
}

// restoreScroll scrolls each pane to where it was. The main element starts at its top, unless the reader is returning.
export function restoreScroll(address, returning) {
  for (const { node, name } of panes(address)) node.scrollTop = node === main && !returning ? 0 : (scrolls.get(name) ?? 0);
}

// focusContent gives the focus to what Page Down should scroll.
export function focusContent() {
  (visible("aside.card")[0] ?? visible(".heavens")[0] ?? main).focus({ preventScroll: true });
}

function lastFocused(address) {
  const { name, nth } = focuses.get(address) ?? {};
  return name ? namesakes(name)[nth] : undefined;
}

// restoreFocus returns the focus to what had it at address. After a card was
// closed, the link that opened it comes first, or else its star.
export function restoreFocus(address, closedCard) {
  const last = lastFocused(address);
  const star = visible(".star").find((node) => node.getAttribute("href") === closedCard);
  if (star && last?.getAttribute("href") !== closedCard) star.focus();
  else last?.focus({ preventScroll: true });
}

// holdFocus runs change, and then gives the focus back to what has moved or been replaced.
export function holdFocus(change) {
  const held = document.activeElement;
  change();
  if (held === document.activeElement) return;
  (held.isConnected ? held : namesakes(identity(held))[0])?.focus({ preventScroll: true });
}

// hasFocus reports whether the focus is on something that the reader chose, and can see.
export function hasFocus() {
  const held = document.activeElement;
  return !held.matches("body, [data-scroll]") && held.checkVisibility();
}
