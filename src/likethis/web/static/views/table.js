// Documents by aspects.

import { get } from "../api.js";
import { app, go, queued } from "../app.js";
import { citation, colours, fill, h, nameOf, number, pager, pill, point } from "../dom.js";
import { asked, Filters } from "./listing.js";

const filters = new Filters();
const grid = h(".grid");
const foot = h("div");
let page = null;
let place = 0;

const cellOf = (row, aspect) => (Object.hasOwn(row.cells, aspect) ? row.cells[aspect] : null);

function openCell(row, aspect = app.aspect) {
  const target = row && (cellOf(row, aspect)?.best ?? null);
  if (row) return go({ view: "read", document: row.id, aspect, target });
}

function cell(row, aspect) {
  const { status, best, count, settled } = cellOf(row, aspect.name) ?? {};
  const quote = (passage) => [
    h(
      "p.quote",
      { dir: "auto" },
      passage.highlighted ? h("mark.like", passage.text) : passage.text,
    ),
    h("small", citation(passage)),
  ];
  const notes = [settled && "✓ checked", count > 1 && `${number(count)} passages`];
  return h(
    aspect.name === app.aspect ? "td.chosen" : "td",
    { ...colours(aspect), onclick: queued(() => openCell(row, aspect.name)) },
    status && h("header", pill(status), h("small", notes.filter(Boolean).join(" · "))),
    best && quote(best),
  );
}

const pointAt = (wanted) => (place = point([...grid.querySelectorAll("tbody tr")], wanted));

async function moveDown(way) {
  const next = place + way;
  if (next >= 0 && next < page.rows.length) return pointAt(next);
  if (page.offset + next < 0 || page.offset + next >= page.total) return;
  await filters.turn(way);
  pointAt(way > 0 ? 0 : Infinity);
}

function moveAcross(way) {
  const { aspects } = app.overview;
  const next = aspects[aspects.findIndex(({ name }) => name === app.aspect) + way];
  if (next) return go({ aspect: next.name });
}

export const table = {
  label: "Table",
  key: "t",
  element: h(".table", filters.element, grid, foot),
  commands: [
    {
      keys: ["k", "j", "↑", "↓"],
      label: "Previous or next row",
      run: (at) => moveDown(at % 2 ? 1 : -1),
      moves: true,
    },
    { keys: ["←", "→"], label: "Previous or next aspect", run: (at) => moveAcross(at ? 1 : -1) },
    { keys: ["Enter"], label: "Open the document there", run: () => openCell(page.rows[place]) },
    ...filters.commands,
  ],
  load: () => get("documents", { ...asked(), every_aspect: true }),

  show(listed) {
    if (listed.offset !== page?.offset) place = 0;
    page = listed;
    const { aspects } = app.overview;
    const heading = (aspect) =>
      h("th", { ...colours(aspect), scope: "col" }, h("i.swatch"), aspect.name);
    const row = (own) =>
      h(
        "tr",
        h(
          "th",
          { scope: "row", onclick: queued(() => openCell(own)) },
          nameOf(own),
          nameOf(own) !== own.id && h("small", own.id),
          own.lost && h("small.problem", own.lost),
        ),
        aspects.map((aspect) => cell(own, aspect)),
      );
    filters.show(page);
    fill(
      grid,
      h(
        "table",
        { "--aspects": aspects.length },
        h("thead", h("tr", h("th", "Document"), aspects.map(heading))),
        h("tbody", page.rows.map(row)),
      ),
      !page.rows.length && h("p.note", "No document passes the filters."),
    );
    fill(foot, pager(page, queued(filters.turn)));
    pointAt(place);
    grid
      .querySelector('[aria-current="true"] .chosen')
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  },
};
