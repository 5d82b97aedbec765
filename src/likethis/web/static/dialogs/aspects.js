// Make, rename, remove and choose aspects.

import { act, app, inTurn, refresh, save, toast } from "../app.js";
import { button, colours, counted, h } from "../dom.js";
import { form, menu } from "./dialog.js";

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
    name = name.trim();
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
    name = name.trim();
    await save("aspect", { name, renames });
    app.aspect = name;
    await refresh();
  };
  const removal = button("Remove the aspect", null, remove, { kind: ".danger" });
  form("Edit aspect", "Rename", nameField(renames), rename, removal);
}

export function chooseAspect(use) {
  const option = (aspect) => [
    [h("i.swatch"), aspect.name],
    () => use(aspect.name),
    colours(aspect),
  ];
  if (app.overview.aspects.length) menu("Which aspect is it?", app.overview.aspects.map(option));
}
