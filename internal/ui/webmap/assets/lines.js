// The lines between stars, measured from where the browser has put them.
import { svg } from "./dom.js";
import { linksAmong } from "./layout.js";

// clearance is how far a line stays from the middle of a star.
const clearance = 16;

// graze is how much of a line may cross the corner of a label unbroken.
const graze = 14;

export function centre(star) {
  const box = star.querySelector(".glyph").getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

// labelBox returns the box around a star's words, with a margin.
function labelBox(star) {
  const [range, label] = [new Range(), star.querySelector(".label")];
  range.selectNodeContents(label);
  const { left, right, top } = range.getBoundingClientRect();
  return { left: left - 4, right: right + 4, top: top - 3, bottom: star.getBoundingClientRect().bottom + 3 };
}

// within returns from where to where a ray from a, in direction d, is inside a box.
function within(a, d, box) {
  const xs = [(box.left - a.x) / d.x, (box.right - a.x) / d.x];
  const ys = [(box.top - a.y) / d.y, (box.bottom - a.y) / d.y];
  return [Math.max(Math.min(...xs), Math.min(...ys)), Math.min(Math.max(...xs), Math.max(...ys))];
}

// strokes returns the parts of the line from a to b that strike out no words.
function strokes(a, b, boxes) {
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const d = { x: (b.x - a.x) / length, y: (b.y - a.y) / length };
  const end = length - clearance;
  const gaps = boxes.map((box) => within(a, d, box)).filter(([from, to]) => to - from > graze && from < end).sort((p, q) => p[0] - q[0]);
  const parts = [];
  let at = clearance;
  for (const [from, to] of [...gaps, [end, end]]) {
    if (from - at > (at === clearance && from < end ? 24 : 9)) parts.push([at, from]);
    at = Math.max(at, to);
  }
  return parts;
}

// linesOf returns a path for each link in a sky. A dependency points at the card that waits.
export function linesOf(sky, clusters) {
  const origin = sky.getBoundingClientRect();
  const stars = [...sky.querySelectorAll(".star")];
  const at = new Map(stars.map((star) => [star.dataset.id, centre(star)]));
  const boxes = stars.map(labelBox);
  const cards = clusters.flatMap((cluster) => cluster.cards);
  const done = new Set(cards.filter((card) => card.status === "done").map((card) => card.id));
  const home = new Map(clusters.flatMap((cluster) => cluster.cards.map((card) => [card.id, cluster])));

  return linksAmong(cards).map(({ from, to, kind, minor }) => {
    const [a, b] = [at.get(from), at.get(to)];
    const parts = strokes(a, b, boxes);
    const tip = parts.at(-1)?.[1];
    const head = kind === "needs" && tip ? `M${tip - 6} -3.5L${tip} 0L${tip - 6} 3.5` : "";
    return svg("path", {
      class: [kind, (minor || home.get(from) !== home.get(to)) && "minor", done.has(from) && "met"].filter(Boolean).join(" "),
      "data-ends": `${from} ${to}`,
      d: parts.map(([start, end]) => `M${start} 0H${end}`).join("") + head,
      transform: `translate(${a.x - origin.x} ${a.y - origin.y}) rotate(${(Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI})`,
    });
  });
}
