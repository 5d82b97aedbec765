// Past decisions about an aspect, to look over and change.

import { get } from "../api.js";
import { act, app, currentAspect, open, queued, refresh, toast } from "../app.js";
import { chooseAspect } from "../dialogs/aspects.js";
import { after, blank, button, choices, fill, h, pager, point } from "../dom.js";

const KINDS = {
  like: "highlighted",
  unlike: "rejected",
  none: "has none",
  complete: "complete",
  orphaned: "orphaned",
};
const WHOLE = {
  none: "Nothing in this document is the aspect.",
  complete: "The highlights in this document are all that there is.",
};
const element = h(".decisions");
const listing = { kind: "", offset: 0 };
let page = { rows: [] };
let place = 0;

const current = () => page.rows[place];
const pointAt = (wanted) => (place = point([...element.querySelectorAll(".decision")], wanted));
const offered = () => [
  "",
  ...Object.keys(KINDS).filter((kind) => currentAspect()?.decisions[kind] || kind === listing.kind),
];

function list(changes) {
  Object.assign(listing, { offset: 0 }, changes);
  place = 0;
  return refresh();
}

const turn = (way) => list({ offset: Math.max(0, page.offset + way * page.size) });
const remove = (decision) => decision && act("change", { decision: decision.number });

function change(decision, changes) {
  if (decision && !WHOLE[decision.kind])
    return act("change", { decision: decision.number, ...changes });
}

const move = (decision) =>
  decision && !WHOLE[decision.kind] && chooseAspect((aspect) => change(decision, { aspect }));

function read(decision) {
  if (decision?.document === null) return toast("That text is in no document.");
  if (decision)
    return open(decision.document, decision.orphaned || WHOLE[decision.kind] ? null : decision);
}

function row(decision, at) {
  const { kind, orphaned, text, time } = decision;
  const does = (label, key, command) =>
    button(label, key, queued(command), { kind: ".quiet", tabindex: -1 });
  const when = new Date(time).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const keep = does(orphaned ? "Keep as an example" : "Accept", "a", () =>
    change(decision, { kind: "like" }),
  );
  return h(
    ".decision",
    { onclick: () => pointAt(at) },
    h(
      "header",
      h(`span.pill.${kind}`, KINDS[kind]),
      orphaned && h("span.pill.unreadable", "orphaned"),
      h("b", decision.document ?? "Pasted text"),
      h("small", when),
    ),
    WHOLE[kind] ? h("p.note", WHOLE[kind]) : h("p.quote", { dir: "auto" }, h(`mark.${kind}`, text)),
    orphaned &&
      h(
        "p.note",
        "Its file has changed, and this no longer fits it. It teaches nothing until it does.",
      ),
    h(
      "footer",
      decision.document !== null && does("Open", "Enter", () => read(decision)),
      !WHOLE[kind] && [
        (kind === "unlike" || orphaned) && keep,
        kind === "like" &&
          !orphaned &&
          does("Reject", "r", () => change(decision, { kind: "unlike" })),
        does("Another aspect", "m", () => move(decision)),
      ],
      does("Remove", "Del", () => remove(decision)),
    ),
  );
}

export const decisions = {
  label: "Decisions",
  key: "d",
  element,
  commands: [
    {
      keys: ["k", "j", "↑", "↓"],
      label: "Previous or next decision",
      run: (at) => pointAt(place + (at % 2 ? 1 : -1)),
      moves: true,
    },
    { keys: ["Enter"], label: "Open the document there", run: () => read(current()) },
    {
      keys: ["a", "r"],
      label: "Change it to a highlight, or a rejection",
      run: (at) => change(current(), { kind: at ? "unlike" : "like" }),
    },
    { keys: ["m"], label: "Give it another aspect", run: () => move(current()), now: true },
    { keys: ["Delete", "Backspace"], label: "Remove it", run: () => remove(current()) },
    {
      keys: ["f"],
      label: "Filter by the next kind",
      run: () => list({ kind: after(offered(), listing.kind) }),
    },
    { keys: ["[", "]"], label: "Turn the page", run: (at) => turn(at ? 1 : -1) },
  ],
  load: () => get("decisions", { aspect: app.aspect, ...listing }),

  show(listed) {
    page = listed;
    const counts = currentAspect()?.decisions ?? {};
    if (!Object.keys(counts).length) {
      fill(
        element,
        blank(
          "No decisions yet",
          h("p", "Every highlight and rejection is listed here, to change at any time."),
        ),
      );
      return;
    }
    const kinds = offered().map((kind) => [kind, KINDS[kind] ?? "all", counts[kind]]);
    const elsewhere = app.overview.aspects.filter(
      (a) => a.decisions.orphaned && a.name !== app.aspect,
    );
    fill(
      element,
      h(
        ".column",
        choices(
          "Kind",
          kinds,
          listing.kind,
          queued((kind) => list({ kind })),
        ),
        elsewhere.length > 0 &&
          h(
            "p.note",
            `There are orphaned decisions under ${elsewhere.map((a) => a.name).join(", ")}.`,
          ),
        page.rows.map(row),
        pager(page, queued(turn)),
      ),
    );
    pointAt(place);
  },
};
