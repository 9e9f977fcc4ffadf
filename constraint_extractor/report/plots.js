// The term model's curves.
const LINE_COLOURS = ["#2563b0", "#b85c00"];
const PLOT = { width: 420, height: 245, left: 58, right: 400, top: 30, bottom: 205, ticks: 5 };
const LEAST_PERCENT_RANGE = 10; // so that a flat curve looks flat

// Round, different values that enclose the given ones. No step is below 1.
function ticksFor(values, isPercentage) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  if (isPercentage) {
    low = Math.max(0, Math.min(low, high - LEAST_PERCENT_RANGE));
    high = Math.max(high, low + LEAST_PERCENT_RANGE);
  }
  const rough = Math.max((high - low) / PLOT.ticks, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map(factor => factor * power).find(size => size >= rough);
  const first = Math.floor(low / step);
  const last = Math.max(Math.ceil(high / step - 1e-9), first + 1);
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

function axis(values, isPercentage, from, to) {
  const ticks = ticksFor(values, isPercentage);
  return { ticks, at: value => from + (value - ticks[0]) / (ticks.at(-1) - ticks[0]) * (to - from) };
}

// `series` are [name, points], and a point is [x, y, tooltip]. y is a percentage.
function plot(xLabel, yLabel, series, xIsPercentage) {
  const points = series.flatMap(([, own]) => own);
  const x = axis(points.map(point => point[0]), xIsPercentage, PLOT.left, PLOT.right);
  const y = axis(points.map(point => point[1]), true, PLOT.bottom, PLOT.top);
  const text = (attributes, content) => svg("text", { "text-anchor": "middle", ...attributes }, String(content));
  const yTicks = y.ticks.map(value => [
    svg("line", { x1: PLOT.left, x2: PLOT.right, y1: y.at(value), y2: y.at(value), stroke: "#e6e9ee" }),
    text({ class: "y", x: PLOT.left - 6, y: y.at(value) + 4, "text-anchor": "end" }, value),
  ]);
  const curves = series.map(([name, own], index) => {
    const colour = LINE_COLOURS[index];
    const path = own.map(point => `${x.at(point[0])},${y.at(point[1])}`).join(" ");
    return [
      svg("polyline", { points: path, fill: "none", stroke: colour, "stroke-width": 2 }),
      own.map(([across, up, tooltip]) => svg("circle", { cx: x.at(across), cy: y.at(up), r: 3, fill: colour }, svg("title", {}, tooltip))),
      text({ x: PLOT.left + 120 * index, y: 14, "text-anchor": "start", style: `fill: ${colour}` }, name),
    ];
  });
  const frame = { class: "plot", width: PLOT.width, viewBox: `0 0 ${PLOT.width} ${PLOT.height}` };
  return svg("svg", { ...frame, role: "img", "aria-label": `${yLabel} against ${xLabel}` },
    yTicks,
    x.ticks.map(value => text({ class: "x", x: x.at(value), y: PLOT.bottom + 17 }, value)),
    text({ x: (PLOT.left + PLOT.right) / 2, y: PLOT.height - 5 }, xLabel),
    text({ transform: `translate(14 ${(PLOT.top + PLOT.bottom) / 2}) rotate(-90)` }, yLabel),
    curves);
}

function showTraining({ step, f1 = [], precision_recall: tradeOff = [] }) {
  if (!f1.length && !tradeOff.length) return;
  const curves = ["source terms", "target terms"].map((name, side) => (
    [name, f1.map(([at, ...scores]) => [at, 100 * scores[side], (100 * scores[side]).toFixed(1)])]));
  const pairs = tradeOff.map(([threshold, precision, recall]) => [100 * recall, 100 * precision, `threshold ${threshold}`]);
  section("training", "Term model",
    legend(
      ["Precision", "Of the terms that the model finds in held-out sentences, the percentage that are labelled there."],
      ["Recall", "Of the labelled terms, the percentage that it finds."],
      ["F1", "The harmonic mean of the two."]),
    figures(
      f1.length > 0 && figure("F1 as training goes on", plot(step, "F1", curves, false)),
      pairs.length > 0 && figure("Precision against recall, as the threshold moves", plot("recall", "precision", [["term pairs", pairs]], true))));
}
