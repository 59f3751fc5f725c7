// The graph of what a link took or left undefined, and why.
//
// Nested lists hold the shortest chain to each symbol, so the browser lays it out and a screen reader can follow it.
// The lines are drawn behind them, with dashes for the references that are on no such chain.

import { askInstead } from "./client.js";
import { chainTo, selectedSymbol, shortLabel, symbolButton } from "./detail-view.js";
import { byId, count, make } from "./dom.js";
import { setTabStop, useArrowKeys } from "./keyboard.js";
import { matching } from "./search.js";

const MOST_NODES = 300;

const [svg, roots] = ["svg", "ul"].map((tag) => byId("graph").querySelector(tag));
let drawn = { edges: [] };

useArrowKeys(roots);
new ResizeObserver(drawEdges).observe(roots);
byId("detail").addEventListener("select", drawEdges);

export const needsExplaining = ({ taken, missing }) => taken || missing;

export function showGraph(module) {
  const targets = matching(module.symbols.filter(needsExplaining));
  const items = new Map();
  roots.replaceChildren();
  for (const target of targets) {
    const fresh = chainTo(module, target).filter(({ index }) => !items.has(index));
    if (items.size + fresh.length > MOST_NODES) break;
    for (const symbol of fresh) items.set(symbol.index, addNode(module, symbol, items.get(symbol.keptBy)));
  }
  setTabStop(roots);
  const left = targets.filter(({ index }) => !items.has(index)).length;
  const note = targets.length === 0 ? "Nothing that was taken or is undefined matches." : "";
  byId("graph-status").textContent = left > 0 ? `${count(left, "more symbol")} would not fit. Search to see them.` : note;

  drawn = { module, items, edges: [] };
  const indices = [...items.keys()];
  const draw = (references) => {
    const chains = indices.map((index) => [module.symbols[index].keptBy, index]).filter(([keeper]) => keeper !== null);
    drawn.edges = [...references.filter(([user, used]) => user !== used && module.symbols[used].keptBy !== user), ...chains];
    drawEdges();
  };
  draw([]);
  askInstead("edges", module.recipe, indices).then(draw, (error) => (byId("graph-status").textContent = error.message));
}

function addNode(module, symbol, parent) {
  const [style, words] = symbol.taken ? ["taken", "taken"] : symbol.missing ? ["missing", "undefined"] : ["own", "program"];
  const button = symbolButton(module, symbol, `node ${style}`, shortLabel(symbol));
  button.ariaLabel = `${symbol.label}, ${words}`;
  const list = parent ? (parent.children[1] ?? parent.appendChild(make("ul"))) : roots;
  return list.appendChild(make("li", {}, button));
}

function drawEdges() {
  const { module, items, edges } = drawn;
  const [frame, selected] = [svg.getBoundingClientRect(), selectedSymbol()];
  const onChain = new Set(module && chainTo(module, module.symbols[selected?.index]).map(({ index }) => index));
  const line = ([user, used]) => {
    const [from, to] = [user, used].map((index) => items.get(index).firstChild.getBoundingClientRect());
    const [x1, x2] = [from.right - frame.left, to.left - frame.left];
    const [y1, y2] = [from, to].map(({ top, height }) => top + height / 2 - frame.top);
    const path = document.createElementNS(svg.namespaceURI, "path");
    path.setAttribute("d", `M${x1},${y1} C${x1 + 22},${y1} ${x2 - 22},${y2} ${x2},${y2}`);
    const keeps = module.symbols[used].keptBy === user;
    path.classList.toggle("other", !keeps);
    path.classList.toggle("lit", keeps ? onChain.has(used) : [user, used].includes(selected?.index));
    return path;
  };
  svg.replaceChildren(...edges.map(line));
}
