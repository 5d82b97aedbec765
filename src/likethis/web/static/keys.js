// Keyboard commands, and the list of them.
//
// A command is {keys, label, run}. `run` gets the place of the key that was pressed in `keys`.
// With `moves` it repeats while the key is held. With `now` it does not wait its turn.

import { app, complain, inTurn } from "./app.js";
import { dialog } from "./dialogs.js";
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
    const own = app.overview.documents ? app.views[app.view].commands : [];
    const command = [...own, ...everywhere].find(({ keys }) => keys.includes(key));
    if (!command) return;
    event.preventDefault();
    if (event.repeat && !command.moves) return;
    const run = () => command.run(command.keys.indexOf(key));
    if (command.now) Promise.resolve(run()).catch(complain);
    else inTurn(run);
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
