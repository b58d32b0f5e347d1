// The pieces that several views share.
import { lengthen } from "./api.js";
import { ago, count, h, to, who } from "./dom.js";
import { badge, glyph, stageOf, stageWord } from "./marks.js";
import { remembered } from "./remembered.js";

// page returns the drawing of a view that is text.
export const page = (title, lead, ...content) => () => h("div.page", h("h1", title), h("p.lead", lead), content);

// section returns a titled part, or nothing if it has no content.
export function section(title, ...content) {
  return content.flat(Infinity).some(Boolean) && h("section", { "data-id": title }, h("h2", title), content);
}

export const rows = (items, row) => items?.length > 0 && h("ul.rows", items.map((item) => h("li", { "data-id": item.id }, row(item))));

export const bullets = (items, tag = "span") => items?.length > 0 && h("ul.bullets", items.map((item) => h("li", h(tag, item))));

export const text = (words) => words && h("p.text", words);

// meta returns a quiet line of facts, or nothing if there are none.
export function meta(...facts) {
  const known = facts.flat().filter(Boolean);
  return known.length > 0 && h("p.meta", known.map((fact) => h("span", fact)));
}

// byline returns the facts of who did something, and when.
export const byline = (stamp) => [who(stamp), ago(stamp.time)];

export const empty = (words, command) => h("p.empty", words, command && h("code", command));

export const cardLink = (id, label = "its card") => id && h("a", { href: to("card", id) }, label);

export const cardRow = (card) => h("a.card-row", { href: to("card", card.callsign) },
  glyph(stageOf(card)), h("span", card.title), h("small", stageWord(card), card.doubts?.length > 0 && ", doubted"));

// more offers the rest of the list that the API calls name. The id tells apart several buttons for one name.
export const more = (name, shown, total, id = name) => shown < total &&
  h("button.more", { id: `more-${id}`, type: "button", click: () => lengthen(name, 2 * shown) },
    `Show more (${shown.toLocaleString("en")} of ${total.toLocaleString("en")})`);

const unfolded = remembered("unfolded");

// fold hides content behind a title, until the reader opens it. The id is unique in the project.
export const fold = (id, title, ...content) =>
  h("details", { id, open: unfolded.get(id), toggle: (event) => unfolded.set(id, event.target.open) },
    h("summary", { "data-id": id }, title), content);

// failure shows why a view cannot be drawn. The hint for invalid input speaks of writing, which the map never does.
export const failure = (error) => h("div.failure", { role: "alert" },
  h("h1", error.message), bullets(error.reasons), error.hint && error.code !== "invalid-input" && h("p", withCode(error.hint)),
  !error.stopped && h("p", h("a", { href: to("") }, "Go to all cards")));

// withCode sets the parts of a sentence that are in backquotes as code.
export const withCode = (sentence) => sentence.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", part) : part));

export const conflicts = (list) => rows(list, ({ field, values }) =>
  [h("p", badge("conflict"), ` ${field}`), values.map((side) => [meta(who(side)), h("pre", side.value)])]);

// changed says why the thing with this id is not fresh.
export function changed({ changed: files, moreChanged, reason }, id) {
  if (!files?.length) return reason && h("p.meta", h("span", withCode(reason)));
  const first = `Changed since: ${files.slice(0, 6).join(", ")}`;
  const others = files.slice(6);
  const rest = others.length + moreChanged;
  if (!rest) return h("p.meta", first);
  return fold(`changed-${id}`, `${first} and ${count(rest, "other")}`,
    bullets(others, "code"), moreChanged > 0 && meta(`and ${count(moreChanged, "file")} more`));
}
