// Adding files from the page: chosen, or dropped on it.

import { Disconnected, send } from "./api.js";
import { complain, inOneGo, refresh, toast } from "./app.js";
import { dialog } from "./dialogs/dialog.js";
import { counted, h } from "./dom.js";

const picker = h("input", { type: "file", multiple: true, hidden: true });

export const chooseFiles = () => picker.click();

function failure({ name }, cause) {
  return h("li", h("b", name), cause.startsWith(name) ? cause.slice(name.length) : `: ${cause}`);
}

async function upload(files) {
  const failures = [];
  let added = 0;
  let progress = "";
  const waiting = setInterval(() => toast(progress), 300);
  for (const [at, file] of files.entries()) {
    progress = `Reading ${file.name} (${at + 1} of ${files.length})…`;
    try {
      const reply = await send("file", { name: file.name }, { method: "PUT", body: file });
      const changes = await reply.json();
      added += changes.added;
      if (changes.losses.length) failures.push(failure(file, changes.losses[0]));
    } catch (error) {
      const cause = error instanceof Disconnected ? "It could not be sent." : error.message;
      failures.push(failure(file, cause));
    }
  }
  clearInterval(waiting);
  return { added, failures };
}

async function add(files) {
  const { added, failures } = await inOneGo(() => upload(files));
  await refresh();
  if (added) toast(`Added ${counted(added, "document")}.`);
  else if (!failures.length) toast("Nothing in that is new to the workspace.");
  if (failures.length) {
    dialog(
      `${counted(failures.length, "file")} could not be read in full`,
      "",
      h("ul.failures", failures),
      h(
        "p.note",
        "To give an option, run likethis review again with it, and add the file once more.",
      ),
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
