// Search the collection for a first example.

import { get } from "../api.js";
import { app, inTurn, open } from "../app.js";
import { counted, fill, h, nameOf, point, stressed } from "../dom.js";
import { dialog } from "./dialog.js";

let lastWords = "";

export function search() {
  if (!app.overview.documents) return;
  const input = h("input", {
    type: "text",
    value: lastWords,
    placeholder: "Words that such a passage would use",
    "aria-label": "Words to search for",
    autofocus: true,
  });
  const summary = h("p.note", { role: "status" });
  const list = h(".hits");
  const element = dialog("Search the collection", ".wide", input, summary, list);
  let place = 0;
  let searching = Promise.resolve();
  let shownWords = null;

  const row = (hit) => {
    const onclick = () => {
      element.close();
      inTurn(() => open(hit.id, { ...hit, isFree: true }));
    };
    return h(".hit", { onclick }, h("small", nameOf(hit)), h("p", { dir: "auto" }, stressed(hit)));
  };
  // One search at a time, of whatever has been typed by then.
  const update = async () => {
    if (shownWords === input.value) return;
    const words = (lastWords = shownWords = input.value);
    const { hits, sentences, documents } = await get("search", { words });
    const found = `${counted(sentences, "sentence")} in ${counted(documents, "document")}`;
    const none = words.trim() ? "No sentence has all of these words." : "";
    fill(summary, sentences ? `${found}. Enter opens one, selected.` : none);
    fill(list, hits.map(row));
    place = point([...list.children], 0);
  };
  const oninput = () => {
    searching = searching.then(update).catch((error) => fill(summary, error.message));
  };
  input.addEventListener("input", oninput);
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && (event.key !== "Enter" || event.isComposing)) return;
    event.preventDefault();
    await searching;
    if (step) place = point([...list.children], place + step);
    else list.children[place]?.click();
  });
  input.select();
  oninput();
}
