// Filter and order all documents, and draw only those that have been scrolled to.

const CARDS_AT_A_TIME = 20;
const MOST_PRINTED = 2000;
const UNFILTERED = { aspect: "", status: "", search: "", theme: null, wording: null };
const view = { ...UNFILTERED, order: "score" };
const columnFilters = []; // [the column's place, its menu]
let matches = [];

// Each gives a finding's rank; a document takes the highest of its findings'.
const ORDERS = {
  score: (finding) => finding.score + finding.hasPassages,
  input: () => 0,
  // The chance that the status is wrong.
  doubt: ({ status, score, hasPassages }) =>
    status === "unreadable" ? 1 : hasPassages ? 1 - score : score,
};

const folded = (text) => text.toLowerCase().normalize("NFKC");
const searchWords = () => folded(view.search).split(/\s+/).filter(Boolean);

function searchable(entry, finding) {
  if (finding.text === undefined) {
    const quoted = finding.hasPassages ? finding.shown.map((passage) => passage[2].join("")) : [];
    finding.text = folded([entry.id, entry.title, ...entry.values, ...quoted].join("\n"));
  }
  return finding.text;
}

// The matching documents in order, and each aspect's count of documents by theme.
function filtered() {
  const words = searchWords();
  const columns = columnFilters.map(([at, menu]) => [at, menu.value]).filter(([, value]) => value);
  const worded = new Set(data.aspects[view.aspect]?.wordings[view.wording]?.documents);
  const counts = data.aspects.map((aspect) => aspect.themes.map(() => 0));
  const rankOf = ORDERS[view.order];
  const found = [];
  for (const entry of documents) {
    if (columns.some(([at, value]) => entry.values[at] !== value)) continue;
    if (view.wording !== null && !worded.has(entry.id)) continue;
    const findings = entry.findings.filter((finding) => {
      if (view.aspect !== "" && finding.aspect !== view.aspect) return false;
      if (view.status && finding.status !== view.status) return false;
      if (!words.every((word) => searchable(entry, finding).includes(word))) return false;
      if (!finding.hasPassages) return view.theme === null;
      finding.themes ??= [...new Set(finding.shown.map((passage) => passage[THEME]))];
      for (const theme of finding.themes) counts[finding.aspect][theme] += 1;
      return view.theme === null || finding.themes.includes(view.theme);
    });
    if (findings.length) found.push({ entry, findings, rank: Math.max(...findings.map(rankOf)) });
  }
  return [found.sort((a, b) => b.rank - a.rank), counts];
}

function choose(changes) {
  if (data.aspects.length === 1) changes.aspect = 0;
  if ("aspect" in changes && changes.aspect !== view.aspect) view.theme = view.wording = null;
  Object.assign(view, changes);
  for (const name of ["aspect", "status", "order", "search"]) {
    if (byId(name).value !== String(view[name])) byId(name).value = view[name];
  }
  let counts;
  [matches, counts] = filtered();

  const focused = document.activeElement.id;
  const aspects = view.aspect === "" ? data.aspects.map((_, at) => at) : [view.aspect];
  byId("themes").replaceChildren(...aspects.map((at) => themesOf(at, counts[at], view, choose)));
  byId(focused)?.focus({ preventScroll: true });

  const isAll = matches.length === documents.length;
  const total = counted(documents.length, "document");
  byId("count").textContent = isAll ? total : `${number(matches.length)} of ${total}`;
  byId("clear").hidden = isAll && aspects.length === data.aspects.length;
  const top = byId("columns").offsetTop - byId("controls").offsetHeight;
  if (scrollY > top) scrollTo(0, top);
  byId("cards").replaceChildren();
  CSS.highlights?.set("search", new Highlight());
  drawMore(CARDS_AT_A_TIME);
}

function drawMore(count) {
  const cards = byId("cards");
  for (const { entry, findings } of matches.slice(cards.children.length).slice(0, count)) {
    markSearch(cards.appendChild(card(entry, findings, view.theme)));
  }
  const left = matches.length - cards.children.length;
  byId("more").hidden = !left;
  byId("more").textContent = `${counted(left, "more document")} …`;
}

function markSearch(element) {
  const words = searchWords();
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (words.length && texts.nextNode()) {
    const node = texts.currentNode;
    const text = node.data.toLowerCase();
    if (text.length !== node.length || node.parentElement.closest("figcaption, .labels")) continue;
    for (const word of words) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
        const ends = { startOffset: at, endOffset: at + word.length };
        const range = new StaticRange({ startContainer: node, endContainer: node, ...ends });
        CSS.highlights?.get("search").add(range);
      }
    }
  }
}

// Ready the search in small steps, so that the first letter typed does not wait for all of it.
function prepareSearch(from) {
  for (const entry of documents.slice(from, from + 2000)) {
    for (const finding of entry.findings) searchable(entry, finding);
  }
  if (from < documents.length) setTimeout(prepareSearch, 10, from + 2000);
}

function addMenus() {
  byId("aspect").append(...data.aspects.map((aspect, at) => new Option(aspect.name, at)));
  byId("aspect").hidden = data.aspects.length === 1;
  byId("status").append(...statuses.map((status) => new Option(status, status)));
  data.columns.forEach(({ name, choices }, at) => {
    if (!choices.length) return;
    choices.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const options = choices.map((choice) => new Option(`${name}: ${choice}`, choice));
    const menu = make("select", { ariaLabel: name }, new Option(`Any ${name}`, ""), options);
    columnFilters.push([at, menu]);
    byId("order").before(menu);
  });
}

function start() {
  let passages = 0;
  for (const entry of documents) {
    for (const finding of entry.findings) passages += finding.hasPassages * finding.shown.length;
  }
  const examples = data.aspects.reduce((sum, aspect) => sum + aspect.like.length, 0);
  const how = make("button.link", {}, "How this was made");
  how.onclick = () => {
    byId("record").replaceChildren(record());
    byId("record").showModal();
  };
  const learned = `${counted(passages, "passage")}, found from ${counted(examples, "example")}. `;
  byId("subtitle").append(learned, how);
  byId("overview").append(...overview((own) => choose({ ...own, theme: null, wording: null })));
  addMenus();

  byId("controls").onsubmit = (event) => event.preventDefault();
  byId("controls").oninput = ({ target: { id, value } }) =>
    choose(id ? { [id]: id === "aspect" && value ? Number(value) : value } : {});
  byId("clear").onclick = () => {
    for (const [, menu] of columnFilters) menu.value = "";
    choose({ ...UNFILTERED });
  };
  byId("more").onclick = () => drawMore(CARDS_AT_A_TIME);
  const nearEnd = (changes) => changes.at(-1).isIntersecting && drawMore(CARDS_AT_A_TIME);
  new IntersectionObserver(nearEnd, { rootMargin: "800px" }).observe(byId("more"));
  addEventListener("beforeprint", () => {
    drawMore(Math.max(0, MOST_PRINTED - byId("cards").children.length));
    for (const rest of document.querySelectorAll(".rest")) rest.click();
  });
  choose({});
  setTimeout(prepareSearch, 100, 0);
}

start();
