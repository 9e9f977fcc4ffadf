// What `check` found, by kind, term, severity and file.
const FINDINGS = {
  missing: "The source has a glossary term, and the translation has none of its translations.",
  forbidden: "The translation uses a phrase that the glossary forbids.",
  inconsistent: "The same source, or the same term, is written in another way elsewhere.",
  markup: "A tag or a placeholder is lost, added or out of order.",
  number: "A value, unit, currency or sign has changed.",
  omission: "A part of the source, or its negation, seems to have no translation.",
  untranslated: "The translation is empty, or all or a part of it is in the source's language.",
  misaligned: "A run of translations seems to belong to other sources.",
  length: "The translation is longer than its file allows.",
};

// The text with the phrase marked wherever it stands, in any case.
function withPhraseMarked(text, phrase, kind) {
  if (!phrase) return text;
  const pattern = new RegExp(`(${phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text.split(pattern).map((piece, index) => index % 2 ? el("mark", { class: kind }, piece) : piece);
}

function drawFinding({ kind, file, unit, message, src, tgt, term, found, severity }) {
  const place = [file, unit].filter(Boolean).join(":");
  const hasSentence = data.sentences[unit - 1]?.src.text === src;
  const link = hasSentence && el("a", { href: "#sentences", onclick: event => goToSentence(event, Number(unit)) }, place);
  const inTarget = kind === "misaligned" || kind === "length" ? "" : found;
  return el("div", { class: "finding" },
    el("div", {},
      badge(`${kind} ${severity}`, kind), " ", severity === "warning" && [badge(severity, severity), " "],
      el("b", written(SOURCE, message), message), " ", el("small", {}, link || place)),
    labelled("source", SOURCE, withPhraseMarked(src, term, "t0")),
    labelled("translation", TARGET, withPhraseMarked(tgt, inTarget, kind === "inconsistent" ? "t2" : "forbidden")));
}

// A filter with a choice for each value that the findings have, the commonest first.
function filterBy(findings, all, valueOf) {
  const groups = Map.groupBy(findings.filter(valueOf), valueOf);
  const choices = [...groups.keys()].sort((a, b) => groups.get(b).length - groups.get(a).length);
  return { all, choices, choicesOf: finding => [valueOf(finding)] };
}

function showFindings(rows) {
  if (!rows.length) return section("findings", "Findings", note("The check found nothing."));
  const findings = rows.map(([kind, file, unit, message, src, tgt, term, found, severity]) => (
    { kind, file, unit, message, src, tgt, term, found, severity, key: [`${file}:${unit}`, message, src, tgt].map(fold).join("\n") }));
  const termOf = ({ kind, term, found }) => kind === "missing" || kind === "forbidden" ? term || found : "";
  const others = [
    filterBy(findings, data.systems.length ? "All systems" : "All files", finding => finding.file),
    filterBy(findings, "All terms", termOf),
    filterBy(findings, "Errors and warnings", finding => `${finding.severity}s`),
  ];
  const body = el("div");
  const list = pagedList({
    name: "findings",
    size: 10,
    filters: [filterBy(findings, "All kinds", finding => finding.kind), ...others.filter(({ choices }) => choices.length > 1)],
    select: query => findings.filter(finding => finding.key.includes(query)),
    draw: shown => body.replaceChildren(...shown.map(drawFinding)),
  });
  const kinds = Object.keys(FINDINGS).filter(kind => findings.some(finding => finding.kind === kind));
  section("findings", "Findings",
    legend(
      ...kinds.map(kind => [badge(kind, kind), FINDINGS[kind]]),
      findings.some(finding => finding.severity === "warning")
        && [badge("warning", "warning"), "It may be right as it is: a person must judge."]),
    list.controls, body, list.below);
}
