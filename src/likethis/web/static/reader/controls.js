// The reader's keys, the buttons for its selection, and its cards.

import { app, currentAspect, queued } from "../app.js";
import { chooseAspect, newAspect } from "../dialogs/aspects.js";
import { button, citation, colours, h, percent, stressed } from "../dom.js";

const WAYS = [-1, 1];
const KINDS = { like: "Your highlight", suggested: "Suggested", nearest: "Nearest miss" };

/** `beyond` is called when there is no further mark in the document. */
export function readerCommands(reader, beyond) {
  const edge = (keys, side, unit) => ({
    keys,
    label: `Move the selection's ${side} by a ${unit}`,
    run: (at) => reader.moveEdge(side, WAYS[at], unit === "word"),
    moves: true,
  });
  const step = async (at) => (await reader.step(WAYS[at])) || beyond(WAYS[at]);
  const scroll = (at) => {
    const { scroller } = reader.sheet;
    scroller.scrollBy(0, WAYS[at % 2] * (at < 2 ? 80 : scroller.clientHeight * 0.85));
    if (!reader.selection) reader.place = -1;
  };
  const move = () => chooseAspect((name) => reader.like(name));
  return [
    { keys: ["k", "j"], label: "Previous or next suggestion", run: step, moves: true },
    { keys: ["a"], label: "Accept, or highlight the selection", run: () => reader.like() },
    { keys: ["r"], label: "Reject", run: () => reader.reject() },
    { keys: ["A"], label: "Accept all in the document", run: () => reader.acceptAll() },
    { keys: ["m"], label: "Give it another aspect", run: move, now: true },
    { keys: ["Delete", "Backspace"], label: "Remove your decision", run: () => reader.forget() },
    {
      keys: ["←", "→"],
      label: "Select the previous or next sentence",
      run: (at) => reader.stepSentence(WAYS[at]),
      moves: true,
    },
    edge(["Shift+←", "Shift+→"], "end", "sentence"),
    edge(["Shift+↑", "Shift+↓"], "start", "sentence"),
    edge([",", "."], "end", "word"),
    edge(["<", ">"], "start", "word"),
    { keys: ["Esc"], label: "Select nothing", run: () => reader.select(null) },
    {
      keys: ["↑", "↓", "PageUp", "PageDown"],
      shown: ["↑", "↓"],
      label: "Scroll",
      run: scroll,
      moves: true,
      now: true,
    },
    { keys: ["p"], label: "A PDF's pages, or its text", run: () => reader.togglePages() },
  ];
}

export function barButtons(reader) {
  const { mark } = reader.selection;
  const like = queued((name) => reader.like(name));
  const reject = queued(() => reader.reject());
  const forget = button(
    "Remove",
    "Del",
    queued(() => reader.forget()),
  );
  if (reader.adjusting)
    return h("span", "Drag over the right words, or press Shift and the arrows.");
  if (!mark) {
    const give = (aspect, at) =>
      button(
        [h("i.swatch"), aspect.name],
        at < 9 && `${at + 1}`,
        () => like(aspect.name),
        colours(aspect),
      );
    return [
      app.overview.aspects.map(give),
      button("New aspect", "n", newAspect),
      app.aspect && button(`Not ${app.aspect}`, "r", reject),
    ];
  }
  const adjust = button("Adjust", "⇧ ← →", () => {
    reader.adjusting = true;
    reader.showControls();
  });
  const accept = (label) => button(label, "a", like, { kind: ".yes" });
  const label = mark.faint ? mark.aspect : mark.kind === "nearest" && KINDS.nearest;
  const other = label && h("span", label);
  if (reader.isAdjusted()) return [other, accept("Accept as adjusted"), adjust];
  if (mark.kind === "like") return [other, adjust, forget];
  if (mark.kind === "unlike") return [h("span", "You rejected this"), accept("Accept"), forget];
  return [other, accept("Accept"), button("Reject", "r", reject), adjust];
}

export function reasons({ example }) {
  return (
    example && h("p.why", h("span", "Most like your example"), h("q", { dir: "auto" }, example))
  );
}

export function cards(reader) {
  const card = (mark) => {
    const isCurrent = mark === reader.selection?.mark;
    const score =
      mark.kind !== "like" && h("span.score", { "--share": mark.score }, percent(mark.score));
    return h(
      `.card.${mark.kind}`,
      { "aria-current": isCurrent, onclick: () => reader.focus(mark) },
      h("header", h("span", KINDS[mark.kind]), score),
      h("p.quote", { dir: "auto" }, stressed(mark)),
      h("small", citation(mark)),
      isCurrent && reasons(mark),
    );
  };
  const marks = reader.own(...Object.keys(KINDS));
  if (marks.length || !currentAspect()?.counts) return marks.map(card);
  const said = reader.verdict ? "You said that it has none." : "Nothing is suggested here.";
  return h("p.note", said);
}
