// Each sentence with its terms marked, and with the words that differ between the systems.
const TERM_COLOURS = 5;
const MOST_COMPARED = 4_000_000; // pairs of words, in two outputs of one sentence
const FAULTS = {
  missed: ["missed", "The output does not have the term, or has it less often than the source."],
  inexact: ["not as typed", "The term was asked for letter for letter, and is in another case or inside a word."],
  forbidden: ["forbidden", "The output uses a translation that is banned for this sentence."],
  overused: ["overused", "The output has the term more often than the reference or, if that lacks it, than the source."],
};

// The words of a text, each with its span in code points.
function wordsOf(text) {
  const pieces = Intl.Segmenter
    ? Array.from(new Intl.Segmenter(languageOf(TARGET), { granularity: "word" }).segment(text), part => part.segment)
    : text.split(/(\s+)/);
  const words = [];
  let start = 0;
  for (const piece of pieces) {
    const end = start + Array.from(piece).length;
    if (piece.trim()) words.push({ piece, start, end });
    start = end;
  }
  return words;
}

// The words of each text that are outside a longest common subsequence of the two.
function changedWords(text, other) {
  const [a, b] = [wordsOf(text), wordsOf(other)];
  if (text === other || a.length * b.length > MOST_COMPARED) return [[], []];
  // common[i][j] is the length of that subsequence for a[i:] and b[j:].
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const skipping = Math.max(common[i + 1][j], common[i][j + 1]);
      common[i][j] = a[i].piece === b[j].piece ? common[i + 1][j + 1] + 1 : skipping;
    }
  }
  const changed = [[], []];
  let [i, j] = [0, 0];
  while (i < a.length && j < b.length) {
    if (a[i].piece === b[j].piece) [i, j] = [i + 1, j + 1];
    else if (common[i + 1][j] >= common[i][j + 1]) changed[0].push(a[i++]);
    else changed[1].push(b[j++]);
  }
  return [changed[0].concat(a.slice(i)), changed[1].concat(b.slice(j))];
}

// [value, start, end] for each run of equal values.
function runs(values, start, end) {
  const found = [];
  for (let position = start; position < end; position++) {
    if (position > start && values[position] === values[position - 1]) found.at(-1)[2]++;
    else found.push([values[position], position, position + 1]);
  }
  return found;
}

const markClass = kind => typeof kind === "number" ? `t${kind % TERM_COLOURS}` : kind;

function markedText({ text, marks }, changed = []) {
  const characters = Array.from(text);
  const markAt = new Array(characters.length).fill(null);
  const isChanged = new Array(characters.length).fill(false);
  for (const mark of marks) markAt.fill(mark, mark[0], mark[1]);
  changed.forEach((word, index) => {
    const before = changed[index - 1];
    const follows = before && !characters.slice(before.end, word.start).join("").trim();
    isChanged.fill(true, follows ? before.end : word.start, word.end);
  });
  return runs(markAt, 0, characters.length).map(([mark, from, to]) => {
    const parts = runs(isChanged, from, to).map(([differs, start, end]) => {
      const piece = characters.slice(start, end).join("");
      return differs ? el("u", {}, piece) : piece;
    });
    return mark ? el("mark", { class: markClass(mark[2]) }, parts) : parts;
  });
}

// A label and its text, as two cells of a grid.
function labelled(label, side, content, ...extras) {
  const body = el("div", {}, content, extras);
  return [el("small", {}, label), fill(body, written(side, body.textContent), [])];
}

function constraintList({ terms, banned }, colours) {
  const items = terms.map(([source, targets], index) => {
    const text = [source, targets.join(" | ")].filter(Boolean).join(" → ");
    return el("span", { class: `word ${colours ? markClass(index) : ""}` }, text);
  });
  return [...items, ...banned.map(phrase => el("span", { class: "word" }, "not ", el("s", {}, phrase)))];
}

const tally = (terms, term) => terms.filter(other => other === term).length;

// Each term once: "temple × 2".
function withCounts(terms) {
  return [...new Set(terms)].map(term => tally(terms, term) > 1 ? `${term} × ${tally(terms, term)}` : term);
}

function drawSentence(sentence) {
  const [baseline, ...others] = sentence.outputs;
  const changes = others.map(output => changedWords(baseline.text, output.text));
  const changed = [changes[0]?.[0], ...changes.map(pair => pair[1])];
  const terms = constraintList(sentence.constraints, true);
  const outputs = sentence.outputs.map((output, index) => {
    const faults = Object.entries(FAULTS).map(
      ([kind, [label]]) => withCounts(output[kind]).map(term => badge(kind, `${label}: ${term}`)));
    const given = output.given && constraintList(output.given, false);
    return [
      labelled(data.systems[index], TARGET, markedText(output, changed[index]), faults),
      given && labelled("… was given", TARGET, given.length ? given : el("small", {}, "no terms")),
    ];
  });
  return el("div", { class: "sentence", id: `sentence-${sentence.line}` },
    labelled(`${sentence.line}. source`, SOURCE, markedText(sentence.src)),
    terms.length > 0 && labelled("terms", SOURCE, terms),
    sentence.tgt.text !== "" && labelled("reference", TARGET, markedText(sentence.tgt)),
    outputs);
}

// Each test gives how often a sentence counts, so that terms are counted as the scores count them.
function sentenceFilter(sentences) {
  const unmet = output => [...output.missed, ...output.inexact];
  const lacksMore = (output, other) => unmet(output).some(term => tally(unmet(output), term) > tally(unmet(other), term));
  const each = (label, test) => data.systems.map((system, k) => [`${label} ${system}`, s => test(s.outputs[k])]);
  const comparisons = data.systems.slice(1).flatMap((system, k) => [
    [`${system} differs from ${data.systems[0]}`, s => s.outputs[k + 1].text !== s.outputs[0].text],
    [`${system} lost a term`, s => lacksMore(s.outputs[k + 1], s.outputs[0])],
    [`${system} gained a term`, s => lacksMore(s.outputs[0], s.outputs[k + 1])],
  ]);
  const rare = [
    ...each("Forbidden terms used by", output => output.forbidden.length),
    ...each("Terms overused by", output => output.overused.length),
  ];
  const tests = [
    ["With terms", s => s.constraints.terms.length > 0],
    ...each("Terms missed by", output => unmet(output).length),
    ...comparisons,
    ...rare.filter(([, test]) => sentences.some(test)),
  ];
  const choicesOf = sentence => tests.flatMap(([label, test]) => Array(Number(test(sentence))).fill(label));
  return { all: "All sentences", choices: tests.map(([label]) => label), choicesOf };
}

let sentenceList;

function goToSentence(event, line) {
  event.preventDefault();
  location.hash = "sentences"; // so that Back returns to the finding
  sentenceList.reveal(data.sentences[line - 1]);
  const shown = document.getElementById(`sentence-${line}`);
  shown.classList.add("chosen");
  shown.scrollIntoView({ block: "center" });
}

function showSentences(sentences) {
  sentences.forEach((sentence, index) => {
    const texts = [sentence.src, sentence.tgt, ...sentence.outputs].map(each => each.text);
    const terms = sentence.constraints.terms.flat(2).filter(Boolean);
    Object.assign(sentence, { line: index + 1, key: [...texts, ...terms].map(fold).join("\n") });
  });
  const body = el("div");
  sentenceList = pagedList({
    name: "sentences",
    size: 10,
    filters: [sentenceFilter(sentences)],
    select: query => sentences.filter(sentence => sentence.key.includes(query)),
    draw: shown => body.replaceChildren(...shown.map(drawSentence)),
  });
  const anyOutput = test => sentences.some(sentence => sentence.outputs.some(test));
  const faults = Object.entries(FAULTS).filter(([kind]) => anyOutput(output => output[kind].length > 0));
  const [first, second] = data.systems;
  section("sentences", "Sentences",
    legend(
      [el("span", { class: "word t0" }, "term"), "Each occurrence of a term has one colour, in the source and in the translations."],
      anyOutput(output => output.marks.some(mark => mark[2] === "repeat"))
        && [el("span", { class: "word repeat" }, "term"), "The same term once more than it was asked for."],
      second !== undefined
        && [el("u", {}, "word"), `Differs from “${first}” or, in that one, from “${second}”.`],
      ...faults.map(([kind, [label, meaning]]) => [badge(kind, label), meaning])),
    sentenceList.controls, body, sentenceList.below);
}
