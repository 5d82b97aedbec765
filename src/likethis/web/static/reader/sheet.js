// The scrolling document, with the selection drawn over it and the buttons for that.

import { fill, h } from "../dom.js";
import { lines } from "./pages.js";

const MARGIN = 90; // Pixels kept clear above and below what is brought into view.

export class Sheet {
  /** `onselect` gets a range that the mouse chose; `onclick`, an offset or null. */
  constructor(onselect, onclick) {
    this.surface = null;
    this.range = null;
    this.cursor = h(".cursor");
    this.bar = h(".bar", { role: "toolbar", "aria-label": "For the selected text", hidden: true });
    this.holder = h(".holder");
    this.content = h(".content", this.holder, this.cursor);
    this.scroller = h(".scroller", { tabindex: 0, "aria-label": "Document" }, this.content);
    this.element = h(".paper", this.scroller, this.bar);

    let isDown = false;
    const take = () => {
      const range = this.element.isConnected && this.surface?.selected();
      if (range) onselect(range);
      return range;
    };
    this.content.addEventListener("mousedown", (event) => {
      isDown = event.button === 0;
      if (isDown && !event.shiftKey && event.detail === 1) getSelection().removeAllRanges();
    });
    addEventListener("mouseup", (event) => {
      if (!isDown) return;
      isDown = false;
      if (!take()) onclick(this.surface.clicked(event));
    });
    // Touch and caret browsing select without a mouse.
    document.addEventListener(
      "selectionchange",
      () => isDown || getSelection().isCollapsed || take(),
    );
    this.scroller.addEventListener("scroll", () => this.placeBar(), { passive: true });
    new ResizeObserver(() => this.draw(this.range)).observe(this.content);
  }

  show(surface, before) {
    this.surface = surface;
    fill(this.holder, before, surface.element);
    this.scroller.scrollTop = 0;
  }

  draw(range) {
    this.range = range;
    const origin = this.content.getBoundingClientRect();
    const boxes =
      range && this.surface ? lines(this.surface.rectangles(range.start, range.end)) : [];
    const line = ({ left, top, width, height }) =>
      h("i", { "--x": left - origin.x, "--y": top - origin.y, "--w": width, "--h": height });
    fill(this.cursor, boxes.map(line));
    this.cursor.classList.toggle("free", !range?.mark);
    this.placeBar();
  }

  offer(buttons) {
    fill(this.bar, buttons);
    this.bar.hidden = !this.bar.children.length;
    this.placeBar();
  }

  /** Under what the mouse selected; otherwise at the foot, where it hides no line being read. */
  placeBar() {
    const last = this.range?.byMouse && this.cursor.lastChild?.getBoundingClientRect();
    const frame = this.element.getBoundingClientRect();
    const fits = last && last.bottom > frame.top && last.bottom < frame.bottom - MARGIN;
    this.bar.style.top = fits ? `${last.bottom - frame.top + 10}px` : "";
    this.bar.style.bottom = fits ? "auto" : "";
  }

  /** Scrolls only if need be. `edge` is the end of the range that matters most. */
  async reveal(range, edge = "start") {
    await this.surface.prepare(range.start, range.end);
    this.draw(range);
    if (!this.cursor.firstChild) return;
    const frame = this.scroller.getBoundingClientRect();
    const { top } = this.cursor.firstChild.getBoundingClientRect();
    const { bottom } = this.cursor.lastChild.getBoundingClientRect();
    if (top >= frame.top + MARGIN / 3 && bottom <= frame.bottom - MARGIN) return;
    const spare = frame.height - (bottom - top);
    const showsEnd = spare < 2 * MARGIN && edge === "end";
    const above = showsEnd ? spare - 2 * MARGIN : Math.max(spare * 0.4, MARGIN / 2);
    this.scroller.scrollTop += top - frame.top - above;
  }

  firstInView() {
    return this.surface.offsetBelow(this.scroller.getBoundingClientRect().top + MARGIN / 3);
  }
}
