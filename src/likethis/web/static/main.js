// Starts the page, and draws what surrounds every view.

import { app, drawn, go, queued, readAddress, redo, refresh, undo, watch } from "./app.js";
import { editAspect, newAspect } from "./dialogs/aspects.js";
import { chooseExport } from "./dialogs/export.js";
import { search } from "./dialogs/search.js";
import { blank, button, colours, counted, fill, h, kbd, number } from "./dom.js";
import { acceptFiles, chooseFiles } from "./files.js";
import { listen, showKeys } from "./keys.js";
import { audit } from "./views/audit.js";
import { decisions } from "./views/decisions.js";
import { queue } from "./views/queue.js";
import { read } from "./views/read.js";
import { table } from "./views/table.js";
import { themes } from "./views/themes.js";

const views = { read, queue, table, themes, decisions, audit };
const DIGITS = [..."123456789"];

const empty = {
  commands: [],
  show() {},
  element: blank(
    "Add some documents",
    h("p", "Drop files or a folder here: PDF, Word, web pages, spreadsheets or text."),
    h("p", "They stay on this machine."),
    button("Choose files", "+", chooseFiles, { kind: ".primary" }),
  ),
};

async function turnTo(place) {
  await drawn();
  const aspect = app.overview.aspects[place];
  if (aspect) return app.views[app.view].takeAspect?.(aspect.name) ?? go({ aspect: aspect.name });
}

function cycle() {
  const names = app.overview.aspects.map((aspect) => aspect.name);
  if (names.length) return go({ aspect: names[(names.indexOf(app.aspect) + 1) % names.length] });
}

const help = () => showKeys(everywhere);
const everywhere = [
  {
    keys: DIGITS,
    shown: ["1–9"],
    label: "Turn to an aspect, or give it to a selection",
    run: turnTo,
  },
  { keys: ["0"], label: "Turn to the next aspect", run: cycle },
  { keys: ["n"], label: "New aspect", run: newAspect, now: true },
  { keys: ["N"], label: "Rename or remove the aspect", run: editAspect, now: true },
  { keys: ["u", "Ctrl+z"], label: "Undo", run: undo },
  { keys: ["U", "Ctrl+Shift+z"], label: "Redo", run: redo },
  { keys: ["/"], label: "Search the collection", run: search, now: true },
  { keys: ["e"], label: "Export", run: chooseExport, now: true },
  { keys: ["+"], label: "Add files", run: chooseFiles, now: true },
  ...Object.entries(views).map(([view, { key, label }]) => ({
    keys: [`g ${key}`],
    label: `Go to ${label}`,
    run: () => void go({ view }),
  })),
  { keys: ["?"], label: "This list", run: help, now: true },
];

function tab([name, view]) {
  const orphans = app.overview.aspects.reduce((sum, a) => sum + (a.decisions.orphaned ?? 0), 0);
  const badge =
    view === decisions && orphans > 0 && h("small.badge", `${number(orphans)} orphaned`);
  return button([view.label, badge], null, () => go({ view: name }), {
    "aria-current": name === app.view,
    "data-key": `tab ${name}`,
    title: `g, then ${view.key}`,
  });
}

function chip(aspect, place) {
  const { name, counts } = aspect;
  const having = counts && counts.found + counts.unsure;
  const total = app.overview.documents;
  const label = [
    place < DIGITS.length && kbd(DIGITS[place]),
    h("span.name", name),
    h("small", counts ? `${number(having)}/${number(total)}` : "new"),
  ];
  const choose = () => (name === app.aspect ? editAspect() : go({ aspect: name }));
  return button(label, null, choose, {
    ...colours(aspect),
    kind: ".chip",
    "aria-pressed": name === app.aspect,
    "data-key": `aspect ${name}`,
    title: counts ? `In ${counted(having, "document")}` : "No highlight yet",
  });
}

function showFrame() {
  const { name, aspects, documents } = app.overview;
  document.title = `${name} · likethis`;
  fill(document.getElementById("tabs"), Object.entries(views).map(tab));
  fill(
    document.getElementById("aspects"),
    aspects.map(chip),
    button("New aspect", "n", newAspect, { kind: ".quiet", "data-key": "new aspect" }),
    h("span.about", `${name} · ${counted(documents, "document")}`),
  );
  const own = colours(aspects.find((aspect) => aspect.name === app.aspect));
  for (const [variable, value] of Object.entries(own)) {
    document.body.style.setProperty(variable, value ?? "");
  }
}

Object.assign(app, { views: { ...views, empty }, showFrame });
const whenReady = (command) => () => app.overview && command();
fill(
  document.getElementById("tools"),
  button("Undo", "u", whenReady(queued(undo)), { kind: ".quiet" }),
  button("Search", "/", whenReady(search), { kind: ".quiet" }),
  button("Add files", "+", chooseFiles, { kind: ".quiet" }),
  button("Keys", "?", help, { kind: ".quiet" }),
  button("Export", "e", whenReady(chooseExport), { kind: ".primary" }),
);
addEventListener("popstate", () => {
  readAddress();
  refresh();
});
acceptFiles();
listen(everywhere);
readAddress();
await refresh();
watch();
