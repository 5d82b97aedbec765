// Keyboard commands, and the list of them.
//
// A command is {keys, label, run}. `run` gets the place of the key that was pressed in `keys`.
// With `moves` it repeats while the key is held. With `now` it does not wait its turn.

import { app, complain, drawn, inTurn } from "./app.js";
import { dialog } from "./dialogs/dialog.js";
import { h } from "./dom.js";

const SYMBOLS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };

function nameOfKey(event) {
  const key = SYMBOLS[event.key] ?? event.key;
  if (event.getModifierState("AltGraph")) return key;
  const shift = event.shiftKey && (event.key.length > 1 || event.ctrlKey || event.metaKey);
  const control = event.ctrlKey || event.metaKey;
  const letter = control && key.length === 1 ? key.toLowerCase() : key;
  return `${control ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${shift ? "Shift+" : ""}${letter}`;
}

export function listen(everywhere) {
  let prefix = "";
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (!app.overview || event.key === "Shift" || document.querySelector("dialog[open]")) return;
    if (target.matches("input, textarea")) {
      if (["Escape", "Enter"].includes(event.key)) target.blur();
      return;
    }
    if (target.matches("button, a, summary") && ["Enter", " "].includes(event.key)) return;
    const key = prefix + nameOfKey(event);
    prefix = key === "g" ? "g " : "";
    const find = (commands) => commands.find(({ keys }) => keys.includes(key));
    const inView = () => find(app.views[app.view].commands);
    const run = (command) => command?.run(command.keys.indexOf(key));
    const general = find(everywhere);
    const command = general ?? inView();
    if (command) event.preventDefault();
    if (event.repeat && !command?.moves) return;
    if (command?.now) return void Promise.resolve(run(command)).catch(complain);
    // By its turn, an earlier key may have led to another view.
    inTurn(async () => {
      if (general) return run(general);
      await drawn();
      if (app.views[app.view].element.isConnected) return run(inView());
    });
  });
}

export function showKeys(everywhere) {
  const view = app.views[app.view];
  const row = ({ keys, shown = keys, label }) => [
    h(
      "dt",
      shown.map((key) => h("kbd", key)),
    ),
    h("dd", label),
  ];
  const part = (title, commands) =>
    commands.length > 0 && h("section", h("h3", title), h("dl", commands.map(row)));
  dialog(
    "Keys",
    ".wide",
    h(".keys", part(view.label, view.commands), part("Everywhere", everywhere)),
  );
}
