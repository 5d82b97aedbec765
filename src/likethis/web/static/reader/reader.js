// Reading one document: what is selected in it, and the decisions about that.

import { get } from "../api.js";
import { app, complain, queued, refresh, save, toast } from "../app.js";
import { newAspect } from "../dialogs/aspects.js";
import { button, counted, fill, h, nameOf, pill } from "../dom.js";
import { barButtons, cards } from "./controls.js";
import { PageSurface } from "./pages.js";
import { Sheet } from "./sheet.js";
import { Text, TextSurface } from "./text.js";

export const overlap = (one, other) => one.start < other.end && other.start < one.end;
const answer = (kind, { start, end }) => ({ kind, start, end, is_answer: true });
const LAYERS = ["nearest", "unlike", "suggested", "like"];
let wantsPages = false;

export class Reader {
  constructor() {
    this.text = null;
    this.marks = [];
    this.selection = null; // {start, end}, with `mark` if it began as a highlight or suggestion.
    this.place = -1; // Where moving goes on from while nothing is selected.
    this.adjusting = false;
    this.sheet = new Sheet(
      (range) =>
        this.select({ ...range, byMouse: true, mark: this.adjusting && this.selection?.mark }),
      (offset) => {
        const hit = (mark) => offset !== null && mark.start <= offset && offset < mark.end;
        this.focus(this.marks.findLast(hit), false);
      },
    );
    this.head = h("header.title");
    this.element = h("section.document", this.head, this.sheet.element);
    this.cards = h(".cards");
  }

  async load(id) {
    const key = JSON.stringify([id, app.overview.documentsRevision, wantsPages]);
    const marks = get("marks", { document: id, aspect: app.aspect });
    const [found, page] = await Promise.all([
      marks,
      key === this.key ? null : this.loadSurface(id),
    ]);
    return { ...found, ...page, key };
  }

  async loadSurface(id) {
    const text = new Text(await get("text", { document: id }));
    if (wantsPages && text.hasPages) {
      try {
        const pages = await get("pages", { document: id });
        if (!pages.placed) toast("Highlights cannot be drawn on these pages; the text has them.");
        return { text, surface: new PageSurface(text, pages, (range) => this.sheet.draw(range)) };
      } catch (error) {
        complain(error);
      }
    }
    return { text, surface: new TextSurface(text) };
  }

  async show({ key, text, surface, decisions, suggestions, nearest, status }) {
    const isNew = (text && text.id !== this.text?.id) || this.aspect !== app.aspect;
    const isChanged = text && text.digest !== this.text?.digest;
    if (surface) {
      Object.assign(this, { key, text });
      this.sheet.show(surface, text.lost && h("p.lost", text.lost));
    }
    const standing = decisions.filter((decision) => !decision.orphaned);
    this.aspect = app.aspect;
    this.verdict = standing.find((d) => d.aspect === app.aspect && !LAYERS.includes(d.kind));
    this.marks = [
      ...(nearest ? [{ ...nearest, kind: "nearest" }] : []),
      ...suggestions.map((suggestion) => ({ ...suggestion, kind: "suggested" })),
      ...standing.filter(
        (d) => d.kind === "like" || (d.kind === "unlike" && d.aspect === app.aspect),
      ),
    ].map((mark) => ({ ...mark, faint: mark.aspect !== app.aspect }));
    this.marks.sort((a, b) => b.faint - a.faint || LAYERS.indexOf(a.kind) - LAYERS.indexOf(b.kind));
    this.sheet.surface.paint(this.marks);
    this.showHead(status);

    const { target } = app;
    const { selection, advances, stays } = this;
    Object.assign(this, { advances: false, stays: false });
    app.target = null;
    if (isChanged) this.place = -1;
    if (target === "last") await this.focus(this.own("suggested").at(-1));
    else if (target) await this.goTo(target);
    else if (advances) await this.focus(this.own("suggested").find((m) => m.end > this.place));
    else if (isChanged || (isNew && !stays))
      await this.focus(this.own("suggested")[0] ?? this.own("like", "nearest")[0]);
    else await this.keep(selection, Boolean(surface));
  }

  /** A free selection can be given any aspect, even if it happens to be a suggestion. */
  goTo({ start, end, isFree }) {
    const mark = this.marks.findLast((m) => !m.faint && m.start === start && m.end === end);
    return this.select({ start, end, mark: !isFree && mark }, "start");
  }

  /** The marks are new, so the one that was selected is looked for among them. */
  keep(selection, scrolls) {
    if (!selection?.mark) return this.select(selection, scrolls && "start");
    const { kind, aspect } = selection.mark;
    const mark = this.marks.findLast(
      (m) => m.kind === kind && m.aspect === aspect && overlap(m, selection),
    );
    if (this.isAdjusted()) return this.select({ ...selection, mark }, scrolls && "start");
    return this.focus(mark, scrolls);
  }

  showHead(status) {
    const { id, details, hasPages } = this.text;
    const columns = Object.entries(details).filter(([, value]) => value && value.length < 60);
    const about = [
      nameOf(this.text) !== id && id,
      ...columns.slice(0, 6).map((pair) => pair.join(": ")),
    ];
    const isPaged = this.sheet.surface instanceof PageSurface;
    fill(
      this.head,
      h(
        "div",
        h("h1", { dir: "auto" }, nameOf(this.text)),
        h("small", about.filter(Boolean).join(" · ")),
      ),
      hasPages &&
        button(
          isPaged ? "Text" : "Pages",
          "p",
          queued(() => this.togglePages()),
        ),
      status && pill(status),
    );
  }

  /** The current aspect's marks of some kinds, in reading order. */
  own(...kinds) {
    return this.marks
      .filter((m) => !m.faint && kinds.includes(m.kind))
      .sort((a, b) => a.start - b.start);
  }

  focus(mark, scrolls = true) {
    return this.select(mark && { start: mark.start, end: mark.end, mark }, scrolls && "start");
  }

  /** With an `edge`, that end is scrolled to. */
  async select(selection, edge) {
    this.selection = selection || null;
    this.adjusting = false;
    if (selection) this.place = selection.start;
    const { isCollapsed, anchorNode } = getSelection();
    if (!selection?.byMouse && !isCollapsed && this.sheet.element.contains(anchorNode)) {
      getSelection().removeAllRanges();
    }
    this.sheet.draw(this.selection);
    this.showControls();
    if (selection && edge) await this.sheet.reveal(selection, edge);
  }

  showControls() {
    this.sheet.offer(this.selection && barButtons(this));
    fill(this.cards, cards(this));
    this.cards.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  }

  isAdjusted() {
    const { start, end, mark } = this.selection;
    return Boolean(mark) && (start !== mark.start || end !== mark.end);
  }

  /** Goes to the next or previous mark. Returns false if there is none. */
  async step(way) {
    const all = this.own("like", "suggested");
    const isPast = (mark) =>
      mark.start > this.place || (!this.selection && mark.end > this.place && !mark.number);
    const mark = way > 0 ? all.find(isPast) : all.findLast(({ start }) => start < this.place);
    if (mark) await this.focus(mark);
    return Boolean(mark);
  }

  stepSentence(way) {
    const { sentences } = this.text;
    const from = this.place < 0 ? this.sheet.firstInView() : this.place;
    const { start, end } = this.selection ?? { start: from, end: from };
    const next =
      way > 0 ? sentences.find((s) => s[1] > end) : sentences.findLast((s) => s[0] < start);
    if (next) return this.select({ start: next[0], end: next[1] }, "start");
  }

  /** Moves the selection's start or end by a word or a sentence. */
  moveEdge(edge, way, byWord) {
    if (!this.selection) return this.stepSentence(1);
    const [side, now] = [+(edge === "end"), this.selection[edge]];
    const edges = byWord ? this.text.wordEdges(now, side) : this.text.sentences.map((s) => s[side]);
    const moved = way > 0 ? edges.find((at) => at > now) : edges.findLast((at) => at < now);
    const next = { ...this.selection, [edge]: moved, byMouse: false };
    if (next.start < next.end) return this.select(next, edge);
  }

  togglePages() {
    if (!this.text.hasPages) return toast("Only a PDF has pages to show.");
    wantsPages = !(this.sheet.surface instanceof PageSurface);
    this.key = null;
    return refresh();
  }

  async decide(aspect, summary, verdicts, replaces = []) {
    const { id, digest } = this.text;
    await save("decide", { aspect, document: id, digest, summary, verdicts, replaces });
    this.advances = this.selection?.mark?.kind === "suggested" && aspect === app.aspect;
    this.stays = true;
    this.selection = null;
    app.aspect = aspect;
    await refresh();
  }

  /** The whole sentences that an adjustment took off a suggestion are rejected with it. */
  like(aspect = this.selection?.mark?.aspect ?? app.aspect) {
    if (!this.selection) return toast("Select a passage first: drag over it, or press →.");
    if (!aspect) return newAspect();
    const { start, end, mark } = this.selection;
    const follows = mark?.aspect === aspect && overlap(mark, this.selection);
    const isAnswer = follows && (mark.number ? mark.is_answer : true);
    const trimmed = follows && mark.kind === "suggested" ? this.trimmedOff(mark) : [];
    const verdicts = [
      ...trimmed.map((sentence) => answer("unlike", sentence)),
      { kind: "like", start, end, is_answer: isAnswer },
    ];
    return this.decide(aspect, "a highlight", verdicts, mark?.number ? [mark.number] : []);
  }

  /** The mark's sentences that have words, and that the selection does not touch. */
  trimmedOff(mark) {
    return this.text.sentences
      .map(([start, end]) => ({ start, end }))
      .filter((one) => overlap(one, mark) && !overlap(one, this.selection))
      .filter((one) => /[\p{L}\p{N}]/u.test(this.text.slice(one.start, one.end)));
  }

  reject() {
    if (!this.selection || !app.aspect) return toast("Select a suggestion first: press j.");
    const aspect = this.selection.mark?.aspect ?? app.aspect;
    return this.decide(aspect, "a rejection", [answer("unlike", this.selection)]);
  }

  forget() {
    const touched = this.selection
      ? this.own("like", "unlike").filter((m) => overlap(m, this.selection))
      : [];
    const marks = this.selection?.mark?.number ? [this.selection.mark] : touched;
    if (marks.length)
      return this.decide(
        app.aspect,
        "a removal",
        [],
        marks.map((m) => m.number),
      );
  }

  /** Says "none" or "complete" of the document, or takes that back. */
  async toggleVerdict(kind) {
    if (!app.aspect) return toast("Make an aspect first: press n.");
    const summary = kind === "none" ? "“has none”" : "“complete”";
    if (this.verdict?.kind === kind) {
      return this.decide(app.aspect, `the removal of ${summary}`, [], [this.verdict.number]);
    }
    const removed = kind === "none" ? this.own("like").length : 0;
    await this.decide(app.aspect, summary, [{ kind }]);
    if (removed) toast(`That removed ${counted(removed, "highlight")}. Press u to undo.`);
  }

  acceptAll() {
    const verdicts = this.own("suggested").map((mark) => answer("like", mark));
    if (verdicts.length) return this.decide(app.aspect, "accepting all suggestions", verdicts);
  }

  /** A digit gives its aspect to a selection of one's own, and otherwise only turns to it. */
  takeAspect(name) {
    return this.selection && !this.selection.mark ? this.like(name) : undefined;
  }

  highlighter() {
    return this.selection && !this.selection.mark ? (name) => this.like(name) : null;
  }
}
