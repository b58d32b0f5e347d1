// The views that are lists: the inbox, the Journey, freshness, the Library and search.
import { ask, list } from "./api.js";
import { ago, count, h, rendered, to } from "./dom.js";
import { evidenceRow, journeyRow, noteRow } from "./entries.js";
import { badge } from "./marks.js";
import { byline, cardLink, changed, conflicts, empty, meta, more, page, rows, section, withCode } from "./parts.js";

const waitingWords = { unmet: "gate let go", erased: "in quarantine", "checks-changed": "checks changed" };

// waitingBadge says why an inbox item waits.
export function waitingBadge({ kind, field, settled }) {
  if (settled) return badge("settled");
  if (kind === "conflict" && ["handoff", "retired-work"].includes(field)) return badge("concurrent work");
  return badge(waitingWords[kind] ?? kind);
}

// waitingAt returns where to look at an inbox item.
export function waitingAt({ subject, id, card, callsign }) {
  if (subject === "jury") return to("jury", id);
  if (subject === "document") return to("library", id);
  if (subject === "star") return to("stars", id);
  if (subject === "commit" || (subject === "note" && !card)) return to("read", `${subject}:${id}`);
  return card ? to("card", callsign) : to("inbox");
}

export async function inboxView() {
  const { items, total, caveats } = await list("inbox");
  const link = (item) => waitingAt(item) !== to("inbox") && h("a", { href: waitingAt(item) }, item.callsign ?? "see it");
  const row = (item) => h("div.beside", waitingBadge(item), h("div", h("p.text", withCode(item.text)), meta(link(item), h("code.command", item.hint))));
  return page("Inbox", "What waits on a person, most urgent first. Answer with the command shown, or in the terminal workspace.",
    caveats?.map(({ message }) => h("p.callout.mild", withCode(message))),
    rows(items, row) || empty("Nothing waits on you."), more("inbox", items.length, total));
}

export async function journeyView() {
  const { entries, total, callsigns } = await list("journey");
  const step = (entry) => h(`li${entry.kind === "commit" ? "" : ".decision"}`, { "data-id": entry.id },
    journeyRow(entry, (entry.cards ?? []).map((id) => cardLink(id, callsigns[id]))));
  return page("Journey", "The commits and decisions that made the project, newest first.",
    entries.length ? h("ol.timeline", entries.map(step)) : empty("Nothing is recorded yet. Record a commit with ", "dipper record HEAD"),
    more("journey", entries.length, total));
}

export async function freshnessView() {
  const [packets, notes, evidence] = await Promise.all(["packets", "anchored-notes", "evidence"].map((name) => list(name)));
  const part = (name, items, total, row) => [rows(items, row) || empty("None."), more(name, items.length, total)];
  const packetRow = (packet) => [h("p", cardLink(packet.callsign, packet.callsign)),
    meta(badge(packet.freshness), packet.prepared && ["prepared", ago(packet.prepared)]), changed(packet, packet.card)];
  return page("Freshness", "Whether what was written down still matches the code in this checkout. The stale come first.",
    section("Packets", part("packets", packets.packets, packets.total, packetRow)),
    section("Notes", h("p.empty", "Only a note that names files can go stale. ", h("a", { href: to("notes") }, "See all notes")),
      part("anchored-notes", notes.notes, notes.total, noteRow)),
    section("Evidence", empty("The latest results of unfinished cards, then all others from the newest on."),
      part("evidence", evidence.evidence, evidence.total, evidenceRow)));
}

export async function libraryView({ name }) {
  const { documents, total } = await list("documents");
  name ||= (documents.find((d) => d.name === "northstar") ?? documents[0])?.name;
  if (!name) return page("Library", "The project's documents.", empty("None yet. Add one with ", "dipper library put NAME --file FILE"));
  const open = await ask("document", { id: name });
  const entry = (d) => h("a", { href: to("library", d.name), "aria-current": d.name === open.name && "true" }, d.title || d.name, h("small", d.name));
  return () => h("div.page.library",
    h("nav", { "aria-label": "Documents" }, documents.map(entry), more("documents", documents.length, total)),
    h("article", meta(h("code", open.name), count(open.versions, "version"), byline(open.updated)),
      conflicts(open.conflicts), h("div.prose", rendered(open.body))));
}

function hitAt(hit) {
  if (hit.kind === "card") return to("card", hit.callsign);
  if (hit.kind === "document" && !hit.personal) return to("library", hit.id);
  if (hit.kind === "star") return to("stars", hit.id);
  return hit.kind === "jury" ? to("jury", hit.id) : to("read", hit.ref);
}

// hitRow shows a result. Only one of the closest has an age and reasons.
const hitRow = (hit) => h("div.beside", badge(hit.kind), h("div",
  h("a.title.hit", { href: hitAt(hit) }, hit.title || hit.ref),
  hit.snippet !== hit.title && h("p.quiet", hit.snippet),
  hit.warning && h("p.callout.mild", withCode(hit.warning)),
  meta(hit.freshness !== "unanchored" && badge(hit.freshness), hit.personal && "personal", cardLink(hit.callsign, hit.callsign), hit.cardStatus,
    Date.parse(hit.time) > 0 && ago(hit.time), hit.why)));

export async function searchView({ name }) {
  if (!name.trim()) return page("Search", "Type words or a question. Double quotes make a phrase.");
  const { results, total, closest } = await list("search", { id: name });
  if (!total && closest.length) return page("Search", `Nothing has all the words of “${name}”. These come closest.`, rows(closest, hitRow));
  return page("Search", `${count(total, "result")} for “${name}”`, rows(results, hitRow), more("search", results.length, total));
}
