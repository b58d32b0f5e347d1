// The views that are lists: the inbox, the Journey, freshness, the Library and search.
import { ask, limits, list } from "./api.js";
import { ago, count, h, rendered, to } from "./dom.js";
import { badge } from "./marks.js";
import { cardLink, changed, conflicts, empty, evidenceRow, meta, more, noteRow, rows, section, waitingAt } from "./parts.js";

const page = (title, lead, ...content) => () => h("div.page", h("h1", title), h("p.lead", lead), content);

export async function inboxView() {
  const { items, total } = await list("inbox");
  const row = (item) => h("div.beside", badge(item.settled ? "settled" : item.kind), h("div", h("p.text", item.text),
    meta(waitingAt(item) !== to("inbox") && h("a", { href: waitingAt(item) }, item.callsign ?? "see it"), h("code.command", item.hint))));
  return page("Inbox", "What waits on a person, most urgent first. Answer with the command shown, or in the terminal workspace.",
    rows(items, row) || empty("Nothing waits on you."), more("inbox", items.length, total));
}

export async function journeyView() {
  const { entries, total, callsigns } = await list("journey");
  const step = (entry) => h(`li${entry.kind === "commit" ? "" : ".decision"}`,
    h("p.text", entry.summary || entry.subject), entry.why && h("p.text.quiet", entry.why),
    meta(entry.commit ? h("code", entry.commit.slice(0, 8)) : entry.kind, entry.summary && entry.summary !== entry.subject && entry.subject,
      entry.branch, (entry.cards ?? []).map((id) => cardLink(id, callsigns[id])), entry.actor, ago(entry.time)));
  return page("Journey", "The commits and decisions that made the project, newest first.",
    entries.length ? h("ol.timeline", entries.map(step)) : empty("Nothing is recorded yet. Record a commit with ", "dipper record HEAD"),
    more("journey", entries.length, total));
}

export async function freshnessView() {
  const [packets, notes, evidence] = await Promise.all(["packets", "notes", "evidence"].map((name) => list(name)));
  const rank = ({ freshness }) => ["stale", "unknown", "fresh", "unanchored"].indexOf(freshness);
  const staleFirst = (items) => items.toSorted((a, b) => rank(a) - rank(b));
  const part = (title, name, answer, row) =>
    section(title, rows(staleFirst(answer[name]), row) || empty("None."), more(name, answer[name].length, answer.total));
  const packetRow = (packet) => [h("p", cardLink(packet.callsign, packet.callsign)),
    meta(badge(packet.freshness), packet.prepared && ["prepared", ago(packet.prepared)]), changed(packet)];
  return page("Freshness", "Whether what was written down still matches the code in this checkout. Of the latest, the stale come first.",
    part("Packets", "packets", packets, packetRow), part("Notes", "notes", notes, noteRow), part("Evidence", "evidence", evidence, evidenceRow));
}

export async function libraryView({ name }) {
  const { documents, total } = await list("documents");
  name ||= (documents.find((d) => d.name === "northstar") ?? documents[0])?.name;
  if (!name) return page("Library", "The project's documents.", empty("None yet. Add one with ", "dipper library put NAME --file FILE"));
  const open = await ask("document", { id: name });
  const entry = (d) => h("a", { href: to("library", d.name), "aria-current": d.name === open.name && "true" }, d.title || d.name, h("small", d.name));
  return () => h("div.page.library",
    h("nav", { "aria-label": "Documents" }, documents.map(entry), more("documents", documents.length, total)),
    h("article", meta(h("code", open.name), count(open.versions, "version"), open.updated.actor, ago(open.updated.time)),
      conflicts(open.conflicts), h("div.prose", rendered(open.body))));
}

function hitAt(hit) {
  if (hit.kind === "card") return to("card", hit.callsign);
  if (hit.kind === "document") return to("library", hit.id);
  if (hit.kind === "star") return to("stars");
  return hit.kind === "jury" ? to("jury", hit.id) : to("read", hit.ref);
}

export async function searchView({ name }) {
  if (!name.trim()) return page("Search", "Type words that must all occur. Double quotes make a phrase.");
  const { results, total } = await list("search", { id: name });
  const row = (hit) => h("div.beside", badge(hit.kind), h("div", h("a.title.hit", { href: hitAt(hit) }, hit.title || hit.ref),
    hit.snippet !== hit.title && h("p.quiet", hit.snippet), meta(cardLink(hit.callsign, hit.callsign))));
  return page("Search", `${count(total, "result")} for “${name}”`, rows(results, row), more("search", results.length, total));
}

// readView shows what `dipper read REF` prints, for a result with no view of its own.
export async function readView({ name }) {
  const first = await ask("read", { id: name });
  const shown = Math.min(first.pages, limits.get("read") ?? 4);
  const others = await Promise.all(Array.from({ length: shown - 1 }, (_, i) => ask("read", { id: name, page: i + 2 })));
  return page(name.split(":")[0], h("code", name), h("pre", [first, ...others].map(({ text }) => text)), more("read", shown, first.pages));
}
