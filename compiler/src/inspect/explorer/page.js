// Shows the data that explore.rs wrote. Text from the program only ever becomes a text node.
"use strict";

/** @typedef {[file: number, line: number]} Place */
/** @typedef {{text: string, places: number[], blocks: [firstRow: number, heat: number, successors: number[]][]}} Listing */
/** @typedef {{places: Place[][], listings: Listing[]}} Listings */

const HEATS = ["cold", "usual", "looping"];
const find = (selector) => document.querySelector(selector);
const data = JSON.parse(find("#data").textContent);
const panes = Object.fromEntries(["ruby", "sol", "risc", "arm"].map((name) => [name, find(`#${name} .rows`)]));
/** The places that each row, or each block of the graph, came from. @type {WeakMap<Element, Place[][]>} */
const origins = new WeakMap();
let shown = null;
/** @type {?Place} */
let selected = null;

const isSelected = (place) => Boolean(place && selected && place[0] === selected[0] && place[1] === selected[1]);

function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  children.forEach((child) => element.append(child));
  return element;
}

/** Takes more children than a call could. */
function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  children.forEach((child) => fragment.append(child));
  parent.replaceChildren(fragment);
}

/** @param {Listings} code @param {Listing} listing */
function showRows(pane, code, listing) {
  const lines = listing.text.split("\n");
  const rows = listing.places.map((place, index) => {
    const [text, note] = lines[index].split("\t");
    const row = make("div", text, code.places[place].length || pane === panes.sol ? "" : "label");
    if (note) row.append(make("span", `  ; ${note}`, "note"));
    origins.set(row, [code.places[place]]);
    return row;
  });
  listing.blocks.forEach(([first, heat], index) => {
    for (const row of rows.slice(first, listing.blocks[index + 1]?.[0] ?? -1)) {
      row.classList.add(HEATS[heat]);
      row.hidden = heat === 0 && !find("#cold").checked;
    }
  });
  fill(pane, rows);
}

/** Each block lies below all that lead forward to it. Edges that skip a layer or go back curve round the side. */
function showGraph(code, listing) {
  const [width, height, across, down, margin] = [170, 36, 190, 62, 70];
  const lines = listing.text.split("\n");
  const isShown = (index) => listing.blocks[index][1] > 0 || find("#cold").checked;
  const layers = listing.blocks.map(() => 0);
  const [filled, corners, nodes, edges] = [[], [], [], []];
  listing.blocks.forEach(([first, heat, successors], index) => {
    if (!isShown(index)) return;
    const layer = layers[index];
    successors.filter((next) => next > index).forEach((next) => (layers[next] = Math.max(layers[next], layer + 1)));
    filled[layer] = (filled[layer] ?? 0) + 1;
    const [x, y] = (corners[index] = [margin + (filled[layer] - 1) * across, 12 + layer * down]);
    const end = listing.blocks[index + 1]?.[0] ?? listing.places.length - 1;
    const last = lines[end - 1].trim().replace(/^\S+ \S+ = /, "");
    const node = makeSvg(
      "g",
      { class: `block ${HEATS[heat]}` },
      makeSvg("title", {}, lines.slice(first, end).join("\n")),
      makeSvg("rect", { x, y, width, height, rx: 4 }),
      makeSvg("text", { x: x + 6, y: y + 14 }, `b${index}: ${end - first - 1} instr.`),
      makeSvg("text", { x: x + 6, y: y + 29 }, last.length > 24 ? `${last.slice(0, 23)}…` : last),
    );
    origins.set(node, listing.places.slice(first + 1, end).map((place) => code.places[place]));
    nodes.push(node);
  });
  corners.forEach(([x, y], index) => {
    for (const next of listing.blocks[index][2].filter(isShown)) {
      const [toX, toY] = corners[next];
      const [side, bend] = next <= index ? [0, -margin] : [width, margin];
      const [from, to] = [`${x + side} ${y + height / 2}`, `${toX + side} ${toY + height / 2}`];
      const d =
        toY - y === down
          ? `M${x + width / 2} ${y + height} L${toX + width / 2} ${toY}`
          : `M${from} C${x + side + bend} ${y + height}, ${toX + side + bend} ${toY}, ${to}`;
      edges.push(makeSvg("path", { d, class: next <= index ? "back" : "", "marker-end": "url(#arrow)" }));
    }
  });
  const size = { width: Math.max(0, ...filled.flat()) * across + 2 * margin, height: filled.length * down + 12 };
  const arrow = { id: "arrow", markerWidth: 7, markerHeight: 6, refX: 7, refY: 3, orient: "auto" };
  const graph = makeSvg("svg", size);
  fill(graph, [makeSvg("marker", arrow, makeSvg("path", { d: "M0 0 L7 3 L0 6 Z" })), ...edges, ...nodes]);
  fill(find("#graph"), [graph]);
}

function showRisc() {
  const listing = shown.code.listings[shown.passes[find("#pass").selectedIndex][1]];
  const asGraph = find("#flow").checked;
  [panes.risc.hidden, find("#graph").hidden] = [asGraph, !asGraph];
  if (asGraph) showGraph(shown.code, listing);
  else showRows(panes.risc, shown.code, listing);
  light();
}

function showFile(file) {
  find("#file").value = file;
  const used = new Set(shown.code.places.flat().map(String));
  const rows = data.files[file][1].map((text, index) => {
    const place = [Number(file), index + 1];
    const row = make("div", text, used.has(String(place)) ? "" : "idle");
    row.dataset.line = index + 1;
    origins.set(row, [[place]]);
    return row;
  });
  fill(panes.ruby, rows);
}

function showFunction(chosen) {
  const scrolled = panes.ruby.scrollTop;
  shown = chosen;
  document.title = `${chosen.name} · solder`;
  data.functions.forEach((it, index) => find("#methods").children[index].classList.toggle("current", it === chosen));
  const unchanged = (index) => (chosen.passes[index - 1]?.[1] === chosen.passes[index][1] ? " (no change)" : "");
  const name = ([pass], index) => make("option", index ? `after ${pass}${unchanged(index)}` : "before the passes");
  fill(find("#pass"), chosen.passes.map(name));
  find("#pass").selectedIndex = chosen.passes.length - 1;
  const [sol, arm] = [data.sol[chosen.home], chosen.code.listings.at(-1)];
  showFile((selected ?? chosen.start)[0]);
  panes.ruby.scrollTop = scrolled;
  showRows(panes.sol, sol, sol.listings[0]);
  showRows(panes.arm, chosen.code, arm);
  find("#size").textContent = `${(arm.places.length - 1) * 4} bytes`;
  showRisc();
}

/** Lights what the selected line became, and more faintly what was inlined into it. */
function light() {
  for (const pane of [...Object.values(panes), find("#graph")]) {
    for (const row of pane.querySelectorAll(":scope > div, .block")) {
      row.classList.toggle("lit", origins.get(row).some((places) => isSelected(places[0])));
      row.classList.toggle("called", origins.get(row).some((places) => places.slice(1).some(isSelected)));
    }
    const lit = [...pane.querySelectorAll(".lit:not([hidden]), .called:not([hidden])")];
    const box = pane.getBoundingClientRect();
    const top = (row) => row.getBoundingClientRect().top - box.top;
    if (lit.length && !lit.some((row) => top(row) >= 0 && top(row) < box.height - 17)) {
      pane.scrollTop += top(lit[0]) - box.height / 4;
    }
  }
}

/** A line of Ruby leads to a function that has code for it, and by choice to that of its own method. */
function select(place, fromRuby) {
  selected = place;
  const has = (it) => it.code.places.some((places) => places.some(isSelected));
  const better = fromRuby && !has(shown) && data.functions.filter(has);
  const isOwn = (it) => it.code.places.some((places) => isSelected(places.at(-1)));
  if (better?.length) return showFunction(better.find(isOwn) ?? better[0]);
  if (Number(find("#file").value) !== place[0] && data.files[place[0]]) showFile(place[0]);
  light();
}

function choose(chosen) {
  selected = chosen.start;
  showFunction(chosen);
}

function stepPass(by) {
  find("#pass").selectedIndex = Math.min(Math.max(find("#pass").selectedIndex + by, 0), shown.passes.length - 1);
  showRisc();
}

for (const pane of [...Object.values(panes), find("#graph")]) {
  pane.addEventListener("click", ({ target }) => {
    const place = origins.get(target.closest(".rows > div, .block"))?.[0]?.[0];
    if (place) select(place, pane === panes.ruby);
  });
}
find("#earlier").addEventListener("click", () => stepPass(-1));
find("#later").addEventListener("click", () => stepPass(1));
["#pass", "#cold", "#flow"].forEach((selector) => find(selector).addEventListener("change", showRisc));
find("#file").addEventListener("change", ({ target }) => showFile(target.value));
find("#search").addEventListener("input", ({ target }) => {
  for (const row of find("#methods").children) {
    row.hidden = !row.textContent.toLowerCase().includes(target.value.trim().toLowerCase());
  }
});
document.addEventListener("keydown", (event) => {
  if (event.target === find("#search")) {
    if (event.key === "Enter") find("#methods > :not([hidden])")?.click();
  } else if (event.key === "[" || event.key === "]") {
    stepPass(event.key === "[" ? -1 : 1);
  } else if (event.key === "/") {
    event.preventDefault();
    find("#search").focus();
  }
});

const fileOption = ([file, [name]]) => Object.assign(make("option", name), { value: file });
const methodRow = (it) => Object.assign(make("div", it.name), { onclick: () => choose(it) });
fill(find("#file"), Object.entries(data.files).map(fileOption));
fill(find("#methods"), data.functions.map(methodRow));
if (data.functions.length) choose(data.functions[0]);
