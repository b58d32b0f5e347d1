// The first view: the Northstar, the constellation, and beside it a card or a summary.
import { ask, lengthen, limitOf, list } from "./api.js";
import { cardPanel } from "./card.js";
import { count, h, rendered, svg, to } from "./dom.js";
import { waitingAt, waitingBadge } from "./lists.js";
import { glyph, meter, stages } from "./marks.js";
import { cardRow, empty, more, page, rows, section, withCode } from "./parts.js";
import { constellation } from "./sky.js";
import { verdictBadge } from "./stars.js";

// few is how many items of a list the summary shows.
const few = 4;

// A scope is the part of the project that is drawn: the route of a constellation.
// Opening a card keeps it, if the card is there.
let scope = { view: "", name: "" };

const addressOf = ({ view, name }) => to(view, name);

export const skyAddress = () => addressOf(scope);

// parametersOf returns the API's parameters for a scope, or throws if the address is no whole one.
function parametersOf({ view, name }) {
  if (view === "" && !name) return {};
  if (view === "loose" && !name) return { loose: "true" };
  if (!["family", "tranche", "stage"].includes(view)) throw new Error("there is no such view");
  if (!name) throw new Error(`the address names no ${view}`);
  return { [view]: name };
}

function titleOf({ view, name }, answer) {
  if (view === "stage") return stages[name].word;
  if (view === "loose") return "Cards in no family";
  return view ? answer.title : "All cards";
}

const askSky = (part) => ask("sky", { ...parametersOf(part), limit: limitOf("sky", addressOf(part)) });

// The width at which the side goes under the constellation is that of sky.css.
const isNarrow = () => innerWidth <= 900;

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

const crumbs = (sky) => scope.view && h("p.crumbs", h("a", { href: to("") }, "All cards"), " / ", h("b", titleOf(scope, sky)));

// leftOut says how much of the scope is drawn, and leads to the rest.
function leftOut({ drawn, total }) {
  const asList = `#/list${skyAddress().slice(1)}`;
  return drawn < total && h("p.drawn.quiet", `${drawn} of ${count(total, "card")} are drawn. `, h("a", { href: asList }, "List them all"));
}

const all = (address, words) => h("a.all", { href: address }, words);

function waitingOnYou(inbox, project) {
  const items = inbox.items.filter((item) => !item.settled);
  const row = (item) => h("a.block", { href: waitingAt(item) }, h("span.clamp", withCode(item.text)), waitingBadge(item));
  return section("Waiting on you", rows(items, row) || empty("Nothing."),
    project.waiting > items.length && all(to("inbox"), `All ${project.waiting} in the inbox`));
}

function summary(waiting, tranches, stars, rules) {
  const trancheRow = ({ id, title, done, total }) =>
    h("a.progress", { href: to("tranche", id) }, h("span", title), h("small", `${done}/${total}`), meter(done, total));
  const starRow = (star) => h("a.block", { href: to("stars", star.name) }, h("span.clamp", star.goal), verdictBadge(star));
  const ruleRow = (rule) => h("a.block", { href: to("read", `note:${rule.id}`) }, h("span.clamp", rule.text));
  return h("aside", { "aria-label": "Summary", "data-scroll": "summary" }, waiting,
    section("Tranches", tranches.tranches.map(trancheRow), more("tranches", tranches.tranches.length, tranches.total)),
    section("Stars", rows(stars.stars, starRow), stars.total > few && all(to("stars"), `All ${stars.total} stars`)),
    section("Rules", rows(rules.notes, ruleRow), rules.total > few && all(to("notes", "rule"), `All ${rules.total} rules`)));
}

// skyPage lays out the constellation. above goes before it, and aside beside it.
function skyPage(project, sky, { above, aside, selected }) {
  // The side and the margins are those of sky.css.
  const width = document.documentElement.clientWidth - (isNarrow() ? 32 : 340 + 56);
  const none = scope.view ? empty("No card is here.") : empty("No cards yet. Make one with ", 'dipper card create "TITLE"');
  const unfold = () => lengthen("sky", sky.nextLimit, skyAddress());
  return h(`div.cards${selected ? ".open" : ""}`, { "data-id": "cards" },
    h("div.heavens", { tabindex: "-1", "data-id": "heavens", "data-scroll": skyAddress() },
      northstar(project), above && h("div.waiting", above), legend(sky), crumbs(sky), leftOut(sky),
      sky.clusters.length ? constellation(sky, width, selected) : none,
      sky.nextLimit > 0 && h("button.more", { id: "more-sky", type: "button", click: unfold }, "Unfold more")),
    aside);
}

export async function skyView(route, project) {
  const [sky, inbox, tranches, stars, rules] = await Promise.all([
    askSky(route), ask("inbox", { limit: few }), list("tranches"), ask("stars", { limit: few }), ask("notes", { kind: "rule", limit: few }),
  ]);
  return () => {
    scope = route;
    const waiting = waitingOnYou(inbox, project);
    if (isNarrow()) return skyPage(project, sky, { above: waiting, aside: summary(null, tranches, stars, rules) });
    return skyPage(project, sky, { aside: summary(waiting, tranches, stars, rules) });
  };
}

export async function cardView({ name }, project) {
  // An entry of the browser's history keeps the scope that its card was opened in.
  let around = history.state?.scope ?? scope;
  let [card, sky] = await Promise.all([list("card", { id: name, each: limitOf("each") }), askSky(around)]);
  const isDrawn = sky.clusters.some((cluster) => cluster.cards.some(({ id }) => id === card.id));
  if (!isDrawn && !history.state?.scope) {
    around = { view: "family", name: card.callsign };
    sky = await askSky(around);
  }
  return () => {
    scope = around;
    if (!history.state?.scope) history.replaceState({ ...history.state, scope }, "");
    return skyPage(project, sky, { aside: cardPanel(card, skyAddress()), selected: card.id });
  };
}

// listView lists every card of a scope. Its name is the rest of that scope's address.
export async function listView({ name }) {
  const [view, ...rest] = name.split("/");
  const part = { view, name: rest.join("/") };
  const answer = await list("cards", parametersOf(part));
  return page(titleOf(part, answer), [`${count(answer.total, "card")}, in order of work. `, h("a", { href: addressOf(part) }, "Draw them")],
    h("div.listed", answer.cards.map(cardRow)), more("cards", answer.cards.length, answer.total));
}
