// One question at a time, about the passage whose answer would teach the most.

import { get } from "../api.js";
import { act, app, currentAspect, open, queued, refresh } from "../app.js";
import { blank, button, citation, counted, fill, h, nameOf, percent, stressed } from "../dom.js";
import { reasons } from "../reader/controls.js";
import { untaught } from "./untaught.js";

const element = h(".queue");
const MOST_SKIPPED = 30;
let skipped = []; // Documents.
let question = null;

function answer(kind) {
  if (!question) return;
  const { id, aspect, digest, start, end } = question;
  const summary = kind === "like" ? "a yes" : "a no";
  const verdicts = [{ kind, start, end, is_answer: true }];
  return act("decide", { aspect, document: id, digest, summary, verdicts });
}

function skip() {
  if (!question) return;
  // If it was skipped before, all have been, and the round begins again.
  skipped = [...(skipped.includes(question.id) ? [] : skipped), question.id].slice(-MOST_SKIPPED);
  return refresh();
}

/** Only blank lines break the text, and Markdown's heading marks go. */
const flowing = (text) =>
  text.replace(/(?<=^|\n)#+ /g, "").replace(/\s+/g, (gap) => (/\n[^]*\n/.test(gap) ? "\n" : " "));

const read = () => question && open(question.id, question);

function card() {
  const { like = 0, unlike = 0 } = currentAspect().decisions;
  const place = [nameOf(question), citation(question)].filter(Boolean).join(" · ");
  return h(
    ".question",
    h("h1", "Is this ", h("mark.like", app.aspect), "?"),
    h(
      ".panel",
      h(
        "header",
        h("span", place),
        h("span.score", { "--share": question.score }, percent(question.score)),
      ),
      h(
        "p.context",
        { dir: "auto" },
        flowing(question.before),
        h("mark.suggested", stressed(question)),
        flowing(question.after),
      ),
      reasons(question),
    ),
    h(
      ".answers",
      button(
        "Yes",
        "a",
        queued(() => answer("like")),
        { kind: ".yes", "data-key": "yes" },
      ),
      button(
        "No",
        "r",
        queued(() => answer("unlike")),
        { "data-key": "no" },
      ),
      button("Skip", "j", queued(skip), { kind: ".quiet", "data-key": "skip" }),
      button("Open to adjust", "Enter", queued(read), { kind: ".quiet" }),
    ),
    h(
      "p.note",
      `Learned from ${counted(like, "highlight")} and ${counted(unlike, "rejection")}. Each answer changes the next question.`,
    ),
  );
}

export const queue = {
  label: "Queue",
  key: "q",
  element,
  commands: [
    { keys: ["a", "y"], label: "Yes, it is the aspect", run: () => answer("like") },
    { keys: ["r"], label: "No, it is not", run: () => answer("unlike") },
    { keys: ["j"], label: "Skip", run: skip },
    { keys: ["Enter"], label: "Open the document there", run: read },
  ],
  load: () => get("question", { aspect: app.aspect, skipped }),

  show(asked) {
    question = asked;
    const done = blank("Nothing is left to ask", h("p", "You have decided on every passage."));
    const purpose = "The queue then asks about the passages that would teach the most.";
    fill(element, untaught(purpose) ?? (question ? card() : done));
  },
};
