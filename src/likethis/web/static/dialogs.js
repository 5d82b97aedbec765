// Dialogs: aspects, search and export.

import { get, send } from "./api.js";
import { act, app, complain, inTurn, open, refresh, save, toast } from "./app.js";
import { button, colours, counted, fill, h, kbd, nameOf, point, stressed } from "./dom.js";

export function dialog(title, kind, ...content) {
  const close = button("Close", "Esc", () => element.close(), { kind: ".quiet", tabindex: -1 });
  const element = h(
    `dialog${kind}`,
    {
      "aria-label": title,
      onclose: () => element.remove(),
      onmousedown: (event) => event.target === element && element.close(),
    },
    h(".sheet", h("header", h("h2", title), close), content),
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/** `submit` gets the fields' values. The dialog stays, with the message, if it fails. */
function form(title, verb, fields, submit, extra) {
  const problem = h("p.problem", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target));
    element.close(); // At once, for the next keys are meant for the page.
    inTurn(async () => {
      try {
        await submit({ ...values, name: values.name.trim() });
      } catch (error) {
        const again = form(title, verb, fields, submit, extra);
        fill(again.querySelector(".problem"), error.message);
      }
    });
  };
  const footer = h("footer", extra, h("button.primary", verb, kbd("Enter")));
  const element = dialog(title, "", h("form", { onsubmit }, fields, problem, footer));
  element.querySelector("input").select();
  return element;
}

function nameField(value = "") {
  const limits = { required: true, maxlength: 80, autocomplete: "off", autofocus: true };
  const placeholder = "problem, termination, complaint…";
  return h("label", "Name", h("input", { name: "name", value, placeholder, ...limits }));
}

export function adoption() {
  const adopt = () => {
    document.querySelector("dialog")?.close();
    inTurn(() => act("adopt"));
  };
  return button(`Use the ${counted(app.overview.brought, "highlight")} in the files`, null, adopt);
}

/** It is given to what is selected by the time that it is named. Without that, one may paste. */
export function newAspect() {
  const highlighter = () => app.views[app.view].highlighter?.();
  const pasted = h(
    "label",
    "Examples to paste, if you have any, with blank lines between them",
    h("textarea", { name: "pasted", rows: 5 }),
  );
  const add = async ({ name, pasted = "" }) => {
    const examples = pasted.split(/\n\s*\n/).filter((text) => text.trim());
    await save("aspect", { name, examples });
    if (highlighter()) return highlighter()(name);
    app.aspect = name;
    await refresh();
  };
  if (highlighter()) form("New aspect", "Highlight", nameField(), add);
  else
    form("New aspect", "Add", [nameField(), pasted], add, app.overview.brought > 0 && adoption());
}

export function editAspect() {
  if (!app.aspect) return;
  const renames = app.aspect;
  const remove = () => {
    document.querySelector("dialog").close();
    inTurn(async () => {
      await act("remove-aspect", { aspect: renames });
      toast(`Removed ${renames}. Press u to undo.`);
    });
  };
  const rename = async ({ name }) => {
    await save("aspect", { name, renames });
    app.aspect = name;
    await refresh();
  };
  const removal = button("Remove the aspect", null, remove, { kind: ".danger" });
  form("Edit aspect", "Rename", nameField(renames), rename, removal);
}

/** Each option is [label, run, attributes]. Digits and arrows choose. */
function menu(title, options, note) {
  const buttons = options.map(([label, run, attributes], at) => {
    const choose = () => {
      element.close();
      inTurn(run);
    };
    return button(label, at < 9 && `${at + 1}`, choose, { autofocus: at === 0, ...attributes });
  });
  const element = dialog(title, "", h(".menu", buttons), note && h("p.note", note));
  element.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) buttons.at((buttons.indexOf(document.activeElement) + step) % buttons.length).focus();
    if (/^[1-9]$/.test(event.key)) buttons[event.key - 1]?.click();
    event.stopPropagation();
  });
}

export function chooseAspect(use) {
  const option = (aspect) => [
    [h("i.swatch"), aspect.name],
    () => use(aspect.name),
    colours(aspect),
  ];
  if (app.overview.aspects.length) menu("Which aspect is it?", app.overview.aspects.map(option));
}

export function chooseExport() {
  if (!app.overview.aspects.some((aspect) => aspect.counts)) {
    return toast("There is nothing to export until you highlight a passage.");
  }
  const formats = { ...app.overview.formats, ".model": "Model, for other documents" };
  const option = ([extension, name]) => [
    [name[0].toUpperCase() + name.slice(1), h("small", extension)],
    () => void download(extension).catch(complain),
  ];
  const note = "Every document and aspect: your highlights, and the suggestions as they stand.";
  menu("Export", Object.entries(formats).map(option), note);
}

async function download(extension) {
  const name = app.overview.name.replace(/\.[^.]*$/, "") + extension;
  const waiting = setInterval(() => toast(`Writing ${name}…`), 400);
  try {
    const href = URL.createObjectURL(await (await send("export", { extension })).blob());
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    toast(`Exported ${name}.`);
  } finally {
    clearInterval(waiting);
  }
}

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
