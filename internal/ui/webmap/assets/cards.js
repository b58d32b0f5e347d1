// The first view: the Northstar, the constellation, and beside it a card or a summary.
import { ask, lengthen, list } from "./api.js";
import { cardPanel } from "./card.js";
import { h, rendered, svg, to } from "./dom.js";
import { badge, glyph, meter, stages } from "./marks.js";
import { empty, more, rows, section, waitingAt } from "./parts.js";
import { constellation } from "./sky.js";
import { verdictBadge } from "./stars.js";

// scope is the part of the project that is drawn. Opening a card keeps it, if the card is there.
let scope = { view: "", name: "" };

const askSky = ({ view, name }) => list("sky", view ? { [view]: name || "true" } : {});

export const skyAddress = () => to(scope.view, scope.name);

function northstar({ northstar: gist }) {
  if (!gist) return h("div.northstar", empty("No Northstar yet. Write one with ", "dipper library put northstar --file FILE"));
  return h("div.northstar", h("a", { href: to("library", "northstar") }, "Northstar"), h("div", rendered([gist])));
}

function legend(sky) {
  const key = (kind, words) => h("span.key",
    svg("svg", { class: "lines", viewBox: "0 -5 26 10" }, svg("path", { class: kind, d: kind === "needs" ? "M1 0H25M20-3 25 0 20 3" : "M1 0H25" })), words);
  const chip = (stage) => {
    const on = scope.view === "stage" && scope.name === stage;
    return h("a.chip", { id: `stage-${stage}`, href: on ? to("") : to("stage", stage), "aria-current": on && "true" },
      glyph(stage), stages[stage].word, h("b", (sky.stages[stage] ?? 0).toLocaleString("en")));
  };
  return h("div.legend", Object.keys(stages).filter((stage) => stage !== "retired" || sky.stages.retired).map(chip),
    h("span.keys", key("needs", "unblocks"), key("parent", "parent")));
}

function crumbs(sky) {
  const title = sky.title || stages[scope.name]?.word || "Cards in no family";
  return scope.view && h("p.crumbs", h("a", { href: to("") }, "All cards"), " / ", h("b", title));
}

async function summary(project) {
  const [inbox, tranches, stars] = await Promise.all([ask("inbox", { limit: 4 }), list("tranches"), ask("stars", { limit: 4 })]);
  const trancheRow = ({ id, title, done, total }) =>
    h("a.progress", { href: to("tranche", id) }, h("span", title), h("small", `${done}/${total}`), meter(done, total));
  const starRow = (star) => h("a.block", { href: to("stars") }, h("span.clamp", star.goal), verdictBadge(star));
  const waiting = inbox.items.filter((item) => !item.settled);
  return h("aside", { "aria-label": "Summary", "data-scroll": "summary" },
    section("Waiting on you",
      rows(waiting, (item) => h("a.block", { href: waitingAt(item) }, h("span.clamp", item.text), badge(item.kind))) || empty("Nothing."),
      project.waiting > waiting.length && h("a.all", { href: to("inbox") }, `All ${project.waiting} in the inbox`)),
    section("Tranches", tranches.tranches.map(trancheRow), more("tranches", tranches.tranches.length, tranches.total)),
    section("Stars", rows(stars.stars, starRow)));
}

function page(project, sky, aside, selected) {
  // The side and the margins are those of sky.css.
  const width = document.documentElement.clientWidth - (innerWidth > 900 ? 340 + 56 : 32);
  const none = scope.view ? empty("No card is here.") : empty("No cards yet. Make one with ", 'dipper card create "TITLE"');
  return h(`div.cards${selected ? ".open" : ""}`,
    h("div.heavens", { "data-scroll": skyAddress() }, northstar(project), legend(sky), crumbs(sky),
      sky.clusters.length ? constellation(sky, width, selected) : none,
      sky.nextLimit > 0 && h("button.more", { id: "more-sky", type: "button", click: () => lengthen("sky", sky.nextLimit) }, "Unfold more")),
    aside);
}

export async function skyView(route, project) {
  const [sky, aside] = await Promise.all([askSky(route), summary(project)]);
  return () => {
    scope = route;
    return page(project, sky, aside);
  };
}

export async function cardView({ name }, project) {
  let around = scope;
  let [card, sky] = await Promise.all([list("card", { id: name }), askSky(around)]);
  if (!sky.clusters.some((cluster) => cluster.cards.some(({ id }) => id === card.id))) {
    around = { view: "family", name: card.callsign };
    sky = await askSky(around);
  }
  return () => {
    scope = around;
    return page(project, sky, cardPanel(card, skyAddress()), card.id);
  };
}
