// The kinds of dialog: plain, a form, and a menu.

import { inTurn } from "../app.js";
import { button, fill, h, kbd } from "../dom.js";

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
export function form(title, verb, fields, submit, extra) {
  const problem = h("p.problem", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target));
    element.close(); // At once, for the next keys are meant for the page.
    inTurn(async () => {
      try {
        await submit(values);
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

/** Each option is [label, run, attributes]. Digits and arrows choose. */
export function menu(title, options, note) {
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
