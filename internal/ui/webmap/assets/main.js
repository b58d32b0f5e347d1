// Routes, drawing and keys.
import { ask } from "./api.js";
import { cardView, listView, skyAddress, skyView } from "./cards.js";
import { to, updateAges } from "./dom.js";
import { notesView, readView } from "./entries.js";
import { follow, pulse } from "./follow.js";
import { juryView } from "./jury.js";
import { freshnessView, inboxView, journeyView, libraryView, searchView } from "./lists.js";
import { failure } from "./parts.js";
import { patch } from "./patch.js";
import { focusContent, hasFocus, holdFocus, keepPlace, restoreFocus, restoreScroll } from "./place.js";
import { starsView } from "./stars.js";

// A view fetches what it needs, and returns a function that draws it.
const views = new Map(Object.entries({
  "": skyView, family: skyView, tranche: skyView, stage: skyView, loose: skyView, card: cardView, list: listView,
  inbox: inboxView, journey: journeyView, freshness: freshnessView, stars: starsView, jury: juryView,
  library: libraryView, search: searchView, read: readView, notes: notesView,
}));

const agingMilliseconds = 5000;
const $ = (selector) => document.querySelector(selector);
const main = $("main");
const search = $("#search");
const tabs = [...document.querySelectorAll("header nav a")];

function currentRoute() {
  const [, view = "", ...rest] = location.hash.split("/");
  try {
    return { view, name: decodeURIComponent(rest.join("/")) };
  } catch {
    return { view, name: rest.join("/") };
  }
}

function frame(project, route) {
  if ($("#name").textContent !== project.name) $("#name").textContent = project.name;
  $("#waiting").textContent = project.waiting;
  $("#waiting").hidden = !project.waiting;
  const here = [skyView, cardView, listView].includes(views.get(route.view)) ? to("") : to(route.view);
  for (const tab of tabs) tab.ariaCurrent = tab.getAttribute("href") === here ? "page" : null;
  if (document.activeElement !== search) search.value = route.view === "search" ? route.name : "";
}

// headings are the elements that may name a view, the most exact first.
const headings = ["aside.card > h1", ".page > h1", ".crumbs b", ".sheet h2", ".library article code"];

const placeLines = () => $(".sky")?.dispatchEvent(new Event("placed"));

// shownAddress is that of the view on the page. The browser's runs ahead of it while a view loads.
let shownAddress;

// show puts a view on the page, and the reader where they were or should start.
function show(content) {
  const address = location.hash || to("");
  const arriving = address !== shownAddress;
  const closedCard = $("aside.card") && address === skyAddress() ? $("aside.card .callsign").getAttribute("href") : undefined;
  if (shownAddress) keepPlace(shownAddress);
  shownAddress = address;
  holdFocus(() => patch(main, [content]));
  placeLines();
  document.title = [headings.map($).find(Boolean)?.textContent, $("#name").textContent, "Dipper"].filter(Boolean).join(" · ");

  if (arriving) {
    // Back, Forward and a reload come to an entry of the history that is marked already.
    const returning = Boolean(history.state?.visited || closedCard);
    history.replaceState({ ...history.state, visited: true }, "");
    restoreScroll(address, returning);
    if (returning && document.activeElement !== search) restoreFocus(address, closedCard);
    if (!returning) $(".star[aria-current]")?.scrollIntoView({ block: "nearest" });
  }
  const onTab = arriving && tabs.includes(document.activeElement);
  if (onTab || (!hasFocus() && (arriving || document.activeElement === document.body))) focusContent();
}

let latest = 0;
let watching = false;

// draw shows the current route, unless a later call overtakes it, and reports
// whether the server answered. If it did not, a quiet call leaves the page as it is.
async function draw({ quiet = false } = {}) {
  const turn = ++latest;
  const route = currentRoute();
  let answered = true;
  main.ariaBusy = "true";
  try {
    const project = await ask("project");
    watching = project.watch;
    if (turn === latest) frame(project, route);
    if (!views.has(route.view)) throw new Error("there is no such view");
    const content = await views.get(route.view)(route, project);
    if (turn === latest) show(content());
  } catch (error) {
    answered = !error.stopped;
    if (turn === latest && (answered || !quiet)) show(failure(error));
  }
  if (turn === latest) main.ariaBusy = null;
  return answered;
}

// openFirstHit waits for the search that is being typed, and opens its first result.
async function openFirstHit() {
  if (main.ariaBusy) await draw();
  focusContent();
  $(".hit")?.click();
}

// leadsToStars reports whether an arrow key should move the focus to the constellation.
// In an open card only Left does, since Up and Down scroll it.
function leadsToStars({ key, target }) {
  if (!key.startsWith("Arrow") || !$(".sky")?.offsetParent) return false;
  return target.matches("aside.card") ? key === "ArrowLeft" : target.matches("body, main, .heavens");
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === search) {
    if (event.key === "ArrowDown") $(".hit")?.focus();
    if (event.key === "Enter") openFirstHit();
    if (event.key === "Escape") focusContent();
  } else if (event.key === "/") {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (event.key === "Enter" && event.target.matches(".star[aria-current]")) {
    event.preventDefault();
    focusContent();
  } else if (event.key === "Escape") {
    location.hash = views.get(currentRoute().view) === skyView ? to("") : skyAddress();
  } else if (tabs[event.key - 1]) {
    tabs[event.key - 1].click();
  } else if (leadsToStars(event)) {
    event.preventDefault();
    ($(".star[aria-current]") ?? $(".star"))?.focus();
  }
}

// onSearch adds one step to the browser's history for a search, not one for each letter.
function onSearch() {
  history[currentRoute().view === "search" ? "replaceState" : "pushState"](null, "", to("search", search.value));
  draw();
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = sessionStorage.theme = dark ? "light" : "dark";
}

let width = innerWidth;
let resizing;
addEventListener("resize", () => {
  if (innerWidth === width) return;
  width = innerWidth;
  placeLines();
  clearTimeout(resizing);
  resizing = setTimeout(() => $(".cards") && draw({ quiet: true }), 150);
});
addEventListener("hashchange", () => draw());
addEventListener("redraw", () => draw());
addEventListener("pagehide", () => shownAddress && keepPlace(shownAddress));
addEventListener("keydown", onKey);
search.addEventListener("input", onSearch);
$("#theme").addEventListener("click", switchTheme);
$("#skip").addEventListener("click", focusContent);
if (sessionStorage.theme) document.documentElement.dataset.theme = sessionStorage.theme;
history.scrollRestoration = "manual";
setInterval(updateAges, agingMilliseconds);

// The pulse is read first, so that a write during the first drawing is not missed.
const first = await pulse();
await draw();
if (watching) follow(first, () => draw({ quiet: true }));
