// Places the cards of one cluster. Each gets a cell of a staggered grid, so that
// no two labels overlap, and annealing picks the cells that keep lines short and
// clear. The same cards and links always give the same picture.

export const cell = { width: 142, height: 110 };

// starWidth leaves a cell room for its star to stray from the middle.
export const starWidth = cell.width - 14;

// A label hangs below its star. A line should miss both.
const label = { halfWidth: 56, top: 14, bottom: 60 };

function randomFrom(text) {
  let state = 1;
  for (const c of text) state = (Math.imul(state, 31) + c.charCodeAt(0)) | 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) | 0) / 2 ** 32 + 0.5;
}

const side = (a, b, p) => (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);

const cross = (a, b, c, d) => side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;

// touches reports whether the line from a to b runs over p's label, or its star.
function touches(a, b, p) {
  const top = p.y + (p === a || p === b ? label.top + 6 : -label.top);
  const bottom = p.y + label.bottom;
  if (Math.max(a.y, b.y) < top || Math.min(a.y, b.y) > bottom) return false;
  const xAt = (y) => a.x + (b.x - a.x) * Math.min(1, Math.max(0, (y - a.y) / (b.y - a.y || 1e-6)));
  const [x1, x2] = [xAt(top), xAt(bottom)];
  return Math.max(x1, x2) > p.x - label.halfWidth && Math.min(x1, x2) < p.x + label.halfWidth;
}

function gridFor(n, mostColumns, linked, random) {
  const wanted = linked ? n * 1.2 : n;
  const rows = Math.ceil(wanted / Math.min(mostColumns, Math.max(Math.min(n, 3), Math.round(Math.sqrt(wanted * (linked ? 1 : 1.4))))));
  const columns = Math.ceil(wanted / rows);
  return Array.from({ length: rows * columns }, (_, i) => {
    const column = i % columns;
    const drop = column % 2 ? 30 : 0;
    return { x: (column + 0.5) * cell.width + (random() - 0.5) * 12, y: Math.floor(i / columns) * cell.height + 22 + drop + random() * 16 };
  });
}

function anneal(cells, n, links, random) {
  // at[i] is the cell of card i. Those past the last card are free.
  const at = [...cells];
  const costOf = (link) => {
    const [a, b] = [at[link.from], at[link.to]];
    let cost = (Math.hypot(a.x - b.x, a.y - b.y) / cell.width) ** 1.5 + (b.x < a.x - 20 ? 0.5 : 0);
    for (let i = 0; i < n; i++) if (touches(a, b, at[i])) cost += i === link.from || i === link.to ? 1.6 : 3;
    for (const other of links) if (cross(a, b, at[other.from], at[other.to])) cost += other.weight;
    return cost * link.weight;
  };
  const costAround = (i, j) => {
    let cost = 0;
    for (const link of links) {
      if (link.from === i || link.to === i || link.from === j || link.to === j) cost += costOf(link);
      else for (const moved of [i, j]) if (moved < n && touches(at[link.from], at[link.to], at[moved])) cost += 3 * link.weight;
    }
    return cost;
  };
  const steps = links.length && Math.min(500 * n, Math.round(6e5 / (n + links.length)));
  for (let step = 0; step < steps; step++) {
    const [i, j] = [Math.floor(random() * n), Math.floor(random() * at.length)];
    const before = costAround(i, j);
    [at[i], at[j]] = [at[j], at[i]];
    if (costAround(i, j) - before > -2 * (1 - step / steps) ** 2 * Math.log(random())) [at[i], at[j]] = [at[j], at[i]];
  }
  return at.slice(0, n);
}

// linksAmong returns the lines between cards, by id. The line from a parent is
// minor if the child also waits for a sibling, which already ties it in.
export function linksAmong(cards) {
  const byID = new Map(cards.map((card) => [card.id, card]));
  return cards.flatMap((card) => {
    const needs = card.dependsOn.filter((id) => byID.has(id));
    const minor = needs.some((id) => byID.get(id).parent === card.parent);
    const links = needs.map((from) => ({ from, to: card.id, kind: "needs" }));
    return byID.has(card.parent) ? [...links, { from: card.parent, to: card.id, kind: "parent", minor }] : links;
  });
}

const known = new Map();

// place returns the size of a cluster, and the point of each card by its id.
export function place(cards, mostColumns) {
  // Linked cards go by id, so that a change of status moves nothing.
  const linked = linksAmong(cards).length > 0;
  const ordered = linked ? cards.toSorted((a, b) => (a.id < b.id ? -1 : 1)) : cards;
  const ids = ordered.map((card) => card.id);
  const links = linksAmong(ordered).map(({ from, to, minor }) => ({ from: ids.indexOf(from), to: ids.indexOf(to), weight: minor ? 0.3 : 1 }));
  const key = JSON.stringify([ids, links, mostColumns]);
  if (!known.has(key)) {
    if (known.size > 500) known.clear();
    const random = randomFrom(ids.join());
    const points = anneal(gridFor(ids.length, mostColumns, linked, random), ids.length, links, random);
    const [xs, ys] = [points.map((p) => p.x), points.map((p) => p.y)];
    const [left, top] = [Math.min(...xs) - starWidth / 2, Math.min(...ys) - 24];
    known.set(key, {
      width: Math.max(...xs) + starWidth / 2 - left,
      height: Math.max(...ys) + label.bottom + 18 - top,
      points: new Map(ids.map((id, i) => [id, { x: points[i].x - left, y: points[i].y - top }])),
    });
  }
  return known.get(key);
}
