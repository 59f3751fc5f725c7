// The kernels with what a runtime needs to launch them, and the layout that `merge-globals` reports.

import { byId, count, fillList, hint, make } from "./dom.js";
import { matching } from "./search.js";

const ARGUMENT_COLUMNS = { name: "Name", type: "Type", qualifiers: "Qualifiers", address_space: "Address space", size: "Size", offset: "Offset" };
const FIELD_COLUMNS = { name: "Name", offset: "Offset", size: "Size" };

/** A table with a numbered row for each item. A column that no item has a value for is left out. */
function table(items, columns) {
  const keys = Object.keys(columns).filter((key) => items.some((item) => item[key] !== null && item[key] !== ""));
  const row = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, String(cell ?? ""))));
  const rows = make("table", {}, row("th", ["#", ...keys.map((key) => columns[key])]));
  items.forEach((item, index) => rows.append(row("td", [index, ...keys.map((key) => item[key])])));
  return items.length > 0 && make("div", { className: "table" }, rows);
}

function describe(kernel) {
  const facts = [
    count(kernel.arguments.length, "argument"),
    kernel.work_group_size && `work group ${kernel.work_group_size.join(" × ")}`,
    kernel.max_threads && `at most ${count(kernel.max_threads, "thread")}`,
    kernel.shared_memory && `${count(kernel.shared_memory, "byte")} of shared memory`,
    kernel.dynamic_shared_memory && "shared memory sized at launch",
  ];
  return make("div", {}, make("h2", {}, kernel.name), hint(facts.filter(Boolean).join(" · ")), table(kernel.arguments, ARGUMENT_COLUMNS));
}

export function showKernels({ kernels, layout }) {
  fillList(byId("kernel-list"), matching(kernels), describe);
  byId("layout").replaceChildren();
  if (!layout) return;
  const facts = hint(`${count(layout.size, "byte")}, aligned to ${layout.align}`);
  byId("layout").append(make("div", {}, make("h2", {}, "Merged globals"), facts, table(layout.fields, FIELD_COLUMNS)));
}
