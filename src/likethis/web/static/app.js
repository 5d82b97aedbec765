// What the page shows, and how it follows the workspace.

import { Disconnected, get, post } from "./api.js";
import { blank, button, fill, h } from "./dom.js";

const POLL_MS = 1000;
const byId = (id) => document.getElementById(id);

export const app = {
  views: {},
  overview: null,
  view: "read",
  aspect: "",
  document: null,
  target: null, // A range for the reader to go to, once.
  showFrame: () => {},
};

export const aspectNamed = (name) => app.overview.aspects.find((aspect) => aspect.name === name);
export const currentAspect = () => aspectNamed(app.aspect);

export function readAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  app.view = Object.hasOwn(app.views, place.get("view")) ? place.get("view") : "read";
  app.aspect = place.get("aspect") ?? app.aspect;
  app.document = place.get("document");
}

function writeAddress(how) {
  const place = { view: app.view, aspect: app.aspect, document: app.document };
  history[how](null, "", `#${new URLSearchParams(Object.entries(place).filter(([, v]) => v))}`);
}

/** Changes what is shown. The browser's Back returns from another view. */
export function go(changes) {
  const isElsewhere = changes.view && changes.view !== app.view;
  Object.assign(app, changes);
  if (isElsewhere) writeAddress("pushState");
  if (app.overview && (isElsewhere || changes.aspect)) app.showFrame(); // Before the wait.
  return refresh();
}

export const open = (document, target = null) => go({ view: "read", document, target });

let latest = 0;
let loading = 0;
let drawing = null;

/** Loads all that the view needs, then draws it at once. A later call wins. */
export const refresh = () => (drawing = loadAndDraw());

/** Waits until the page shows the latest that was asked for. */
export async function drawn() {
  for (let awaited; awaited !== drawing;) await (awaited = drawing);
}

async function loadAndDraw() {
  const turn = ++latest;
  const main = byId("view");
  const view = app.views[app.view];
  loading++;
  main.setAttribute("aria-busy", true);
  try {
    const wanted = app.overview?.documents ? view.load() : Promise.resolve();
    wanted.catch(() => {}); // Its failure matters only if the overview agrees with what it asked.
    const overview = await get("overview");
    if (turn !== latest) return;
    if (adopt(overview)) return await loadAndDraw();
    const data = await wanted;
    if (turn !== latest) return;
    const focused = document.activeElement?.dataset.key;
    const shown = overview.documents ? view : app.views.empty;
    if (shown.element.parentNode !== main) swap(main, shown.element);
    app.showFrame();
    await shown.show(data);
    if (focused) document.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
    writeAddress("replaceState");
    byId("trouble").hidden = true;
  } catch (error) {
    if (turn !== latest) return;
    if (error instanceof Disconnected) complain(error);
    else fill(main, blank("This could not be shown", h("p", error.message), retry()));
  } finally {
    loading--;
    if (turn === latest) main.setAttribute("aria-busy", false);
  }
}

const scrolled = new WeakMap();

/** An element forgets how far it was scrolled when it leaves the page. */
function swap(main, element) {
  const scrollers = () => main.querySelectorAll(".scroller, .list, .grid");
  for (const one of scrollers()) scrolled.set(one, one.scrollTop);
  fill(main, element);
  for (const one of scrollers()) one.scrollTop = scrolled.get(one) ?? 0;
}

const retry = () => button("Try again", null, refresh);

/** Returns whether the view asked about other documents or another aspect than there now are. */
function adopt(overview) {
  const before = [app.overview?.documentsRevision, app.aspect].join();
  undoable ??= overview.actions;
  app.overview = overview;
  if (!currentAspect()) app.aspect = overview.aspects.at(0)?.name ?? "";
  return before !== [overview.documentsRevision, app.aspect].join();
}

/** Follows what other tabs and programs do, and notices when the server is gone. */
export async function watch() {
  try {
    if (!document.hidden && !loading && !saving && app.overview) {
      const revision = await get("revision");
      const isStale = revision !== app.overview.revision || !byId("trouble").hidden;
      if (isStale && !loading && !saving) await refresh();
    }
  } catch (error) {
    if (error instanceof Disconnected) complain(error);
  }
  setTimeout(watch, POLL_MS);
}

let toastTimer;

export function toast(message, kind = "") {
  fill(byId("toast"), h(kind, message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), kind ? 8000 : 2500);
}

export function complain(error) {
  if (!(error instanceof Disconnected)) return toast(error.message, ".failure");
  fill(byId("trouble"), error.message, " All that was shown as saved is in the workspace.");
  byId("trouble").hidden = false;
}

let saving = 0;
let undoable; // A tab undoes its own actions, then those from before it was opened.
const redoable = [];

function sayState(state, words) {
  byId("saving").className = state;
  byId("saving").textContent = words;
}

/** Says "Saved" only after the server has, which is after the disk has. */
export async function save(route, body) {
  saving++;
  sayState("busy", "Saving…");
  try {
    const reply = await post(route, body);
    if (reply.action) {
      undoable.push(reply.action);
      redoable.length = 0;
    }
    sayState("saved", "Saved");
    return reply;
  } catch (error) {
    sayState("failed", "Not saved");
    throw error;
  } finally {
    saving--;
  }
}

/** The page does not follow the workspace meanwhile, for each step would load it all again. */
export async function inOneGo(work) {
  saving++;
  try {
    return await work();
  } finally {
    saving--;
  }
}

export async function act(route, body) {
  await save(route, body);
  await refresh();
}

async function reverse(from, to, undone) {
  if (!from.length) return toast(`There is nothing to ${undone ? "undo" : "redo"}.`);
  const { summary } = await save("undo", { action: from.at(-1), undone });
  to.push(from.pop());
  toast(`${undone ? "Undid" : "Redid"} ${summary}.`);
  await refresh();
}

export const undo = () => reverse(undoable, redoable, true);
export const redo = () => reverse(redoable, undoable, false);

let waiting = Promise.resolve();

/** Runs after the commands before it, so that quick keys act on what the last one left. */
export function inTurn(command) {
  waiting = waiting.then(command).catch(complain);
  return waiting;
}

export const queued =
  (command) =>
  (...values) =>
    inTurn(() => command(...values));
