// Notes, handoffs, evidence and commits' records: as rows of a list, and each on a page of its own.
import { ask, limitOf, list } from "./api.js";
import { count, h, to, who } from "./dom.js";
import { badge } from "./marks.js";
import { byline, cardLink, cardRow, changed, conflicts, empty, fold, meta, more, page, rows, section, text } from "./parts.js";

const noteKinds = new Map(Object.entries({
  rule: "Rules", question: "Questions", "dead-end": "Dead ends", decision: "Decisions", assumption: "Assumptions", observation: "Observations",
}));

function noteKind(note) {
  if (note.kind === "question" && !note.answers.length) return badge("open question");
  return note.kind === "rule" ? badge("rule") : note.kind;
}

// noteRow shows a note. own leaves out the link to its card.
export const noteRow = (note, own) => [
  text(note.text),
  note.answers.map((answer) => h("blockquote", text(answer.text), meta(byline(answer)))),
  meta(note.retracted && badge("retracted"), note.supersededBy && badge("superseded"), note.freshness !== "unanchored" && badge(note.freshness),
    noteKind(note), byline(note), !own && cardLink(note.card)),
  note.paths.length > 0 && !note.changed.length && meta(note.paths.map((path) => h("code", path))),
  changed(note, note.id),
];

// runBadge says what came of a command that Dipper ran.
export function runBadge({ passed, exitCode }) {
  if (passed) return badge("passed");
  return badge(exitCode === 0 ? "proves nothing" : "failed");
}

// evidenceRow leads with the outcome. Only a pass is marked as fresh, since that mark reads as good news.
export function evidenceRow(evidence, own) {
  const ran = evidence.kind === "proven";
  const freshness = evidence.freshness === "fresh" && !evidence.passed ? "on the present code" : badge(evidence.freshness);
  return [
    h("p.text", evidence.command && h("code", evidence.command), evidence.command && " ", evidence.summary),
    meta(evidence.retracted && badge("retracted"), ran ? runBadge(evidence) : badge("reported"), evidence.noTests && badge("ran no test"), freshness,
      ran && !evidence.passed && evidence.outcome, !ran && evidence.exitCode !== null && `exit ${evidence.exitCode}`,
      ran ? "run by Dipper" : "not run by Dipper", byline(evidence), !own && cardLink(evidence.card)),
    changed(evidence, evidence.id),
    evidence.output && fold(`output-${evidence.id}`, "Output", h("pre", evidence.output)),
  ];
}

export const nextStep = (words) => words && h("p.text.next", h("b", "Next: "), words);

// whereabouts says where in git a handoff left the work.
const whereabouts = (code) => code && meta(code.branch, code.head && h("code", code.head.slice(0, 8)),
  code.head && (code.pushed ? "pushed" : "not pushed"), code.dirty > 0 && count(code.dirty, "uncommitted file"));

// progressRow shows a checkpoint or a handoff.
export const progressRow = (progress) => [
  text(progress.summary),
  nextStep(progress.next),
  progress.integration && h("p.text.next", h("b", "Integration: "), progress.integration),
  meta(progress.retracted && badge("retracted"), progress.type,
    progress.status && progress.status !== "partial" && `asked for ${progress.status}`, byline(progress)),
  whereabouts(progress.code),
];

// journeyRow shows a commit's record or a decision, with the links to its cards.
export const journeyRow = (entry, links) => [
  text(entry.summary || entry.subject),
  entry.why && h("p.text.quiet", entry.why),
  meta(entry.retracted && badge("retracted"), entry.commit ? h("code", entry.commit.slice(0, 8)) : entry.kind,
    entry.summary && entry.summary !== entry.subject && entry.subject, entry.branch, links, byline(entry)),
];

function noteFacts(note) {
  const other = (id, label) => id && h("a", { href: to("read", `note:${id}`) }, label);
  return meta(!note.card && (note.personal ? "personal, for every project" : "for the whole project"), note.branch && `written on ${note.branch}`, note.confirmed && `confirmed by ${who(note.confirmed)}`,
    note.retraction?.reason, other(note.supersededBy, "the note that replaced it"), other(note.supersedes, "the note that it replaced"));
}

// describe returns the title and the content of an entry's page, or nothing for an empty entry.
function describe({ note, progress, evidence, commit }) {
  if (note) return { title: note.kind.replace("-", " "), content: [noteRow(note, true), noteFacts(note)] };
  if (progress) return { title: progress.type, content: progressRow(progress) };
  if (evidence) return { title: "Evidence", content: evidenceRow(evidence, true) };
  return commit && { title: "Commit", content: [journeyRow(commit), conflicts(commit.conflicts)] };
}

// textView shows what `dipper read REF` prints, and then a link if there is one.
async function textView(ref, link) {
  const first = await ask("read", { id: ref });
  const shown = Math.min(first.pages, limitOf("read") ?? 4);
  const others = await Promise.all(Array.from({ length: shown - 1 }, (_, i) => ask("read", { id: ref, page: i + 2 })));
  const whole = [first, ...others].map((part) => part.text).join("");
  return page(ref.split(":")[0].replace("-", " "), h("code", ref), whole ? h("pre", whole) : empty("None."), more("read", shown, first.pages), link);
}

// readView shows what a ref names.
export async function readView({ name }) {
  const entry = await ask("entry", { id: name });
  const described = describe(entry);
  if (described) return page(described.title, h("code", name), h("article.entry", described.content), section("Card", entry.cards?.map(cardRow)));
  return textView(name, entry.star && h("a", { href: to("stars", entry.star) }, `The star ${entry.star}, with all its evidence`));
}

// notesView lists the project's notes, or those of one kind.
export async function notesView({ name }) {
  const { notes, total } = await list("notes", { kind: name });
  const chip = ([kind, title]) => h("a.chip", { href: to("notes", kind), "aria-current": kind === name && "true" }, title);
  return page(noteKinds.get(name) ?? "Notes", name === "rule" ? "Standing instructions, newest first." : "What was learned, newest first.",
    h("div.legend", [["", "All"], ...noteKinds].map(chip)), rows(notes, noteRow) || empty("None."), more("notes", notes.length, total));
}
