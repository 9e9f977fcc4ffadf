// What `check` found, by kind and by file.
const FINDINGS = {
  missing: "The source has a glossary term, and the translation has none of its translations.",
  forbidden: "The translation uses a phrase that the glossary forbids.",
  inconsistent: "The term is translated in another way elsewhere.",
  markup: "A tag or a placeholder is lost, added or out of order.",
};

// The text with the phrase marked wherever it stands, in any case.
function withPhraseMarked(text, phrase, kind) {
  if (!phrase) return text;
  const pattern = new RegExp(`(${phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text.split(pattern).map((piece, index) => index % 2 ? el("mark", { class: kind }, piece) : piece);
}

function drawFinding({ kind, file, unit, message, src, tgt, term, found }) {
  const place = [file, unit].filter(Boolean).join(":");
  return el("div", { class: "finding" },
    el("div", {}, badge(kind, kind), " ", el("b", written(SOURCE, message), message), " ", el("small", {}, place)),
    labelled("source", SOURCE, withPhraseMarked(src, term, "t0")),
    labelled("translation", TARGET, withPhraseMarked(tgt, found, kind === "inconsistent" ? "t2" : "forbidden")));
}

function showFindings(rows) {
  if (!rows.length) return section("findings", "Findings", note("The check against the glossary found nothing."));
  const findings = rows.map(([kind, file, unit, message, src, tgt, term, found]) => (
    { kind, file, unit, message, src, tgt, term, found, key: [`${file}:${unit}`, message, src, tgt].map(fold).join("\n") }));
  const choices = (all, field) => {
    const counts = new Map();
    for (const finding of findings) counts.set(finding[field], (counts.get(finding[field]) ?? 0) + 1);
    const each = Array.from(counts, ([value, count]) => [`${value} (${count})`, finding => finding[field] === value]);
    return [[`${all} (${findings.length})`, () => true], ...each];
  };
  const files = choices(data.systems.length ? "All systems" : "All files", "file");
  const body = el("div");
  const list = pagedList({
    name: "findings",
    size: 10,
    filters: [choices("All kinds", "kind"), ...(files.length > 2 ? [files] : [])],
    select: (query, passes) => findings.filter(finding => finding.key.includes(query) && passes(finding)),
    draw: shown => body.replaceChildren(...shown.map(drawFinding)),
  });
  const kinds = Object.keys(FINDINGS).filter(kind => findings.some(finding => finding.kind === kind));
  section("findings", "Findings", legend(...kinds.map(kind => [badge(kind, kind), FINDINGS[kind]])), list.controls, body);
}
