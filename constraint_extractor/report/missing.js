// Missing words: which they are, the errors on them, and their alignments and attention.
const redWords = () => [el("span", { class: "unlinked" }, "Red words"), "are missing words: listed above, and linked to no source word here."];

// A grid with a column for each source word and a row for each target word.
function heatMap(columns, { tgt, missing }, weight) {
  const header = columns.map(word => el("th", written(SOURCE, columns.join("")), el("span", {}, word)));
  const rows = tgt.map((word, j) => el("tr", {},
    el("th", { class: missing.includes(j) ? "unlinked" : "", ...written(TARGET, tgt.join("")) }, word),
    columns.map((_, i) => el("td", { style: `background: rgba(29, 80, 150, ${Number(weight(i, j))})` }))));
  return scrolling(el("table", { class: "map" }, el("thead", {}, el("tr", {}, el("th"), header)), el("tbody", {}, rows)));
}

function editTable(systems) {
  const all = Object.values(systems);
  const line = (label, value) => [label, ...all.map(value)];
  const byClass = Object.entries(all[0].classes).flatMap(([kind, operations]) => (
    Object.keys(operations).map(operation => line(`${kind}: ${operation}`, system => system.classes[kind][operation]))));
  return table(["", ...Object.keys(systems)], [
    ...byClass,
    line("edits of words that are no candidates", system => system.without_candidate),
    line("moved phrases", system => system.shifts),
    line("all edits", system => system.edits),
    line("edits for every 100 tokens", system => system.ter.toFixed(1)),
  ]);
}

function confusionTables(name, confusions) {
  const example = ({ examples: [first] }) => first && [
    el("small", {}, `output: ${first.output}`), el("small", {}, `reference: ${first.reference}`)];
  const lists = [
    ["Wrong words", "Output → reference", c => c.output && c.reference, c => `${c.output} → ${c.reference}`],
    ["Words left out", "Word", c => !c.output, c => c.reference],
    ["Extra words", "Word", c => !c.reference, c => c.output],
  ];
  return lists.map(([title, heading, belongs, words]) => {
    const rows = confusions.filter(belongs).map(c => [words(c), c.count, example(c)]);
    return rows.length > 0 && el("div", { class: "confusions" },
      el("h3", {}, `${title}: the commonest in ${name}`), table([heading, "Count", "Example"], rows));
  });
}

function showErrors(systems) {
  return [
    el("h3", {}, "Edits that turn the output into the reference"),
    note(
      "An edit of a candidate is counted under the candidate's class. An insertion adds a word that the output lacks, ",
      "and a deletion removes one that it should not have. Punctuation marks count as tokens here, so the last row ",
      "cannot be compared with the scores."),
    editTable(systems),
    Object.entries(systems).map(([name, system]) => confusionTables(name, system.confusions)),
  ];
}

function showAlignments(pairs) {
  const isLinked = pair => (i, j) => pair.links.some(link => link[0] === i && link[1] === j);
  section("alignments", "Alignments",
    legend(["Dark squares", "link a source word, at the top, to its translation, on the left."], redWords()),
    figures(pairs.map(pair => heatMap(pair.src, pair, isLinked(pair)))));
}

function showAttention({ measures, pictures }) {
  const rows = Object.entries(measures).map(
    ([name, { missing, other, difference }]) => [name, missing.toFixed(3), other.toFixed(3), range(difference, 3)]);
  const maps = picture => ["left_to_right", "right_to_left"].map(way => (
    figure(`written ${way.replaceAll("_", " ")}`, heatMap([...picture.pair.src, "(end)"], picture.pair, (i, j) => picture[way][j][i]))));
  section("attention", "Attention",
    legend(
      ["Attention", "is how much a model looks at each source word as it writes a target word: the darker, the more."],
      ["Spread", "is 0 if it looks at one word, and 1 if it looks at all alike."],
      ["Movement", "is the share of attention that differs between models that write in opposite directions."],
      redWords()),
    table(["", "Missing words", "Other words", "Difference, 95% interval"], rows),
    pictures.map(picture => figures(maps(picture))));
}

function showMissing({ candidates, systems, alignments, attention }) {
  const word = ({ word, score }) => el("span", { class: "word", title: `score ${score.toPrecision(3)}`, ...written(TARGET, word) }, word);
  section("missing", "Missing words",
    legend(["Candidates", "are target words that often have no counterpart in the source, so that a system must supply them. The likeliest come first."]),
    candidates.map(word),
    Object.keys(systems).length > 0 && showErrors(systems));
  if (alignments.length) showAlignments(alignments);
  if (attention) showAttention(attention);
}
