// The marks that say how something stands. Each has a shape and a word as well as a colour.
import { h, svg } from "./dom.js";

const circle = (r) => `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;

// stages are in order of work. A shape is filled, drawn as a line, or cut out of the fill.
export const stages = {
  "in-progress": { word: "In progress", fill: circle(5), line: circle(9) },
  review: { word: "In review", fill: "M0-4 4 0 0 4-4 0Z", line: "M0-9.5 9.5 0 0 9.5-9.5 0Z" },
  blocked: { word: "Blocked", fill: "M-3.6-8.7H3.6L8.7-3.6V3.6L3.6 8.7H-3.6L-8.7 3.6V-3.6Z", cut: "M-4 0H4" },
  ready: { word: "Ready", fill: "M0-12Q1.7-1.7 12 0Q1.7 1.7 0 12Q-1.7 1.7-12 0Q-1.7-1.7 0-12Z" },
  planned: { word: "Planned", line: circle(4.5) },
  done: { word: "Done", fill: circle(7), cut: "M-3.2 0-1 2.4 3.2-2.4" },
  retired: { word: "Retired", line: "M-4-4 4 4M4-4-4 4" },
};

export const stageOf = (card) => (card.retired ? "retired" : card.ready ? "ready" : card.status);

export function glyph(stage) {
  const shape = stages[stage] ?? stages.planned;
  return svg("svg", { class: `glyph ${stage}`, viewBox: "-12 -12 24 24", "aria-hidden": "true" },
    ["fill", "line", "cut"].map((part) => shape[part] && svg("path", { class: part, d: shape[part] })));
}

export function stageWord(card) {
  if (card.accepted && !card.retired) return "Accepted";
  if (card.deferredUntil && stageOf(card) === "planned") return "Deferred";
  return stages[stageOf(card)]?.word ?? card.status;
}

// proofWord says what stands behind a finished card. A proof with doubts is never called proven.
export const proofWord = (card) => (card.doubts?.length ? "doubted" : card.proof);

const tones = {
  good: ["✓", "fresh", "passed", "proven", "holds", "met", "ruled"],
  bad: ["✕", "failed", "not met", "conflict", "cycle", "concurrent work", "blocked"],
  warn: [
    "▲", "stale", "waived", "doubted", "unmet", "disputed", "changed", "checks changed", "needs review", "proves nothing",
    "ran no test", "not counted", "gate let go", "in quarantine", "set aside", "retracted", "superseded",
  ],
  unsure: ["?", "unknown", "question", "unproven", "unchecked", "reported", "open question"],
};

// badge shows a word, with the sign and colour of its tone if it has one.
export function badge(word) {
  const tone = Object.keys(tones).find((key) => tones[key].includes(word));
  return h(`span.badge.${tone ?? "plain"}`, tone && h("span", { "aria-hidden": "true" }, tones[tone][0]), word);
}

export const meter = (done, total) =>
  h("span.meter", { role: "img", "aria-label": `${done} of ${total} done` },
    h("span", { style: { width: `${total ? (100 * done) / total : 0}%` } }));
