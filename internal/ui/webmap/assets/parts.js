// The pieces that several views share.
import { lengthen } from "./api.js";
import { ago, count, h, to } from "./dom.js";
import { badge, glyph, stageOf, stageWord } from "./marks.js";

// section returns a titled part, or nothing if it has no content.
export function section(title, ...content) {
  return content.flat(Infinity).some(Boolean) && h("section", h("h2", title), content);
}

export const rows = (items, row) => items?.length > 0 && h("ul.rows", items.map((item) => h("li", row(item))));

export const bullets = (items, tag = "span") => items?.length > 0 && h("ul.bullets", items.map((item) => h("li", h(tag, item))));

// meta returns a quiet line of facts.
export const meta = (...facts) => h("p.meta", facts.flat().filter(Boolean).map((fact) => h("span", fact)));

export const empty = (words, command) => h("p.empty", words, command && h("code", command));

export const cardLink = (id, label = "its card") => id && h("a", { href: to("card", id) }, label);

export const cardRow = (card) =>
  h("a.card-row", { href: to("card", card.callsign) }, glyph(stageOf(card)), h("span", card.title), h("small", stageWord(card)));

// more offers the rest of the list that the API calls name.
export const more = (name, shown, total) => shown < total &&
  h("button.more", { id: `more-${name}`, type: "button", click: () => lengthen(name, 2 * shown) }, `Show more (${shown} of ${total})`);

export const failure = (error) => h("div.failure", { role: "alert" },
  h("h1", error.message), bullets(error.reasons), error.hint && h("p", withCode(error.hint)));

// withCode sets the parts of a sentence that are in backquotes as code.
export const withCode = (sentence) => sentence.split("`").map((part, i) => (i % 2 ? h("code", part) : part));

export const conflicts = (list) => rows(list, ({ field, values }) =>
  [h("p", badge("conflict"), ` ${field}`), values.map(({ value, actor }) => [meta(actor), h("pre", value)])]);

// changed says why something is not fresh.
export function changed({ changed: files, moreChanged, reason }) {
  if (!files?.length) return reason && h("p.meta", reason);
  const shown = files.slice(0, 6);
  const rest = files.length - shown.length + (moreChanged ?? 0);
  return h("p.meta", `Changed since: ${shown.join(", ")}${rest ? ` and ${count(rest, "other")}` : ""}`);
}

export const noteRow = (note, own) => [
  h("p.text", note.text),
  note.answers.map((answer) => h("blockquote", h("p.text", answer.text), meta(answer.actor, ago(answer.time)))),
  meta(note.paths.length > 0 && badge(note.freshness), note.kind, note.actor, ago(note.time), !own && cardLink(note.card)),
  changed(note),
];

export const evidenceRow = (evidence, own) => [
  h("p.text", evidence.command && h("code", evidence.command), evidence.command && " ", evidence.summary),
  meta(badge(evidence.freshness), evidence.outcome, evidence.kind === "proven" ? "run by Dipper" : evidence.kind, evidence.actor, ago(evidence.time), !own && cardLink(evidence.card)),
  changed(evidence),
  evidence.output && h("details", { id: `output-${evidence.id}` }, h("summary", "Output"), h("pre", evidence.output)),
];

// waitingAt returns where to look at an inbox item.
export function waitingAt(item) {
  if (item.subject === "jury") return to("jury", item.id);
  if (item.subject === "document") return to("library", item.id);
  if (item.subject === "star") return to("stars");
  return item.card ? to("card", item.callsign) : to("inbox");
}
