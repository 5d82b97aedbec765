// A PDF as its original pages, with the same methods as the flowing text.

import { address, get } from "../api.js";
import { complain } from "../app.js";
import { fill, h } from "../dom.js";
import { styleOf } from "./text.js";

/** Joins boxes that follow each other on a line. */
export function lines(boxes) {
  const joined = [];
  for (const { left, top, width, height } of boxes) {
    const last = joined.at(-1);
    const right = last && last.left + last.width;
    const shared = last && Math.min(top + height, last.top + last.height) - Math.max(top, last.top);
    if (last && shared > Math.min(height, last.height) / 2 && Math.abs(left - right) < 3 * height) {
      const bottom = Math.max(top + height, last.top + last.height);
      last.top = Math.min(last.top, top);
      last.height = bottom - last.top;
      last.width = Math.max(right, left + width) - last.left;
    } else joined.push({ left, top, width, height });
  }
  return joined;
}

export class PageSurface {
  /** `ondrag` is told when the words under the mouse change. */
  constructor(text, { sizes, ranges }, ondrag) {
    this.text = text;
    this.ranges = ranges;
    this.marks = [];
    this.dragged = null;
    const nearby = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) this.load(this.pages[target.dataset.page - 1]).catch(complain);
      }
    });
    const pixels = Math.min(2400, Math.round(1100 * devicePixelRatio));
    this.pages = sizes.map(([width, height], at) => {
      const page = at + 1;
      const src = address("page-image", { document: text.id, page, width: pixels, v: text.digest });
      const image = h("img", { loading: "lazy", src, alt: `Page ${page}`, draggable: "false" });
      const layer = h(".layer");
      const element = h(
        ".page",
        { "--shape": `${width} / ${height}`, "data-page": page },
        image,
        layer,
      );
      nearby.observe(element);
      return { page, element, layer, words: [], loading: null };
    });
    let first = null;
    const onmousedown = (event) => {
      first = this.wordAt(event) && { word: this.wordAt(event), x: event.x, y: event.y };
      this.dragged = null;
    };
    const onmousemove = (event) => {
      const word = first && event.buttons === 1 && this.wordAt(event);
      if (!word || Math.hypot(event.x - first.x, event.y - first.y) < 4) return;
      const [start, end] = [
        Math.min(first.word.start, word.start),
        Math.max(first.word.end, word.end),
      ];
      ondrag((this.dragged = { start, end }));
    };
    this.element = h(
      ".pages",
      { onmousedown, onmousemove },
      this.pages.map((page) => page.element),
    );
  }

  load(page) {
    page.loading ??= get("page-words", { document: this.text.id, page: page.page }).then(
      (words) => {
        page.words = words.map(([start, end, left, top, width, height]) => {
          return { start, end, left, top, width, height };
        });
        this.paintPage(page);
      },
    );
    return page.loading;
  }

  paint(marks) {
    this.marks = marks;
    for (const page of this.pages) if (page.words.length) this.paintPage(page);
  }

  paintPage(page) {
    const drawn = this.marks.map((mark) => {
      const [classes, colour] = styleOf(mark);
      return this.boxes(page, mark.start, mark.end).map(({ left, top, width, height }) =>
        h(`mark${classes}`, { ...colour, "--x": left, "--y": top, "--w": width, "--h": height }),
      );
    });
    fill(page.layer, drawn);
  }

  boxes(page, start, end) {
    return lines(page.words.filter((word) => word.start < end && word.end > start));
  }

  async prepare(start, end) {
    const touched = this.ranges.filter(([, first, last]) => first < end && last > start);
    await Promise.all(touched.map(([page]) => this.load(this.pages[page - 1])));
  }

  rectangles(start, end) {
    return this.pages.flatMap((page) =>
      this.boxes(page, start, end).map(({ left, top, width, height }) => {
        const { x, y, width: across, height: down } = page.element.getBoundingClientRect();
        return new DOMRect(x + left * across, y + top * down, width * across, height * down);
      }),
    );
  }

  selected() {
    const { dragged } = this;
    this.dragged = null;
    return dragged;
  }

  wordAt(event, reach = 0.05) {
    const element = event.target.closest(".page");
    if (!element) return null;
    const frame = element.getBoundingClientRect();
    const [x, y] = [(event.x - frame.x) / frame.width, (event.y - frame.y) / frame.height];
    const apart = (at, from, size) => Math.max(from - at, at - from - size, 0);
    let nearest = null;
    for (const word of this.pages[element.dataset.page - 1].words) {
      const distance = apart(x, word.left, word.width) + 3 * apart(y, word.top, word.height);
      if (distance < reach) [nearest, reach] = [word, distance];
    }
    return nearest;
  }

  clicked(event) {
    return this.wordAt(event, 0.01)?.start ?? null;
  }

  offsetBelow(top) {
    const seen = this.pages.find(({ element }) => element.getBoundingClientRect().bottom > top);
    return this.ranges.find(([page]) => page >= seen?.page)?.[1] ?? 0;
  }
}
