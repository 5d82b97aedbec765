// Choose a format, and download the findings in it.

import { send } from "../api.js";
import { app, complain, toast } from "../app.js";
import { h } from "../dom.js";
import { menu } from "./dialog.js";

export function chooseExport() {
  if (!app.overview.aspects.some((aspect) => aspect.counts)) {
    return toast("There is nothing to export until you highlight a passage.");
  }
  const option = ([extension, name]) => [
    [name, h("small", extension)],
    () => void download(extension).catch(complain),
  ];
  const note = "Every document and aspect: your highlights, and the suggestions as they stand.";
  menu("Export", Object.entries(app.overview.formats).map(option), note);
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
