// The data, and helpers that make elements. Users' text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const statuses = Object.keys(data.statuses);
const documents = data.documents.map(([id, title, values, findings]) => ({
  id,
  title,
  values,
  findings: findings.map(([status, score, reason, shown], aspect) => ({
    aspect,
    status,
    score,
    reason,
    shown,
    hasPassages: status === "found" || status === "unsure",
  })),
}));
const THEME = 9; // Its place in a passage.

const number = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function make(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

function tinted(element, { fill, ink }) {
  element.style.setProperty("--fill", fill);
  element.style.setProperty("--ink", ink);
  return element;
}

// The same characters, with a visible gap where a paragraph ends.
function paragraphs(text) {
  const pieces = text.split(/(\n[^\S\n]*\n)/);
  return pieces.map((piece, at) => (at % 2 ? make("span.gap", {}, piece) : piece));
}

const aspectTag = (aspect) => tinted(make("span.aspect", {}, aspect.name), aspect);
const statusTag = (status) => tinted(make("span.status", {}, status), data.statuses[status]);
