// What `fix` changed, and what it had to leave.
function drawRevision({ file, unit, outcome, changes, problem, src, before, after }) {
  const [gone, added] = changedWords(before, after);
  const text = (words, changed) => markedText({ text: words, marks: [] }, changed);
  const heading = [changes, problem].filter(Boolean).join("; ");
  return el("div", { class: "finding" },
    el("div", {},
      badge(outcome === "fixed" ? "fixed" : "warning", outcome), " ", el("b", written(TARGET, heading), heading), " ",
      el("small", {}, [file, unit].filter(Boolean).join(":"))),
    labelled("source", SOURCE, src),
    labelled(before === after ? "translation" : "before", TARGET, text(before, gone)),
    before !== after && labelled("after", TARGET, text(after, added)));
}

function showChanges(revisions) {
  if (!revisions.length) return section("changes", "Changes", note("Nothing needed fixing."));
  const keys = new Map(revisions.map(each => [each, Object.values(each).map(fold).join("\n")]));
  const others = [
    filterBy(revisions, "All files", revision => revision.file),
    filterBy(revisions, "All terms", revision => revision.terms),
  ];
  const body = el("div");
  const list = pagedList({
    name: "changes",
    size: 10,
    filters: [filterBy(revisions, "All units", revision => revision.outcome), ...others.filter(({ choices }) => choices.length > 1)],
    select: query => revisions.filter(revision => keys.get(revision).includes(query)),
    draw: shown => body.replaceChildren(...shown.map(drawRevision)),
  });
  section("changes", "Changes", legend([el("u", {}, "word"), "Differs between before and after."]), list.controls, body, list.below);
}
