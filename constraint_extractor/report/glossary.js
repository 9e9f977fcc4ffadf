// The glossary, to search, filter and sort.
const STATUSES = {
  enforced: "Translations must use it, or another enforced translation of its term.",
  suggested: "Mined, but too uncertain to enforce until someone approves it.",
  everyday: "A common word, a date or the like, which is not enforced until someone approves it.",
  untranslated: "A source term that has no translation yet.",
  forbidden: "Translations must not use it.",
  rejected: "Neither enforced nor banned.",
};
const STATISTICS = [
  { key: "frequency", title: "Frequency", short: "freq.", digits: 0, meaning: "How often it was found in the corpus." },
  { key: "confidence", title: "Confidence", short: "conf.", digits: 2, meaning: "How much the source is like a term, from 0 to 1." },
  { key: "share", title: "Share", short: "share", digits: 2, meaning: "Of the finds of the source term, the part with this translation." },
  { key: "coverage", title: "Coverage", short: "cover.", digits: 2, meaning: "Of all uses of the source term, the part found with this translation." },
  { key: "accuracy", title: "Accuracy", short: "accur.", digits: 2, meaning: "How often this translation should be right in new text." },
];
const NARROW = matchMedia("(max-width: 700px)"); // as in the style sheet, where examples fold away
const [EXACT, PREFIX, INSIDE, NO_MATCH] = [0, 1, 2, 3];

function closeness(texts, query) {
  if (texts.includes(query)) return EXACT;
  if (texts.some(text => text.startsWith(query))) return PREFIX;
  return texts.some(text => text.includes(query)) ? INSIDE : NO_MATCH;
}

// Every translation of each term that matches on either side, the closest terms first.
function searchGlossary(entries, query) {
  if (!query) return entries;
  const terms = new Map();
  for (const entry of entries) {
    const term = entry.src || entry; // a ban with no source term stands alone
    if (!terms.has(term)) terms.set(term, { rank: NO_MATCH, entries: [] });
    const found = terms.get(term);
    found.rank = Math.min(found.rank, closeness(entry.keys, query));
    found.entries.push(entry);
  }
  const matching = [...terms.values()].filter(term => term.rank < NO_MATCH);
  return matching.sort((a, b) => a.rank - b.rank).flatMap(term => term.entries);
}

function glossaryRow(entry, statistics, hasExamples) {
  const translations = [entry.tgt, ...entry.variants].join(" | ");
  const example = entry.example.length > 0 && el("details", { open: "" },
    el("summary", {}, "Example"),
    entry.example.map((text, side) => el("small", written(side, text), text)));
  if (example) example.open = !NARROW.matches;
  return el("tr", {},
    el("td", written(SOURCE, entry.src), entry.src || el("small", {}, "any sentence")),
    el("td", written(TARGET, translations), translations),
    statistics.map(({ key, short, digits }) => el("td", { class: "number", "data-short": short }, entry[key]?.toFixed(digits))),
    el("td", { class: "status" }, badge(entry.status, entry.status)),
    hasExamples && el("td", { class: "example" }, example));
}

function showGlossary(rows) {
  const entries = rows.map(([src, tgt, variants, status, frequency, confidence, share, coverage, accuracy, ...example]) => (
    { src, tgt, variants, status, frequency, confidence, share, coverage, accuracy, example, keys: [src, tgt, ...variants].map(fold) }));
  const statistics = STATISTICS.filter(({ key }) => entries.some(entry => entry[key] !== null));
  const statuses = Object.keys(STATUSES).filter(status => entries.some(entry => entry.status === status));
  const hasExamples = entries.some(entry => entry.example.length > 0);
  const columns = [
    { key: "src", title: data.languages[SOURCE], compare: new Intl.Collator(languageOf(SOURCE)).compare },
    { key: "tgt", title: data.languages[TARGET] || "Translation", compare: new Intl.Collator(languageOf(TARGET)).compare },
    ...statistics.map(column => ({ ...column, compare: (a, b) => a - b, largestFirst: true })),
  ];

  // The header is never drawn again, so that the keyboard's focus stays on its button.
  const headings = columns.map((column, index) => el("th", {}, el("button", { onclick: () => sort(index) }, column.title)));
  let order = history.state?.order ?? null; // the column that is sorted by, and its direction
  function sort(index) {
    order = { index, descending: order?.index === index ? !order.descending : Boolean(columns[index].largestFirst) };
    keepInHistory("order", order);
    list.refresh();
  }

  function inOrder(found) {
    if (!order) return found;
    const { key, compare } = columns[order.index];
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[order.index].setAttribute("aria-sort", order.descending ? "descending" : "ascending");
    return found.toSorted((a, b) => order.descending ? compare(b[key], a[key]) : compare(a[key], b[key]));
  }

  const body = el("tbody");
  const only = status => `Only ${status}`;
  const list = pagedList({
    name: "glossary",
    size: 20,
    filters: [{ all: "All rows", choices: statuses.map(only), choicesOf: entry => [only(entry.status)] }],
    select: query => inOrder(searchGlossary(entries, query)),
    draw: shown => body.replaceChildren(...shown.map(entry => glossaryRow(entry, statistics, hasExamples))),
  });
  addEventListener("hashchange", () => keepInHistory("order", order));
  NARROW.onchange = () => body.querySelectorAll("details").forEach(example => example.open = !NARROW.matches);
  const plain = ["Status", ...(hasExamples ? ["Example"] : [])].map(title => el("th", { class: "plain" }, title));
  section("glossary", "Glossary",
    legend(
      ...statistics.map(({ title, meaning }) => [title, meaning]),
      ...statuses.map(status => [badge(status, status), STATUSES[status]])),
    list.controls,
    el("table", {}, el("thead", {}, el("tr", {}, headings, plain)), body),
    list.below);
}
