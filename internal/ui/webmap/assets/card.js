// One card, as it stands beside the constellation.
import { h, rendered, to, who } from "./dom.js";
import { evidenceRow, nextStep, noteRow, progressRow, runBadge } from "./entries.js";
import { badge, glyph, proofWord, stageOf, stageWord } from "./marks.js";
import { bullets, byline, cardLink, cardRow, conflicts, fold, meta, more, rows, section, text, withCode } from "./parts.js";

const prose = (elements) => elements.length > 0 && h("div.prose", rendered(elements));

const sentence = (words) => words[0].toUpperCase() + words.slice(1);

const codes = (commands) => commands.map((command) => [" ", h("code", command)]);

// rest offers more of one of the card's lists. They all grow together.
const rest = (id, shown = [], total = 0) => shown.length > 0 && more("each", shown.length, total, id);

const replyVerbs = { rejected: "Sent back", unblocked: "Unblocked", settled: "Concurrent handoffs settled" };

const replyRow = (reply) => [h("p.text", h("b", replyVerbs[reply.kind] ?? "Status set"), reply.reason && `: ${reply.reason}`), meta(byline(reply))];

// warnings are what a reader must know before anything else about the card.
function warnings(card) {
  const holdups = (kind) => (card.notReady ?? []).filter((holdup) => holdup.kind === kind);
  return [
    conflicts(card.conflicts),
    card.problems.map((problem) => h("p.callout", withCode(problem))),
    card.concurrentHandoffs && h("p.callout", "It was handed off more than once, by agents who had not seen each other's work. ",
      h("a", { href: to("inbox") }, "The inbox says how to settle it.")),
    card.replies?.filter((reply) => !reply.heard).map((reply) => h("div.callout", replyRow(reply))),
    card.doubts?.map((doubt) => h("p.callout.mild", h("b", "Doubt: "), withCode(doubt.text))),
    card.droppedChecks.some(({ accepted }) => !accepted) && h("p.callout.mild", "A check was changed or removed after work began."),
    card.drifted && h("p.callout", "Its contract changed after it was judged."),
    card.retirement && h("p.callout", `Retired: ${card.retirement.reason} `, cardLink(card.retirement.replacement, "See its replacement")),
    holdups("blocked").map((holdup) => h("p.callout.text", sentence(holdup.text))),
    holdups("deferred").map((holdup) => h("p.callout.mild", sentence(holdup.text))),
  ];
}

// whyNotReady lists the dependencies that hold the card back. Its children come
// last among the holdups and have a list of their own, so one line stands for them.
function whyNotReady({ notReady = [], notReadyTotal }) {
  const lines = notReady.filter(({ kind }) => kind === "dependency").map((holdup) => cardLink(holdup.card, sentence(holdup.text)));
  if (notReady.some(({ kind }) => kind === "child")) return bullets([...lines, "It has unfinished children"]);
  return [bullets(lines), rest("not-ready", notReady, notReadyTotal)];
}

// progress shows where the work was left: concurrent handoffs, or else the last, and any checkpoint since.
function progress({ concurrentHandoffs, lastHandoff, lastCheckpoint, next, status }) {
  const since = lastCheckpoint?.clock > (lastHandoff?.clock ?? -1) ? [lastCheckpoint] : [];
  const handoffs = concurrentHandoffs ?? (lastHandoff ? [lastHandoff] : []);
  const isShown = [...since, ...handoffs].some((shown) => shown.next === next);
  return [
    section("Next", status !== "done" && !isShown && text(next)),
    section("Last checkpoint", rows(since, progressRow)),
    section(concurrentHandoffs ? "Concurrent handoffs" : "Last handoff", rows(handoffs, progressRow)),
  ];
}

function constraints(card) {
  const inherited = (card.inheritedConstraints ?? []).map((constraint) => [constraint.text, " ", h("small", cardLink(constraint.from, "(inherited)"))]);
  return bullets([...card.constraints, ...inherited]);
}

function relatives(card) {
  const dependencies = card.related.filter(({ id }) => card.dependsOn.includes(id));
  return [
    section("Depends on", dependencies.map(cardRow), rest("dependencies", dependencies, card.dependsOn.length)),
    section("Blocks", card.blocks?.map(cardRow), rest("blocks", card.blocks, card.blocksTotal)),
    section("Part of", card.related.filter(({ id }) => id === card.parent).map(cardRow)),
    section("Children", card.children.map(cardRow), rest("children", card.children, card.childrenTotal)),
  ];
}

function checks(card) {
  const waived = (waiver) => [h("p", badge("waived"), codes(waiver.checks ?? [])), text(waiver.reason), meta(byline(waiver))];
  const dropped = ({ check, for: added, accepted }) => h("p", badge("set aside"), codes([check]),
    added ? [" was changed to", codes(added)] : " was removed", " after work began", accepted && ", and the card was accepted without it");
  return [
    section("Checks", bullets(card.checks, "code"), card.failedFirst?.map((check) => h("p.next", "Seen to fail, then pass:", codes([check]))),
      card.reused && meta("An earlier pass was reused, in place of a new run.")),
    section("Checks set aside", rows(card.waivers, waived), rows(card.droppedChecks, dropped)),
  ];
}

function sources({ sources: names, sourceRoles }) {
  return rows(names, (name) => [h("a", { href: to("library", name) }, name), meta(sourceRoles?.[name]?.role, sourceRoles?.[name]?.why)]);
}

// A run's event is named for who saw it, not for how it ended, so its badge stands in for the name.
const moment = (event) => h("li", { "data-id": event.id }, text(event.summary), nextStep(event.next),
  meta(event.run ? runBadge(event.run) : event.type.replace(/[._-]/g, " "), byline(event)));

export function cardPanel(card, backTo) {
  const kept = Object.entries(card.extra ?? {}).map(([key, value]) => `${key}: ${value}`);
  const heard = card.replies?.filter((reply) => reply.heard).toReversed();
  return h("aside.card", { "aria-label": "Card", tabindex: "-1", "data-scroll": card.id },
    h("div.card-head", h(`span.stage.${stageOf(card)}`, glyph(stageOf(card)), stageWord(card)), card.proof && badge(proofWord(card)),
      h("a.close", { href: backTo, "aria-label": "Close the card", title: "Close (Esc)" }, "✕")),
    h("h1", card.title),
    meta(h("a.callsign", { href: to("card", card.callsign), title: "The link to this card" }, card.callsign),
      card.aliases.length > 0 && `also called ${card.aliases.join(", ")}`, `priority ${card.priority}`, card.tier && `tier ${card.tier}`,
      card.holder && `held by ${who(card.holder)}`, card.acceptedBy && `accepted by ${card.acceptedBy.by}`, card.labels,
      card.tranche && h("a", { href: to("tranche", card.tranche) }, "its tranche"),
      card.hasRules && h("a", { href: to("read", `rules:${card.callsign}`) }, "rules that apply")),
    warnings(card),
    card.work && h("p.text.next", card.work),
    prose(card.purposeBody),
    section("Why it is not ready", whyNotReady(card)),
    section("Why now", prose(card.whyNowBody)),
    section("Acceptance", bullets(card.acceptance)),
    section("Constraints", constraints(card)),
    section("Integration", text(card.integration)),
    progress(card),
    relatives(card),
    section("Paths", bullets(card.paths, "code")),
    checks(card),
    section("Sources", sources(card)),
    section("Earlier replies", rows(heard, replyRow), rest("replies", card.replies, card.repliesTotal)),
    section("Notes", rows(card.notes, (note) => noteRow(note, true)), rest("notes", card.notes, card.notesTotal)),
    section("Evidence", rows(card.evidence, (evidence) => evidenceRow(evidence, true)), rest("evidence", card.evidence, card.evidenceTotal)),
    kept.length > 0 && section("Also kept", fold(`kept-${card.id}`, "Fields from its import", bullets(kept))),
    section("Timeline", h("ol.timeline", card.timeline.map(moment)), more("card", card.timeline.length, card.timelineTotal)));
}
