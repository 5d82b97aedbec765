// "How good is it?": read random documents in full, and see the estimates narrow.

import { get } from "../api.js";
import { act, app, queued, toast } from "../app.js";
import { blank, button, counted, fill, h, kbd, number, percent } from "../dom.js";
import { readerCommands } from "../reader/controls.js";
import { overlap, Reader } from "../reader/reader.js";
import { untaught } from "./untaught.js";

const element = h(".audit");
const reader = new Reader();
const figures = h("aside.figures", { "aria-label": "Estimates" });
const finish = h("footer");
const reading = h(".reading", figures, reader.element, h("aside.rail", reader.cards, finish));
let state = null;

const begin = () => act("audit", { aspect: app.aspect });
const isReading = () => Boolean(state) && state.next !== null;

function done() {
  if (!isReading()) return state ? undefined : begin();
  const [waiting] = reader.own("suggested");
  if (!waiting) return reader.toggleVerdict(reader.own("like").length ? "complete" : "none");
  toast("Accept or reject each suggestion first.");
  return reader.focus(waiting);
}

function figure(title, meaning, estimate) {
  const { value, low, high } = estimate ?? { low: 0, high: 1 };
  return h(
    "section.figure",
    h("h3", title),
    h("strong", estimate ? percent(value) : "–"),
    h("span", estimate ? `${percent(low)} to ${percent(high)}` : "not known yet"),
    h(".interval", { "--low": low, "--high": high, "--value": value }, h("i"), estimate && h("b")),
    h("p.note", meaning),
  );
}

function showFigures() {
  const [suggested, absent] = state.groups;
  const progress = (label, { read, size }) => [
    h("dt", label),
    h("dd", `${number(read)} of ${number(size)}`),
  ];
  fill(
    figures,
    h("h2", "How good is it?"),
    figure("Precision", "Of the suggested passages, the share that are right.", state.precision),
    figure("Missed", "Of the true passages, the share that no suggestion touches.", state.missed),
    h("h3", "Documents read"),
    h("dl", progress("with suggestions", suggested), progress("called absent", absent)),
    h(
      "p.note",
      "The ranges are 95% intervals, about the suggestions as they were when this audit began. Your answers teach too.",
    ),
    button("Begin a new audit", "B", queued(begin)),
  );
}

const introduction = () =>
  blank(
    "How good is it?",
    h(
      "p",
      `Read some documents drawn at random, those without a suggestion too. Judge each suggestion of “${app.aspect}”, and highlight what was missed.`,
    ),
    h(
      "p",
      "You get the precision and the share missed, with intervals that narrow as you go. Twenty documents give a first idea.",
    ),
    button("Begin an audit", "Enter", queued(begin), { kind: ".primary" }),
  );

const whileReading = (command) => ({ ...command, run: (at) => isReading() && command.run(at) });
const atEnd = () =>
  toast("That is all here. Press Enter when you have highlighted what was missed.");

export const audit = {
  label: "Audit",
  key: "a",
  element,
  commands: [
    { keys: ["Enter"], label: "Begin, or finish this document", run: done },
    {
      keys: ["x"],
      label: "The document has none",
      run: () => isReading() && reader.toggleVerdict("none"),
    },
    { keys: ["B"], label: "Begin a new audit", run: begin },
    ...readerCommands(reader, atEnd).map(whileReading),
  ],
  takeAspect: (name) => (isReading() ? reader.takeAspect(name) : undefined),

  async load() {
    const own = await get("audit", { aspect: app.aspect });
    return [own, own && own.next !== null && (await reader.load(own.next))];
  },

  async show([own, document]) {
    state = own;
    if (!own) {
      fill(
        element,
        untaught("An audit then measures how good its suggestions are.") ?? introduction(),
      );
      return;
    }
    showFigures();
    if (!document) {
      const read = counted(own.groups[0].read + own.groups[1].read, "document");
      fill(
        element,
        h(
          ".finished",
          figures,
          blank("The audit is finished", h("p", `You have read all ${read} that were drawn.`)),
        ),
      );
      return;
    }
    if (figures.parentNode !== reading) reading.prepend(figures);
    if (reading.parentNode !== element) fill(element, reading);
    fill(
      finish,
      h(
        "p.note",
        "Judge each suggestion (",
        kbd("a"),
        kbd("r"),
        "), read the rest, and highlight what was missed.",
      ),
      button("Done with this document", "Enter", queued(done), {
        kind: ".primary",
        "data-key": "done",
      }),
    );
    const decided = document.decisions.filter((d) => d.aspect === app.aspect && !d.orphaned);
    const suggestions = own.suggestions.filter((one) => !decided.some((d) => overlap(d, one)));
    await reader.show({ ...document, suggestions, nearest: null, status: null });
  },
};
