// A document as flowing text. All offsets count code points, as the server's do.

import { aspectNamed } from "../app.js";
import { colours, fill, h } from "../dom.js";

const CHARACTERS_A_LINE = 86;
const lengthOf = (string) => [...string].length;

export class Text {
  constructor(document) {
    Object.assign(this, document);
    // JavaScript counts an emoji as two, so such a text is kept as an array of characters.
    this.characters = /[\u{10000}-\u{10ffff}]/u.test(this.text) ? [...this.text] : this.text;
    this.length = this.characters.length;
  }

  slice(start, end) {
    const part = this.characters.slice(start, end);
    return typeof part === "string" ? part : part.join("");
  }

  /** The starts (side 0) or ends (side 1) of the words near an offset. */
  wordEdges(offset, side) {
    let at = Math.max(0, offset - 300);
    const edges = [];
    const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
    for (const { segment } of segmenter.segment(this.slice(at, offset + 300))) {
      const length = lengthOf(segment);
      if (segment.trim()) edges.push(at + side * length);
      at += length;
    }
    return edges;
  }

  /** Without the white space at its ends, or null if nothing else is in it. */
  trimmed(start, end) {
    const part = this.slice(start, end);
    if (!part.trim()) return null;
    const first = start + part.length - part.trimStart().length;
    return { start: first, end: first + lengthOf(part.trim()) };
  }
}

/** A mark that is later in the list is drawn over an earlier one. */
export const styleOf = (mark) => [
  `.${mark.kind}${mark.faint ? ".faint" : ""}`,
  colours(aspectNamed(mark.aspect)),
];

export class TextSurface {
  constructor(text) {
    this.text = text;
    const opening = text.sentences.filter(
      ([, , role], at) => role || text.sentences[at - 1]?.[2] === 2,
    );
    const roles = new Map([[0, 1]]);
    for (const [start, end] of text.skipped) roles.set(end, 1).set(start, 3);
    for (const [start, , role] of opening) roles.set(start, role);
    const starts = [...roles.keys()].sort((a, b) => a - b);
    this.paragraphs = starts.flatMap((start, at) => {
      const range = text.trimmed(start, starts[at + 1] ?? text.length);
      if (!range) return [];
      const role = roles.get(start);
      if (role === 2)
        range.start += text.slice(start, start + 8).match(/^#{1,6} (?=\S)|^/)[0].length;
      const lines = Math.ceil((range.end - range.start) / CHARACTERS_A_LINE);
      const element = h(["p", "p", "h3", "p.skipped"][role], { dir: "auto", "--lines": lines });
      return [{ ...range, element, drawn: null }];
    });
    const elements = this.paragraphs.map(({ element }) => element);
    this.element = h("article.text", elements);
  }

  paint(marks) {
    for (const paragraph of this.paragraphs) {
      const own = marks.filter(({ start, end }) => start < paragraph.end && end > paragraph.start);
      const drawn = JSON.stringify(own.map((mark) => [mark.start, mark.end, styleOf(mark)]));
      if (drawn === paragraph.drawn) continue;
      paragraph.drawn = drawn;
      const inside = (offset) => Math.min(Math.max(offset, paragraph.start), paragraph.end);
      const edges = [paragraph, ...own].flatMap(({ start, end }) => [inside(start), inside(end)]);
      const cuts = [...new Set(edges)].sort((a, b) => a - b);
      const pieces = cuts.slice(1).map((end, at) => {
        const start = cuts[at];
        const mark = own.findLast((one) => one.start <= start && end <= one.end);
        const [classes, colour] = mark ? styleOf(mark) : ["", {}];
        const attributes = { ...colour, "data-start": start, "data-end": end };
        return h(mark ? `mark${classes}` : "span", attributes, this.text.slice(start, end));
      });
      fill(paragraph.element, pieces);
    }
  }

  async prepare() {}

  /** Where a range is on the screen. */
  rectangles(start, end) {
    const rectangles = [];
    for (const paragraph of this.paragraphs.filter((p) => p.start < end && p.end > start)) {
      for (const { dataset, firstChild } of paragraph.element.children) {
        const [first, last] = [Math.max(start, dataset.start), Math.min(end, dataset.end)];
        if (first >= last) continue;
        const range = new Range();
        range.setStart(firstChild, this.text.slice(+dataset.start, first).length);
        range.setEnd(firstChild, this.text.slice(+dataset.start, last).length);
        rectangles.push(...range.getClientRects());
      }
    }
    return rectangles;
  }

  /** The part of the browser's own selection that is in the text. */
  selected() {
    const selection = getSelection();
    if (selection.isCollapsed) return null;
    const range = selection.getRangeAt(0);
    const touched = this.paragraphs.filter(({ element }) => range.intersectsNode(element));
    if (!touched.length) return null;
    const offsetIn = (paragraph, node, offset, otherwise) => {
      if (!paragraph.element.contains(node)) return otherwise;
      const before = new Range();
      before.setStart(paragraph.element, 0);
      before.setEnd(node, offset);
      return paragraph.start + lengthOf(before.toString());
    };
    const [first, last] = [touched[0], touched.at(-1)];
    return this.text.trimmed(
      offsetIn(first, range.startContainer, range.startOffset, first.start),
      offsetIn(last, range.endContainer, range.endOffset, last.end),
    );
  }

  /** The offset of the mark that was clicked. */
  clicked(event) {
    const mark = event.target.closest("mark");
    return mark ? +mark.dataset.start : null;
  }

  /** The first offset below a height on the screen. */
  offsetBelow(top) {
    return this.paragraphs.find((p) => p.element.getBoundingClientRect().bottom > top)?.start ?? 0;
  }
}
