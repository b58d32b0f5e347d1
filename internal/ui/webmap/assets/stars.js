// Stars, with a verdict for each requirement.
import { list } from "./api.js";
import { ago, count, h, to, who } from "./dom.js";
import { badge } from "./marks.js";
import { bullets, byline, cardLink, changed, conflicts, empty, fold, meta, more, page, rows, section, text, withCode } from "./parts.js";

export const verdictBadge = ({ verdict }) => h("span.badges",
  badge(verdict ? (verdict.met ? "met" : "not met") : "never gated"), verdict && verdict.freshness !== "fresh" && badge(verdict.freshness));

function starSheet(star) {
  const { verdict } = star;
  return h("article.sheet", { "data-id": star.name }, h("div.sheet-head", h("h2", star.goal), verdictBadge(star)),
    meta(h("code", star.name), `for: ${star.for_whom}`, h("a", { href: to("stars", star.name) }, `${count(star.evidence, "line")} of evidence`)),
    conflicts(star.conflicts),
    rows(star.standings, ({ number, requirement, check, status }) =>
      h("div.beside", badge(status), h("div", h("p", `${number}. ${requirement}`), h("p.meta", h("span", withCode(check)))))),
    verdict && [h("p.text", withCode(`${verdict.met ? "Met" : "Not met"}: ${verdict.summary}.`)), meta(`gated by ${who(verdict)}`, ago(verdict.time), verdict.reason)],
    fold(`star-${star.name}`, "Its bounds",
      h("h3", "Stop rule"), h("p", star.stop_rule), h("h3", "Out of scope"), bullets(star.out_of_scope),
      star.gates?.length > 0 && [h("h3", "Gates"), bullets(star.gates, "code")],
      star.cards?.length > 0 && [h("h3", "Cards"), meta(star.cards.map((card) => cardLink(card, card)))]));
}

// A line of evidence is someone's report, so a fresh one gets no mark that reads as a pass.
const lineRow = (line) => [
  text(line.text),
  meta(line.freshness === "fresh" ? "on the present code" : badge(line.freshness), line.requirement && `for requirement ${line.requirement}`, byline(line)),
  changed(line, line.id),
];

async function starView(name) {
  const star = await list("star", { id: name });
  return () => h("div.page", h("p.crumbs", h("a", { href: to("stars") }, "Stars"), " / ", h("b", star.name)), starSheet(star),
    section("Evidence, newest first", rows(star.lines, lineRow) || empty("None."), more("star", star.lines.length, star.evidence)));
}

export async function starsView({ name }) {
  if (name) return starView(name);
  const { stars, total } = await list("stars");
  return page("Stars", "Finish lines, and how each requirement stood at the last gate.",
    stars.length ? stars.map(starSheet) : empty("No stars yet. Begin with ", "dipper star example"), more("stars", stars.length, total));
}
