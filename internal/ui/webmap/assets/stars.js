// Stars, with a verdict for each requirement.
import { list } from "./api.js";
import { ago, count, h } from "./dom.js";
import { badge } from "./marks.js";
import { bullets, cardLink, conflicts, empty, meta, more, rows, withCode } from "./parts.js";

export const verdictBadge = ({ verdict }) => h("span.badges",
  badge(verdict ? (verdict.met ? "met" : "not met") : "never gated"), verdict && verdict.freshness !== "fresh" && badge(verdict.freshness));

function starSheet(star) {
  const { verdict } = star;
  return h("article.sheet", h("div.sheet-head", h("h2", star.goal), verdictBadge(star)),
    meta(h("code", star.name), `for: ${star.for_whom}`, `${count(star.evidence, "line")} of evidence`),
    conflicts(star.conflicts),
    rows(star.standings, ({ number, requirement, check, status }) =>
      h("div.beside", badge(status), h("div", h("p", `${number}. ${requirement}`), h("p.meta", h("span", withCode(check)))))),
    verdict && [h("p.text", withCode(`${verdict.met ? "Met" : "Not met"}: ${verdict.summary}.`)), meta(`gated by ${verdict.actor}`, ago(verdict.time), verdict.reason)],
    h("details", { id: `star-${star.name}` }, h("summary", "Its bounds"),
      h("h3", "Stop rule"), h("p", star.stop_rule), h("h3", "Out of scope"), bullets(star.out_of_scope),
      star.gates?.length > 0 && [h("h3", "Gates"), bullets(star.gates, "code")],
      star.cards?.length > 0 && [h("h3", "Cards"), meta(star.cards.map((card) => cardLink(card, card)))]));
}

export async function starsView() {
  const { stars, total } = await list("stars");
  return () => h("div.page", h("h1", "Stars"), h("p.lead", "Finish lines, and how each requirement stood at the last gate."),
    stars.length ? stars.map(starSheet) : empty("No stars yet. Begin with ", "dipper star example"), more("stars", stars.length, total));
}
