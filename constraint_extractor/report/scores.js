// The table of scores, with each system's difference from the first.
const SIGNIFICANT = 0.05;

function signed(value, digits) {
  const size = Math.abs(value).toFixed(digits);
  if (Number(size) === 0) return `±${size}`;
  return (value > 0 ? "+" : "−") + size;
}

function scoreCell(metric, score) {
  if (!score) return el("td", {}, "–");
  const interval = score.interval && el("small", {}, range(score.interval, metric.digits));
  return el("td", { title: score.signature }, el("b", {}, score.score.toFixed(metric.digits)), interval);
}

function differenceCell(metric, score) {
  const baseline = metric.scores[0];
  if (!score || !baseline) return el("td", {}, "–");
  const difference = score.score - baseline.score;
  let verdict = "";
  if (score.difference && score.p_value < SIGNIFICANT) {
    verdict = (difference < 0) === metric.lowerIsBetter ? "better" : "worse";
  }
  const spread = score.difference && `${range(score.difference, metric.digits)}, p\u00a0=\u00a0${score.p_value.toFixed(3)}`;
  const size = el("span", { class: verdict }, `${signed(difference, metric.digits)} ${verdict}`.trim());
  return el("td", {}, size, spread && el("small", {}, spread));
}

function showScores(metrics) {
  const [first, ...others] = data.systems;
  const header = ["", first, ...others.flatMap(system => [system, "Difference"])];
  const rows = metrics.map(metric => {
    const [baseline, ...rest] = metric.scores;
    const title = metric.title + (metric.lowerIsBetter ? " (lower is better)" : "");
    return el("tr", {},
      el("th", { scope: "row" }, title, el("small", {}, metric.meaning)),
      scoreCell(metric, baseline),
      rest.map(score => [scoreCell(metric, score), differenceCell(metric, score)]));
  });
  const hasIntervals = metrics.some(metric => metric.scores[0]?.interval);
  section("scores", "Scores",
    note(
      hasIntervals && "Brackets hold 95% intervals, from drawing the sentences again at random. ",
      others.length > 0 && `Each difference is from “${first}”. `,
      others.length > 0 && hasIntervals && "It is called better or worse only if chance is an unlikely cause (p < 0.05)."),
    scrolling(el("table", {}, el("thead", {}, row("th", header)), el("tbody", {}, rows))));
}
