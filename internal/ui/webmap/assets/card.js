// One card, as it stands beside the constellation.
import { ago, h, rendered, to } from "./dom.js";
import { badge, glyph, stageOf, stageWord } from "./marks.js";
import { bullets, cardLink, cardRow, conflicts, evidenceRow, meta, more, noteRow, rows, section, withCode } from "./parts.js";

const prose = (elements) => elements.length > 0 && h("div.prose", rendered(elements));

const text = (words) => words && h("p.text", words);

const rest = (shown, total, link) => shown.length < total && h("p.meta", h("span", `${shown.length} of ${total}`), link);

export function cardPanel(card, backTo) {
  const related = (keep) => card.related.filter(keep).map(cardRow);
  const family = h("a", { href: to("family", card.callsign) }, "Show the family");
  return h("aside.card", { "aria-label": "Card", tabindex: "-1", "data-scroll": card.id },
    h("div.card-head", h(`span.stage.${stageOf(card)}`, glyph(stageOf(card)), stageWord(card)), card.proof && badge(card.doubts?.length ? "doubted" : card.proof),
      h("a.close", { href: backTo, "aria-label": "Close the card", title: "Close (Esc)" }, "✕")),
    h("h1", card.title),
    meta(h("a.callsign", { href: to("card", card.callsign), title: "The link to this card" }, card.callsign),
      `priority ${card.priority}`, card.holder && `held by ${card.holder.actor}`, card.labels,
      card.tranche && h("a", { href: to("tranche", card.tranche) }, "its tranche")),
    conflicts(card.conflicts),
    card.problems.map((problem) => h("p.callout", withCode(problem))),
    card.doubts?.map((doubt) => h("p.callout", withCode(doubt.text))),
    card.drifted && h("p.callout", "Its contract changed after it was judged."),
    card.retirement && h("p.callout", `Retired: ${card.retirement.reason} `, cardLink(card.retirement.replacement, "See its replacement")),
    card.status === "blocked" && card.lastStatus?.reason && h("p.callout", `Blocked: ${card.lastStatus.reason}`),
    prose(card.purposeBody),
    section("Next", card.status !== "done" && text(card.next)),
    section("Why now", prose(card.whyNowBody)),
    section("Acceptance", bullets(card.acceptance)),
    section("Constraints", bullets(card.constraints)),
    section("Integration", text(card.integration)),
    section("Depends on", related((other) => other.id !== card.parent)),
    section("Part of", related((other) => other.id === card.parent)),
    section("Children", card.children.map(cardRow), rest(card.children, card.childrenTotal, family)),
    section("Paths", bullets(card.paths, "code")),
    section("Checks", bullets(card.checks, "code"),
      card.failedFirst?.map((check) => h("p", "Seen to fail, then pass: ", h("code", check))),
      card.waivers.map((waiver) => h("p", badge("waived"), ` ${waiver.reason}`))),
    section("Sources", rows(card.sources, (name) => h("a", { href: to("library", name) }, name))),
    section("Notes", rows(card.notes, (note) => noteRow(note, true)), rest(card.notes, card.notesTotal)),
    section("Evidence", rows(card.evidence, (evidence) => evidenceRow(evidence, true)), rest(card.evidence, card.evidenceTotal)),
    section("Timeline",
      h("ol.timeline", card.timeline.map((moment) => h("li", text(moment.summary), meta(moment.type.replace(/[._-]/g, " "), moment.actor, ago(moment.time))))),
      more("card", card.timeline.length, card.timelineTotal)));
}
