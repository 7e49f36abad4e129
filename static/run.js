// Keeps a run's page up to date.

import { drawFigures, fillSources } from "./figures.js";

const PAUSE_MS = { active: 400, ended: 10000, hidden: 5000, lost: 1500 };
const TIMEOUT_MS = 20000;
const body = document.getElementById("run-body");
const notice = document.getElementById("connection");
const shownFragments = new WeakMap();
let drawnLayout = null;
let etag = null;
let active = true;
let interrupt = () => {};

class Refusal extends Error {}

async function ask(path, extra = {}, headers = {}) {
  const query = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), ...extra });
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(`${path}?${query}`, { headers, signal, cache: "no-store" });
  if (response.redirected) throw new Refusal("You are signed out. Reload the page to sign in.");
  if (response.status === 404) throw new Refusal("This run has been deleted, or its link revoked.");
  if (!response.ok && response.status !== 304) throw new Error(response.statusText);
  return response;
}

async function draw() {
  const answer = await (await ask(body.dataset.figures, { layout: body.dataset.layout })).json();
  if (answer.body !== null) {
    const focused = body.contains(document.activeElement) && document.activeElement.name;
    body.innerHTML = answer.body;
    if (focused) body.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
  }
  await drawFigures(JSON.parse(answer.figures));
  body.dataset.layout = drawnLayout = answer.layout;
}

async function update() {
  const response = await ask(body.dataset.poll, {}, etag ? { "If-None-Match": etag } : {});
  if (response.status === 304) return;
  const answer = await response.json();
  if (answer.layout !== drawnLayout) await draw();
  // The run may have moved on between the two requests; then the next poll fills the figures.
  if (answer.layout !== drawnLayout) return;
  fillSources(answer.data);
  for (const [name, html] of Object.entries(answer.fragments)) {
    const place = document.querySelector(`[data-fragment="${name}"]`);
    if (place) showFragment(place, html);
  }
  etag = response.headers.get("ETag");
  active = answer.active;
  document.body.dataset.drawn = "";
}

// Only what differs is replaced, so a button is not swapped from under the pointer or the focus.
function showFragment(place, html) {
  if (shownFragments.get(place) === html) return;
  shownFragments.set(place, html);
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  patchChildren(place, fresh.content);
}

function patchChildren(old, fresh) {
  const olds = [...old.childNodes];
  const news = [...fresh.childNodes];
  if (olds.length !== news.length) return old.replaceChildren(...news);
  olds.forEach((node, index) => {
    const other = news[index];
    if (node.isEqualNode(other)) return;
    if (node.hasChildNodes() && node.cloneNode().isEqualNode(other.cloneNode())) patchChildren(node, other);
    else node.replaceWith(other);
  });
}

body.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-view] [name]")) return;
  const url = new URL(location.href);
  url.searchParams.set(target.name, target.value);
  history.replaceState(null, "", url);
  active = true;
  interrupt();
});
document.addEventListener("visibilitychange", () => interrupt());

for (;;) {
  let pause;
  const asked = location.search;
  try {
    await update();
    notice.hidden = true;
    pause = PAUSE_MS[!active ? "ended" : document.hidden ? "hidden" : "active"];
  } catch (error) {
    notice.textContent = error instanceof Refusal ? error.message : "The server does not answer. Trying again…";
    notice.hidden = false;
    pause = error instanceof Refusal ? PAUSE_MS.ended : PAUSE_MS.lost;
    if (!(error instanceof Refusal)) console.warn(error);
  }
  if (asked !== location.search) continue;
  await new Promise((resolve) => {
    interrupt = resolve;
    setTimeout(resolve, pause);
  });
}
