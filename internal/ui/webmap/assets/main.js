// Routes, keys, and following the records.
import { ask, limits } from "./api.js";
import { cardView, skyAddress, skyView } from "./cards.js";
import { to } from "./dom.js";
import { juryView } from "./jury.js";
import { freshnessView, inboxView, journeyView, libraryView, readView, searchView } from "./lists.js";
import { failure } from "./parts.js";
import { starsView } from "./stars.js";

// A view fetches what it needs, and returns a function that draws it.
const views = new Map(Object.entries({
  "": skyView, family: skyView, tranche: skyView, stage: skyView, loose: skyView, card: cardView,
  inbox: inboxView, journey: journeyView, freshness: freshnessView, stars: starsView, jury: juryView,
  library: libraryView, search: searchView, read: readView,
}));

const pollMilliseconds = 300;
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

// replace swaps the content, and keeps the reader's focus, scroll and open details.
function replace(content) {
  const all = (selector) => [...main.querySelectorAll(selector)];
  const identity = (node) => node.id || node.dataset.id || node.getAttribute("href") || node.dataset.scroll || node.parentNode.id;
  const focused = main.contains(document.activeElement) && identity(document.activeElement);
  const scrolls = new Map(all("[data-scroll]").map((node) => [node.dataset.scroll, node.scrollTop]));
  const open = new Set(all("details[open]").map(identity));
  main.replaceChildren(content);
  for (const node of all("details")) node.open = open.has(node.id);
  for (const node of all("[data-scroll]")) node.scrollTop = scrolls.get(node.dataset.scroll) ?? 0;
  if (focused) (all("a, button, summary, aside").find((node) => identity(node) === focused) ?? main).focus({ preventScroll: true });
}

function frame(project, route) {
  $("#name").textContent = project.name;
  $("#waiting").textContent = project.waiting;
  $("#waiting").hidden = !project.waiting;
  const here = [skyView, cardView].includes(views.get(route.view)) ? to("") : to(route.view);
  for (const tab of tabs) tab.ariaCurrent = tab.getAttribute("href") === here ? "page" : null;
  if (document.activeElement !== search) search.value = route.view === "search" ? route.name : "";
}

let latest = 0;
let drawnAddress;
let watching = false;

// draw shows the current route, unless a later call overtakes it.
async function draw() {
  const turn = ++latest;
  const [route, address] = [currentRoute(), location.hash];
  main.ariaBusy = "true";
  try {
    const project = await ask("project");
    watching = project.watch;
    if (turn === latest) frame(project, route);
    if (!views.has(route.view)) throw new Error("there is no such view");
    const content = await views.get(route.view)(route, project);
    if (turn === latest) replace(content());
  } catch (error) {
    if (turn === latest) replace(failure(error));
  }
  if (turn !== latest) return;
  main.ariaBusy = null;
  document.title = [$("aside.card > h1, .page > h1")?.textContent, $("#name").textContent, "Dipper"].filter(Boolean).join(" · ");
  if (address === drawnAddress) return;
  drawnAddress = address;
  main.scrollTop = 0;
  $(".star[aria-current]")?.scrollIntoView({ block: "nearest" });
  // On a narrow page the card takes the place of the star that had the focus.
  if (document.activeElement === document.body) main.focus({ preventScroll: true });
}

async function follow(seen) {
  $("#live").textContent = "Live";
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
    const head = document.hidden ? seen : await ask("head").catch((error) => error);
    if (head.stopped) break;
    if (String(head) === String(seen)) continue;
    seen = head;
    await draw();
  }
  $("#live").textContent = "Stopped";
  $("#live").className = "stopped";
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === search) {
    if (event.key === "ArrowDown") $(".hit")?.focus();
    if (event.key === "Enter") (main.ariaBusy ? draw() : Promise.resolve()).then(() => $(".hit")?.click()).then(() => main.focus());
    if (event.key === "Escape") main.focus();
  } else if (event.key === "/") {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (event.key === "Enter" && event.target.matches(".star[aria-current]")) {
    event.preventDefault();
    $("aside").focus();
  } else if (event.key === "Escape") {
    location.hash = views.get(currentRoute().view) === skyView ? to("") : skyAddress();
  } else if (tabs[event.key - 1]) {
    tabs[event.key - 1].click();
  } else if (event.key.startsWith("Arrow") && [document.body, main].includes(event.target) && $(".sky")?.offsetParent) {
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
  clearTimeout(resizing);
  resizing = setTimeout(() => $(".sky") && draw(), 150);
});
addEventListener("hashchange", () => {
  // Opening and closing a card leaves the constellation as it is.
  if (currentRoute().view !== "card" && location.hash !== skyAddress()) limits.clear();
  draw();
});
addEventListener("redraw", draw);
addEventListener("keydown", onKey);
search.addEventListener("input", onSearch);
$("#theme").addEventListener("click", switchTheme);
$("#skip").addEventListener("click", () => main.focus());
if (sessionStorage.theme) document.documentElement.dataset.theme = sessionStorage.theme;

// The head is read first, so that a write during the first drawing is not missed.
const head = await ask("head").catch(String);
await draw();
if (watching) follow(head);
