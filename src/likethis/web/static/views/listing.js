// Which documents are listed, and in what order. The reader and the table share it.

import { app, currentAspect, queued, refresh } from "../app.js";
import { after, button, choices, fill, h } from "../dom.js";

const STATUSES = ["", "found", "unsure", "absent", "unreadable"];
const listing = { status: "", name: "", order: "input", offset: null };

export const asked = () => ({ ...listing, aspect: app.aspect, document: app.document });
export const followDocument = () => (listing.offset = null);

function change(changes) {
  Object.assign(listing, { offset: 0 }, changes);
  return refresh();
}

export class Filters {
  constructor() {
    this.input = h("input", {
      type: "text",
      placeholder: "Filter by name",
      "aria-label": "Filter documents by name",
      oninput: () => change({ name: this.input.value }),
    });
    this.statuses = h(".statuses");
    this.order = h("span");
    this.element = h(".filters", h(".row", this.input, this.order), this.statuses);
    this.commands = [
      { keys: ["f"], label: "Filter by the next status", run: () => this.nextStatus() },
      { keys: ["F"], label: "Filter by name", run: () => this.input.select(), now: true },
      { keys: ["s"], label: "Sort: as given, or likeliest first", run: () => this.sort() },
      { keys: ["[", "]"], label: "Turn the list's page", run: (at) => this.turn(at ? 1 : -1) },
    ];
  }

  offered() {
    const { counts } = currentAspect() ?? {};
    const isOffered = (status) =>
      status !== "unreadable" || counts[status] || status === listing.status;
    return counts ? STATUSES.filter(isOffered) : [""];
  }

  nextStatus = () => change({ status: after(this.offered(), listing.status) });
  sort = () => change({ order: after(["input", "likely"], listing.order) });
  turn = (way) => change({ offset: Math.max(0, this.page.offset + way * this.page.size) });

  show(page) {
    this.page = page;
    const { counts } = currentAspect() ?? {};
    if (document.activeElement !== this.input) this.input.value = listing.name;
    const all = this.offered().map((status) => [status, status || "all", counts?.[status]]);
    const choose = queued((status) => change({ status }));
    fill(this.statuses, counts && choices("Status", all, listing.status, choose));
    const label = listing.order === "input" ? "As given" : "Likeliest";
    const attributes = { kind: ".quiet", title: "Change the order", "data-key": "order" };
    fill(this.order, counts && button(label, "s", queued(this.sort), attributes));
  }
}
