"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const COLOURS = ["#2563b0", "#d9730d", "#17753a", "#8a3fb5"];
const METRICS = {
  bleu: "BLEU", chrf: "chrF", ter: "TER (lower is better)", ribes: "RIBES", term_recall: "Term recall",
  consistency: "WAT consistency", final_score: "WAT final score", window_overlap: "Window overlap",
  glossary_consistency: "Glossary consistency",
};

// Strings become text nodes, never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(child => child !== null && child !== false));
  // Browsers draw kanji in Chinese forms unless they are told the language.
  if (children.flat().some(child => typeof child === "string" && /[\u3040-\u9fff]/.test(child))) node.lang = "ja";
  return node;
}
const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const row = (tag, cells) => el("tr", {}, cells.map(cell => el(tag, {}, cell)));
const table = (header, rows) => el("table", {}, el("thead", {}, row("th", header)), el("tbody", {}, rows.map(cells => row("td", cells))));
const note = text => el("p", { class: "note" }, text);
const figure = (caption, picture) => el("figure", {}, picture, el("figcaption", {}, caption));
const figures = (...items) => el("div", { class: "figures" }, items);
const fold = text => text.normalize("NFKC").toLowerCase();
const range = (pair, digits) => `[${pair.map(value => value.toFixed(digits)).join(", ")}]`;

function section(id, title, ...children) {
  document.querySelector("nav").append(el("a", { href: `#${id}` }, title));
  document.querySelector("main").append(el("section", { id }, el("h2", {}, title), children));
}

// A searchable list that draws one page at a time.
function pager(size, select, draw, ...extras) {
  let page = 0, items = [];
  const body = el("div"), count = el("span", { class: "count" });
  const search = el("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: refresh });
  function turn(to) {
    page = Math.max(0, Math.min(to, Math.ceil(items.length / size) - 1));
    const shown = items.slice(page * size, (page + 1) * size);
    count.textContent = shown.length ? `${page * size + 1}–${page * size + shown.length} of ${items.length}` : "none";
    body.replaceChildren(...draw(shown));
  }
  function refresh() {
    items = select(fold(search.value));
    turn(0);
  }
  const buttons = [["Previous", -1], ["Next", 1]].map(([label, step]) => el("button", { onclick: () => turn(page + step) }, label));
  refresh();
  return { refresh, nodes: [el("div", { class: "controls" }, search, extras, buttons, count), body] };
}

function showScores() {
  function cell(name, score) {
    if (!score) return "";
    const sign = score.difference && score.p_value < 0.05 ? Math.sign(score.difference[0] + score.difference[1]) * (name === "ter" ? -1 : 1) : 0;
    return [
      el("span", { class: ["worse", "", "better"][sign + 1], title: score.signature }, score.score.toFixed(1)),
      score.interval && el("small", {}, ` ${range(score.interval, 1)}`, score.p_value && `, p = ${score.p_value.toFixed(3)}`),
    ];
  }
  const names = Object.keys(METRICS).filter(name => data.scores.some(([, scores]) => scores[name]));
  section("scores", "Scores",
    note("Brackets hold 95% bootstrap intervals. Green and red mark a significant gain or loss against the first system."),
    table(["", ...data.scores.map(([system]) => system)], names.map(name => [METRICS[name], ...data.scores.map(([, scores]) => cell(name, scores[name]))])));
}

function plot(xLabel, yLabel, series) {
  const scale = (axis, from, to) => {
    const values = series.flatMap(([, points]) => points.map(point => point[axis]));
    const low = Math.min(...values), span = Math.max(...values) - low || 1;
    return { at: value => from + (value - low) / span * (to - from), ticks: [0, 1, 2, 3, 4].map(k => low + span * k / 4) };
  };
  const x = scale(0, 58, 400), y = scale(1, 205, 30), label = value => String(Number(value.toPrecision(3)));
  return svg("svg", { width: 420, height: 245, role: "img", "aria-label": `${yLabel} against ${xLabel}` },
    y.ticks.map(v => [svg("line", { x1: 58, x2: 400, y1: y.at(v), y2: y.at(v), stroke: "#e6e9ee" }), svg("text", { x: 52, y: y.at(v) + 4, "text-anchor": "end" }, label(v))]),
    x.ticks.map(v => svg("text", { x: x.at(v), y: 222, "text-anchor": "middle" }, label(v))),
    svg("text", { x: 229, y: 240, "text-anchor": "middle" }, xLabel),
    svg("text", { transform: "translate(11 118) rotate(-90)", "text-anchor": "middle" }, yLabel),
    series.map(([name, points], k) => [
      svg("polyline", { points: points.map(p => `${x.at(p[0])},${y.at(p[1])}`).join(" "), fill: "none", stroke: COLOURS[k], "stroke-width": 2 }),
      points.map(p => svg("circle", { cx: x.at(p[0]), cy: y.at(p[1]), r: 3, fill: COLOURS[k] }, svg("title", {}, p[2] ?? label(p[1])))),
      svg("text", { x: 58 + 120 * k, y: 14, style: `fill: ${COLOURS[k]}` }, name),
    ]));
}

function showTraining({ step, f1, precision_recall: points }) {
  const curves = ["source terms", "target terms"].map((name, side) => [name, f1.map(p => [p[0], 100 * p[side + 1]])]);
  section("training", "Term model", figures(
    f1.length > 0 && figure("Training curve, on held-out sentences", plot(step, "F1", curves)),
    points.length > 0 && figure("Precision against recall, as the threshold moves", plot("recall", "precision", [["term pairs", points.map(([t, p, r]) => [100 * r, 100 * p, `threshold ${t}`])]]))));
}

function showGlossary({ languages, rows }) {
  const mined = rows.some(entry => entry[2] !== null), collator = new Intl.Collator(languages.filter(code => /^[a-z]{2}$/.test(code)));
  const headings = [...languages, ...(mined ? ["Frequency", "Confidence", "Share"] : [])];
  const entries = rows.map(cells => ({ cells, key: fold(`${cells[0]}\n${cells[1]}`) }));
  let sorted = -1, direction = 1;
  function sort(column) {
    direction = column === sorted ? -direction : column < 2 ? 1 : -1;
    sorted = column;
    const compare = column < 2 ? collator.compare : (a, b) => a - b;
    entries.sort((a, b) => direction * compare(a.cells[column], b.cells[column]));
    list.refresh();
  }
  const header = () => headings.map((name, k) => el("button", { onclick: () => sort(k) }, name, k === sorted && (direction > 0 ? " ▲" : " ▼")));
  const cells = ({ cells: [src, tgt, frequency, confidence, share, exampleSrc, exampleTgt, banned] }) => [
    src, [tgt, banned && el("span", { class: "missed" }, "forbidden")],
    ...(mined ? [frequency ?? "", confidence?.toFixed(2) ?? "", share?.toFixed(2) ?? "", [el("small", {}, exampleSrc), el("br"), el("small", {}, exampleTgt)]] : []),
  ];
  const list = pager(20, query => entries.filter(entry => entry.key.includes(query)),
    shown => [table([...header(), ...(mined ? ["Example"] : [])], shown.map(cells))]);
  section("glossary", "Glossary", list.nodes);
}

function showSentences() {
  const marked = pieces => pieces.map(([text, term]) => term < 0 ? text : el("mark", { class: `t${term % 5}` }, text));
  const texts = s => [s.src, s.tgt, ...s.outputs.map(output => output.text)];
  const items = data.sentences.map((s, k) => ({ ...s, line: k + 1, key: fold(texts(s).map(pieces => pieces.map(p => p[0]).join("")).join("\n")) }));
  const filters = [
    ["All sentences", () => true], ["With terms", s => s.src.length + s.tgt.length > 2],
    ...data.systems.map((system, k) => [`Terms missed by ${system}`, s => s.outputs[k].missed.length > 0]),
  ];
  const choice = el("select", { "aria-label": "Filter", onchange: () => list.refresh() }, filters.map(([name], k) => el("option", { value: k }, name)));
  const line = (label, pieces, missed = []) => pieces.some(p => p[0]) || missed.length
    ? [el("small", {}, label), el("div", {}, marked(pieces), missed.map(term => el("span", { class: "missed" }, `missed: ${term}`)))] : [];
  const list = pager(10, query => items.filter(s => s.key.includes(query) && filters[choice.value][1](s)),
    shown => shown.map(s => el("div", { class: "sentence" },
      line(`${s.line}. source`, s.src), line("reference", s.tgt), s.outputs.map((o, k) => line(data.systems[k], o.text, o.missed)))), choice);
  section("sentences", "Sentences", note("The two sides of a term share a colour."), list.nodes);
}

function heatMap(columns, { tgt, missing }, weight) {
  return el("table", { class: "map" },
    el("thead", {}, row("th", ["", ...columns.map(word => el("span", {}, word))])),
    el("tbody", {}, tgt.map((word, j) => el("tr", {}, el("th", { class: missing.includes(j) ? "unlinked" : "" }, word),
      columns.map((_, i) => el("td", { style: `background: rgba(29, 80, 150, ${Number(weight(i, j))})` }))))));
}

function showErrors(systems) {
  const names = Object.keys(systems), all = Object.values(systems), line = (label, value) => [label, ...all.map(value)];
  const classes = Object.entries(all[0].classes).flatMap(([kind, operations]) =>
    Object.keys(operations).map(operation => line(`${kind}: ${operation}`, system => system.classes[kind][operation])));
  const confusions = system => table(["Output → reference", "Count", "Example"], system.confusions.map(c => [
    `${c.output ?? "∅"} → ${c.reference ?? "∅"}`, c.count, c.examples.slice(0, 1).map(e => [el("small", {}, e.output), el("br"), el("small", {}, `→ ${e.reference}`)])]));
  return [
    el("h3", {}, "Edits that turn the output into the reference"),
    table(["", ...names], [...classes, line("without a candidate", s => s.without_candidate), line("shifts", s => s.shifts), line("all edits", s => s.edits), line("TER", s => s.ter.toFixed(1))]),
    names.map(name => [el("h3", {}, `Commonest confusions: ${name}`), confusions(systems[name])]),
  ];
}

function showMissing({ candidates, systems, alignments, attention }) {
  section("missing", "Missing words", note("Target words that often have no counterpart in the source, the likeliest first."),
    candidates.map(c => el("span", { class: "word", title: `score ${c.score.toPrecision(3)}` }, c.word)),
    Object.keys(systems).length > 0 && showErrors(systems));
  if (alignments.length) {
    section("alignments", "Alignments", note("Links that both directions agree on. Missing words are red."),
      figures(alignments.map(pair => heatMap(pair.src, pair, (i, j) => pair.links.some(link => link[0] === i && link[1] === j)))));
  }
  if (attention) {
    section("attention", "Attention", note("Spread is entropy, from 0 to 1. Movement is the share of attention that differs between the two directions."),
      table(["", "Missing words", "Other words", "Difference, 95%"], Object.entries(attention.measures).map(([name, m]) => [name, m.missing.toFixed(3), m.other.toFixed(3), range(m.difference, 3)])),
      attention.pictures.map(picture => figures(["left_to_right", "right_to_left"].map(way =>
        figure(way.replaceAll("_", " "), heatMap([...picture.pair.src, "(end)"], picture.pair, (i, j) => picture[way][j][i]))))));
  }
}

if (data.scores.length) showScores();
if (data.sentences.length) showSentences();
if (data.glossary) showGlossary(data.glossary);
if (data.history?.f1.length || data.history?.precision_recall.length) showTraining(data.history);
if (data.missing) showMissing(data.missing);
