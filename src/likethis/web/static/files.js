// Adding files from the page: chosen, or dropped on it.

import { Disconnected, send } from "./api.js";
import { complain, refresh, toast } from "./app.js";
import { dialog } from "./dialogs.js";
import { counted, h } from "./dom.js";

const picker = h("input", { type: "file", multiple: true, hidden: true });

export const chooseFiles = () => picker.click();

async function add(files) {
  const failures = [];
  let added = 0;
  for (const [at, file] of files.entries()) {
    const say = () => toast(`Reading ${file.name} (${at + 1} of ${files.length})…`);
    const waiting = setInterval(say, 300);
    try {
      const reply = await send("file", { name: file.name }, { method: "PUT", body: file });
      const changes = await reply.json();
      added += changes.added;
      if (changes.losses.length) failures.push(h("li", h("b", file.name), changes.losses[0]));
    } catch (error) {
      const cause = error instanceof Disconnected ? "It could not be sent." : error.message;
      failures.push(h("li", h("b", file.name), cause));
    } finally {
      clearInterval(waiting);
    }
  }
  await refresh();
  if (added) toast(`Added ${counted(added, "document")}.`);
  else if (!failures.length) toast("Nothing in that is new to the workspace.");
  if (failures.length) {
    dialog(
      `${counted(failures.length, "file")} could not be read in full`,
      "",
      h("ul.failures", failures),
    );
  }
}

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((done, fail) => entry.file(done, fail))];
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!batch.length) return files.sort((a, b) => a.name.localeCompare(b.name));
    for (const inner of batch) files.push(...(await filesIn(inner)));
  }
}

export function acceptFiles() {
  document.body.append(picker);
  picker.addEventListener("change", () => {
    add([...picker.files]).catch(complain);
    picker.value = "";
  });
  const hover = (isOver) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", isOver);
  };
  addEventListener("dragover", hover(true));
  addEventListener("dragleave", hover(false));
  addEventListener("drop", hover(false));
  addEventListener("drop", async (event) => {
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesIn(entry) : [item.getAsFile()];
    });
    if (items.length) await add((await Promise.all(found)).flat()).catch(complain);
  });
}
