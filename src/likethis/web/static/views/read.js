// The collection on the left, a document in the middle, and its passages on the right.

import { Disconnected, get } from "../api.js";
import { app, currentAspect, open, queued, toast } from "../app.js";
import { adoption } from "../dialogs/aspects.js";
import { search } from "../dialogs/search.js";
import { button, fill, h, kbd, nameOf, pager } from "../dom.js";
import { readerCommands } from "../reader/controls.js";
import { Reader } from "../reader/reader.js";
import { asked, Filters, followDocument } from "./listing.js";

const MAP_SHAPE = 39 / 8; // Columns to rows.
const reader = new Reader();
const filters = new Filters();
const map = h(".map", { "aria-hidden": true });
const list = h(".list");
const foot = h("div");
const guide = h(".guide");
const verdicts = h("footer");
let followed = null;

async function turn(step, undecided = false) {
  const id = await get("step", { ...asked(), step, undecided });
  if (id === null)
    return toast(undecided ? "No other document has a suggestion." : "There is no other document.");
  await open(id, undecided && step < 0 ? "last" : null);
}

function showMap(cells) {
  // The cells stay, so that their colours fade from the old to the new.
  if (map.children.length !== cells.length)
    fill(
      map,
      cells.map(() => h("i")),
    );
  map.style.setProperty("--columns", Math.max(20, Math.round(Math.sqrt(cells.length * MAP_SHAPE))));
  cells.forEach(([id, glow], at) => {
    const cell = map.children[at];
    cell.style.setProperty("--glow", glow);
    cell.classList.toggle("here", id === app.document);
    cell.title = id;
    cell.onclick = queued(() => open(id));
  });
}

function row(document) {
  const cell = Object.values(document.cells)[0];
  const best = cell?.best;
  const status = cell?.status ?? (document.lost && !document.opening ? "unreadable" : "");
  const line = best?.text ?? (document.lost || document.opening);
  return h(
    `.entry${status && `.${status}`}`,
    { onclick: queued(() => open(document.id)) },
    h(
      "header",
      h("i.dot", { title: status }),
      h("b", { dir: "auto" }, nameOf(document)),
      h("small", cell?.settled ? "✓" : cell?.count || ""),
    ),
    h(
      "p",
      { dir: "auto" },
      best ? h(best.highlighted ? "mark.like" : "mark.suggested", line) : line,
    ),
  );
}

let rows = new Map();

/** Only the rows that changed are made, and so laid out, again. */
function showList(documents) {
  const unshown = (name, value) => (name === "score" ? undefined : value);
  const keys = documents.map((document) => JSON.stringify(document, unshown));
  rows = new Map(keys.map((key, at) => [key, rows.get(key) ?? row(documents[at])]));
  const elements = [...rows.values()];
  for (const old of [...list.children]) if (!elements.includes(old)) old.remove();
  elements.forEach((element, at) => {
    if (list.children[at] !== element) list.insertBefore(element, list.children[at] ?? null);
    element.ariaCurrent = documents[at].id === app.document;
  });
  if (!documents.length) fill(list, h("p.note", "No document passes the filters."));
}

const currentRow = () => list.querySelector('[aria-current="true"]');

function isInView(element) {
  const [own, frame] = [element?.getBoundingClientRect(), list.getBoundingClientRect()];
  return own?.bottom > frame.top && own.top < frame.bottom;
}

function advice() {
  const aspect = currentAspect();
  if (aspect?.problem) return h("p.problem", aspect.problem);
  if (aspect?.counts) return null;
  const { brought, aspects } = app.overview;
  return [
    h("h2", aspect ? `Show what “${aspect.name}” is` : "Start with one example"),
    h(
      "ol",
      h("li", "Select a passage of the kind that you want: drag over it, or press ", kbd("→"), "."),
      h(
        "li",
        ...(aspect
          ? ["Press ", kbd("a"), " to highlight it."]
          : ["Press ", kbd("n"), " and name it."]),
      ),
      h(
        "li",
        "Passages like it light up in every document. Accept or reject them, and they get better.",
      ),
    ),
    button("Search for an example", "/", search),
    brought > 0 && !aspects.length && adoption(),
  ];
}

function showVerdicts() {
  const toggle = (label, key, kind, title) =>
    button(
      label,
      key,
      queued(() => reader.toggleVerdict(kind)),
      {
        "aria-pressed": reader.verdict?.kind === kind,
        "data-key": kind,
        title,
      },
    );
  fill(
    verdicts,
    app.aspect && [
      toggle("Has none", "x", "none", `Nothing in this document is ${app.aspect}`),
      toggle("Complete", "c", "complete", "Your highlights are all that there is in this document"),
    ],
  );
}

async function loadDocument() {
  try {
    if (app.document !== null) return await reader.load(app.document);
  } catch (error) {
    if (error instanceof Disconnected) throw error; // Otherwise it has left the workspace.
  }
  app.document = await get("step");
  return reader.load(app.document);
}

export const read = {
  label: "Read",
  key: "r",
  element: h(
    ".reading",
    h("aside.collection", { "aria-label": "Documents" }, map, filters.element, list, foot),
    reader.element,
    h("aside.rail", { "aria-label": "Passages" }, guide, reader.cards, verdicts),
  ),
  commands: [
    ...readerCommands(reader, (step) => turn(step, true)),
    { keys: ["x"], label: "The document has none", run: () => reader.toggleVerdict("none") },
    {
      keys: ["c"],
      label: "Your highlights are complete",
      run: () => reader.toggleVerdict("complete"),
    },
    { keys: ["K", "J"], label: "Previous or next document", run: (at) => turn(at ? 1 : -1) },
    ...filters.commands,
  ],
  takeAspect: (name) => reader.takeAspect(name),
  highlighter: () => reader.highlighter(),

  load() {
    if (app.document !== followed) followDocument();
    return Promise.all([loadDocument(), get("documents", asked())]);
  },

  async show([document, page]) {
    // Rows grow and shrink as suggestions change, which must not push the open one out of sight.
    const follows = app.document !== followed || isInView(currentRow());
    showMap(page.map);
    filters.show(page);
    showList(page.rows);
    if (follows) currentRow()?.scrollIntoView({ block: "nearest" });
    followed = app.document;
    fill(foot, pager(page, queued(filters.turn)));
    fill(guide, advice());
    const shown = reader.show(document);
    showVerdicts();
    await shown;
  },
};
