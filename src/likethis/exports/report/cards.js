// One card a document: its findings, each passage in its context, and where it lies.

const PASSAGES_SHOWN = 4;

function card(entry, findings, theme) {
  const own = data.columns.map(
    (column, at) =>
      entry.values[at] && make("span", {}, `${column.name} `, make("bdi", {}, entry.values[at])),
  );
  return make(
    "article",
    {},
    make(
      "header",
      {},
      make("h3", { dir: "auto" }, entry.title || entry.id),
      make("p.about", {}, entry.title && entry.title !== entry.id && make("bdi", {}, entry.id), own),
      strip(findings),
    ),
    findings.map((finding) => findingOf(finding, theme)),
  );
}

function strip(findings) {
  const lanes = findings.filter((finding) => finding.hasPassages);
  const marks = lanes.map((finding, lane) =>
    finding.shown.map(([, , , cited, , start, end]) => {
      const aspect = data.aspects[finding.aspect];
      const title = `${aspect.name}: ${cited || `${Math.round(start * 100)}% of the way in`}`;
      const mark = tinted(make("i", { title }), aspect);
      mark.style.left = `min(${start * 100}%, 100% - 3px)`;
      mark.style.width = `${(end - start) * 100}%`;
      mark.style.top = `${(lane / lanes.length) * 100}%`;
      mark.style.height = `${100 / lanes.length}%`;
      return mark;
    }),
  );
  const label = "Where the passages lie, from the start of the document to its end";
  return lanes.length && make("div.strip", { title: label, role: "img", ariaLabel: label }, marks);
}

function findingOf(finding, theme) {
  const aspect = data.aspects[finding.aspect];
  const shown = finding.shown.filter((passage) => theme === null || passage[THEME] === theme);
  const draw = (passages) => passages.map((passage) => passageOf(passage, aspect));
  const rest = shown.slice(PASSAGES_SHOWN);
  const more = make("button.link.rest", {}, `Show ${counted(rest.length, "more passage")}`);
  more.onclick = () => more.replaceWith(...draw(rest));
  const body = finding.hasPassages
    ? [draw(shown.slice(0, PASSAGES_SHOWN)), rest.length && more]
    : shown.length && make("details.miss", {}, make("summary", {}, "Nearest miss"), draw(shown));
  return tinted(
    make(
      "section.finding",
      {},
      make("div.labels", {}, data.aspects.length > 1 && aspectTag(aspect), statusTag(finding.status)),
      make("div.body", {}, finding.reason && make("p.reason", {}, finding.reason), body),
    ),
    aspect,
  );
}

function passageOf([before, after, pieces, cited, score, , , isOwn, example, theme], aspect) {
  const marked = pieces.map((piece, at) => (at % 2 ? make("b", {}, piece) : paragraphs(piece)));
  const about = aspect.themes[theme];
  const like = !isOwn && aspect.like[example - 1];
  const summary = make("summary", {}, `most like example ${example}: `, make("bdi", {}, like));
  return make(
    "figure",
    {},
    make(
      "blockquote",
      { dir: "auto" },
      paragraphs(before),
      make("mark", {}, marked),
      paragraphs(after),
    ),
    make(
      "figcaption",
      {},
      cited && make("bdi.cited", {}, cited),
      make("span", {}, isOwn ? "given as an example" : `score ${score.toFixed(2)}`),
      about?.keywords.length && make("bdi", {}, `theme: ${about.name}`),
      like && make("details.like", {}, summary),
    ),
  );
}
