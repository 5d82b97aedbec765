// Builds elements. Strings only ever become text nodes, so documents cannot inject markup.

const present = (child) => child || child === 0;

/** h("button.primary", {onclick}, "Save"). Attributes that start with -- are CSS variables. */
export function h(description, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (present(child)) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

export const kbd = (key) => h("kbd", { "aria-hidden": true }, key);

/** A button with its key. It leaves the focus and the selected text alone when clicked. */
export function button(label, key, onclick, attributes = {}) {
  const { kind = "", ...rest } = attributes;
  const own = { type: "button", onclick: () => onclick(), onmousedown: (e) => e.preventDefault() };
  return h(`button${kind}`, { ...own, ...rest }, label, key && kbd(key));
}

export const blank = (title, ...rest) => h(".blank", h("h2", title), rest);
export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const nameOf = ({ id, title }) => title || id.replace(/^.*[\\/](?=[^\\/]+\.[a-z]{2,})/i, "");
export const colours = (aspect) => ({ "--fill": aspect?.fill, "--ink": aspect?.ink });
export const pill = (status) => h(`span.pill.${status}`, status);

export function citation({ page, section, paragraph, claim }) {
  const parts = [
    page && `p.\u00a0${page}`,
    section,
    paragraph && `¶\u00a0${paragraph}`,
    claim && `claim\u00a0${claim}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** A passage's text, with the ranges in `words` stressed. */
export function stressed({ text, start, words = [] }) {
  const characters = [...text];
  const parts = [];
  let done = 0;
  for (const [first, last] of words) {
    parts.push(characters.slice(done, first - start).join(""));
    parts.push(h("b", characters.slice(first - start, last - start).join("")));
    done = last - start;
  }
  return [parts, characters.slice(done).join("")];
}

/** Buttons of which one is pressed. Each choice is [value, label, count]. */
export function choices(label, all, chosen, choose) {
  const buttons = all.map(([value, name, count]) =>
    button([name, count !== undefined && h("small", number(count))], null, () => choose(value), {
      "aria-pressed": value === chosen,
      "data-key": `${label} ${value}`,
    }),
  );
  return h(".choices", { role: "group", "aria-label": label }, buttons);
}

export const after = (values, value) => values[(values.indexOf(value) + 1) % values.length];

export function pager({ offset, size, total }, turn) {
  if (total <= size) return null;
  const range = `${number(offset + 1)}–${number(Math.min(offset + size, total))} of ${number(total)}`;
  return h(
    ".pager",
    button("Previous", "[", () => turn(-1), { disabled: !offset, "data-key": "previous" }),
    h("span", range),
    button("Next", "]", () => turn(1), { disabled: offset + size >= total, "data-key": "next" }),
  );
}

/** Marks one of some elements as current, and brings it into view. Returns its place. */
export function point(elements, wanted) {
  const place = Math.max(0, Math.min(wanted, elements.length - 1));
  elements.forEach((element, at) => element.setAttribute("aria-current", at === place));
  elements[place]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  return place;
}
