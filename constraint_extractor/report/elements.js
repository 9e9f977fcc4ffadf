// The data, and ways to build the page from it. Strings become text nodes, never markup.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const [SOURCE, TARGET] = [0, 1];
const SVG = "http://www.w3.org/2000/svg";

// Children may be nested in arrays; null, undefined and false are left out.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) node.append(child);
  }
  return node;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);
const row = (tag, cells) => el("tr", {}, cells.map(cell => el(tag, {}, cell)));
const note = (...text) => el("p", { class: "note" }, text);
const badge = (kind, ...text) => el("span", { class: `badge ${kind}` }, text);
const figure = (caption, picture) => el("figure", {}, picture, el("figcaption", {}, caption));
const figures = (...items) => el("div", { class: "figures" }, items);
const scrolling = content => el("div", { class: "scrolling" }, content);
const range = (pair, digits) => `[${pair.map(value => value.toFixed(digits)).join(", ")}]`;
const fold = text => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

function table(header, rows) {
  const body = el("tbody", {}, rows.map(cells => row("td", cells)));
  return scrolling(el("table", {}, el("thead", {}, row("th", header)), body));
}

// What the words and marks of a section mean: [word or mark, meaning] pairs.
function legend(...entries) {
  const items = entries.filter(Boolean).map(([word, meaning]) => el("li", {}, el("b", {}, word), " ", meaning));
  return el("ul", { class: "legend" }, items);
}

// A side's language, if the browser can take it for a tag.
function languageOf(side) {
  const tag = data.languages[side]?.replaceAll("_", "-") ?? "";
  return /^[a-z]{2}(-[A-Za-z]{4})?(-[A-Za-z]{2})?$/.test(tag) ? tag : undefined;
}

// Attributes for a side's text. Browsers draw kanji in Chinese forms unless they are told the language.
function written(side, text) {
  const byScript = /[\u3040-\u30ff]/.test(text) ? "ja" : "";
  return { lang: languageOf(side) ?? byScript, dir: "auto" };
}

function section(id, title, ...children) {
  document.querySelector("nav").append(el("a", { href: `#${id}` }, title));
  document.querySelector("main").append(el("section", { id }, el("h2", {}, title), children));
}
