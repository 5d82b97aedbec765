// What stands around the cards: the counts, the themes, and the record of the run.

const THEMES_SHOWN = 5; // Of each aspect, while several aspects are shown.

function overview(choose) {
  const head = statuses.map((status) => make("th", { scope: "col" }, statusTag(status)));
  const rows = data.aspects.map((aspect, at) => {
    const counts = Object.fromEntries(statuses.map((status) => [status, 0]));
    for (const entry of documents) counts[entry.findings[at].status] += 1;
    const button = (status, content) =>
      make("button", { onclick: () => choose({ aspect: at, status }) }, content);
    const bar = statuses.map((status) => {
      const part = make(`i.${status}`, { title: `${number(counts[status])} ${status}` });
      part.style.flexGrow = counts[status];
      return counts[status] && part;
    });
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, button("", aspectTag(aspect))),
      make("td.share", {}, make("div.bar", {}, bar)),
      statuses.map((status) =>
        make("td", {}, counts[status] ? button(status, number(counts[status])) : "0"),
      ),
    );
  });
  return [make("thead", {}, make("tr", {}, make("td"), make("td"), head)), make("tbody", {}, rows)];
}

// `counts` are documents by theme, under the other filters.
function themesOf(at, counts, view, choose) {
  const aspect = data.aspects[at];
  const most = Math.max(1, ...counts);
  const isLast = (theme) => Number(!aspect.themes[theme].keywords.length);
  const order = counts
    .map((_, theme) => theme)
    .filter((theme) => counts[theme] || view.theme === theme)
    .sort((a, b) => isLast(a) - isLast(b) || counts[b] - counts[a]);
  const isBrief = view.aspect === "" && data.aspects.length > 1 && order.length > THEMES_SHOWN;

  function option(key, value, ...content) {
    const isChosen = view[key] === value;
    const onclick = () =>
      choose({ aspect: at, theme: null, wording: null, [key]: isChosen ? null : value });
    const id = `${key}-${at}-${value}`;
    return make(`button.${key}`, { id, onclick, ariaPressed: isChosen }, content);
  }

  const themes = order.slice(0, isBrief ? THEMES_SHOWN : order.length).map((theme) => {
    const { name, keywords, quote } = aspect.themes[theme];
    const meter = make("span.meter");
    meter.style.width = `${(counts[theme] / most) * 100}%`;
    const heading = make("bdi.name", { title: keywords.join(", ") }, name);
    const tally = make("span.tally", { title: "Documents" }, number(counts[theme]));
    return option("theme", theme, heading, tally, meter, make("q", { dir: "auto" }, quote));
  });
  const wordings = aspect.wordings.map(({ text, varies, documents: ids }, wording) =>
    option(
      "wording",
      wording,
      make("q", { dir: "auto" }, text),
      make("span.tally", { title: "Documents" }, number(ids.length)),
      varies.length && make("span.varies", {}, `varies: ${varies.join(", ")}`),
    ),
  );
  const all = make("button.link", { onclick: () => choose({ aspect: at }) }, "Show all themes");
  return tinted(
    make(
      "section",
      {},
      data.aspects.length > 1 && make("h2", {}, aspectTag(aspect)),
      aspect.cues.length && make("h4", {}, "Cue words"),
      make("p.cues", {}, aspect.cues.map((cue) => make("bdi", {}, cue))),
      aspect.themes[0]?.keywords.length && order.length && [make("h4", {}, "Themes"), themes],
      isBrief ? all : wordings.length && [make("h4", {}, "Commonest wordings"), wordings],
    ),
    aspect,
  );
}

function record() {
  const table = (rows) =>
    make("table", {}, rows.map((row) => make("tr", {}, row.map((cell) => make("td", {}, cell)))));
  const list = (heading, texts) =>
    texts.length && [
      make("h4", {}, heading),
      make("ol", {}, texts.map((text) => make("li", { dir: "auto" }, text))),
    ];
  return make(
    "form",
    { method: "dialog" },
    make("button.link.close", {}, "Close"),
    make("h2", {}, "How this was made"),
    make(
      "p",
      {},
      "Each passage is quoted as it stands. Its score is the estimated chance that it shows the " +
        "aspect, and its bold words are those that counted. “Unsure” is worth a look. “Absent” " +
        "means that the whole document was read and nothing in it scored high enough.",
    ),
    table(data.settings),
    data.aspects.flatMap((aspect) => [
      list(`Examples of ${aspect.name}`, aspect.like),
      list(`Counter-examples of ${aspect.name}`, aspect.unlike),
    ]),
    make("h4", {}, "Inputs, with their SHA-256"),
    table(data.inputs.map(([name, , hash]) => [name, make("code", {}, hash)])),
  );
}
