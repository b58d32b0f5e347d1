// Draws the constellation: a link for each card, over one drawing of all the lines.
import { count, day, h, svg, to, who } from "./dom.js";
import { cell, place, starWidth } from "./layout.js";
import { centre, linesOf } from "./lines.js";
import { glyph, meter, stageOf, stages, stageWord } from "./marks.js";

// narrowest leaves a cluster of one card room for its heading.
const narrowest = 300;

const clusterAt = ({ top }) => (top ? to("family", top.callsign) : to("loose"));

const clusterTitle = ({ top }) => top?.title ?? "Cards in no family";

// remark returns the few words that go under a card's title, if any.
function remark(card) {
  if (card.holder) return who(card.holder);
  if (card.doubts?.length) return "proof doubted";
  if (card.deferredUntil) return `until ${day(card.deferredUntil)}`;
  return card.priority === 0 && card.status !== "done" && !card.retired && "priority 0";
}

function star(card, cluster, { x, y }, width, selected) {
  return h(`a.star.${stageOf(card)}${card.id === cluster.top?.id ? ".top" : ""}`, {
    href: to("card", card.callsign), "data-id": card.id, "aria-current": card.id === selected && "true",
    title: `${card.title}\n${card.callsign} · ${stageWord(card)} · priority ${card.priority}`,
    "aria-label": [card.title, stageWord(card), card.holder ? `held by ${who(card.holder)}` : remark(card)].filter(Boolean).join(", "),
    style: { left: `${(100 * x) / width}%`, top: `${y}px`, width: `${(100 * starWidth) / width}%` },
  }, glyph(stageOf(card)), h("span.label", card.title), remark(card) && h("small", remark(card)));
}

function unfolded(cluster, columns, selected) {
  const { width, height, points } = place(cluster.cards, columns);
  const hidden = cluster.total - cluster.cards.length;
  // Cards in no family share no goal, so they have no progress to tell.
  const facts = [cluster.top && `${cluster.done}/${cluster.size} done`, hidden && `${hidden.toLocaleString("en")} folded`];
  const inReadingOrder = cluster.cards.toSorted((a, b) => points.get(a.id).y - points.get(b.id).y);
  const style = { "flex-basis": `${Math.max(width, narrowest)}px`, "max-width": `${Math.max(2.2 * width, 400)}px` };
  return h("section.cluster", { "data-id": clusterAt(cluster), style },
    h("h2", h("a", { href: clusterAt(cluster), title: clusterTitle(cluster) }, h("span", clusterTitle(cluster)), h("small", facts.filter(Boolean).join(" · ")))),
    h("div.field", { style: { height: `${height}px` } },
      inReadingOrder.map((card) => star(card, cluster, points.get(card.id), width, selected))));
}

function folded(cluster) {
  const present = Object.keys(stages).filter((stage) => cluster.stages[stage]);
  return h("a.folded", { href: clusterAt(cluster) }, h("span.label", clusterTitle(cluster)),
    h("span.tally", present.map((stage) => h("span", { role: "img", "aria-label": `${cluster.stages[stage]} ${stages[stage].word}`, title: stages[stage].word },
      glyph(stage), `${cluster.stages[stage]}`))),
    cluster.top && meter(cluster.done, cluster.size));
}

// light picks out the lines of one card.
function light(sky, id) {
  id ??= sky.querySelector(".star[aria-current]")?.dataset.id;
  for (const path of sky.querySelectorAll(".lines path")) path.classList.toggle("lit", path.dataset.ends.split(" ").includes(id));
}

// step moves the focus to the nearest star in the direction of an arrow key.
function step(sky, event) {
  const [dx, dy] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  if (dx === undefined || event.altKey || event.metaKey || !event.target.matches(".star")) return;
  event.preventDefault();
  const from = centre(event.target);
  const ahead = [...sky.querySelectorAll(".star")].map((node) => {
    const { x, y } = centre(node);
    const along = (x - from.x) * dx + (y - from.y) * dy;
    return { node, along, distance: along + 2 * Math.abs((x - from.x) * dy + (y - from.y) * dx) };
  });
  ahead.filter(({ along }) => along > 15).sort((a, b) => a.distance - b.distance)[0]?.node.focus();
}

// drawLines joins the stars where they now stand, unless the sky is hidden.
function drawLines(sky, clusters) {
  if (!sky.offsetParent) return;
  sky.querySelector(".lines").replaceChildren(...linesOf(sky, clusters));
  light(sky);
}

// constellation draws the clusters for a width, and marks the selected card. Its
// lines are drawn when it gets the event "placed".
export function constellation({ clusters, clustersTotal }, width, selected) {
  const point = (event) => light(event.currentTarget, event.target.closest(".star")?.dataset.id);
  const listeners = {
    pointerover: point,
    focusin: point,
    pointerleave: (event) => light(event.currentTarget),
    keydown: (event) => step(event.currentTarget, event),
    placed: (event) => drawLines(event.currentTarget, clusters),
  };
  const columns = Math.max(2, Math.floor(width / cell.width));
  const sky = h("div.sky", listeners, svg("svg", { class: "lines", "aria-hidden": "true" }),
    clusters.filter((c) => c.cards.length).map((c) => unfolded(c, columns, selected)));

  const rest = clusters.filter((c) => !c.cards.length);
  const left = clustersTotal - clusters.length;
  return [sky, rest.length > 0 && h("section.folds", h("h2", "Folded families"), h("div", rest.map(folded)),
    left > 0 && h("p.meta", `and ${count(left, "other")}`))];
}
