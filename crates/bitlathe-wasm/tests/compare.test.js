// How the page compares two modules.

import assert from "node:assert/strict";
import { test } from "node:test";

import { changedEntries, linesOf } from "../page/compare.js";
import { diff } from "../page/diff.js";

test("a difference accounts for both lists, and keeps as much as it can", () => {
  const lists = ["", "a", "ab", "ba", "abc", "cab", "aab", "abab", "bcaab"].map((letters) => [...letters]);
  for (const [old, fresh] of lists.flatMap((one) => lists.map((other) => [one, other]))) {
    const steps = diff(old, fresh);
    const without = (left) => steps.filter(([mark]) => mark !== left).map(([mark, index]) => (mark === "-" ? old : fresh)[index]);
    assert.deepEqual([without("+"), without("-")], [old, fresh]);
  }
  assert.equal(diff([..."xabcy"], [..."zabcw"]).map(([mark]) => mark).join(""), "-+   -+");
});

const define = (name, group, ...lines) => `define void @${name}() #${group} {\n${lines.join("\n")}\n}\n`;
const changes = (old, fresh) => changedEntries(old, fresh).map((entry) => [entry.name, linesOf(entry).filter((line) => line[0] !== " ")]);

test("new numbers for nodes and attribute groups are no change, but new attributes are", () => {
  const old = `${define("f", 0, "ret void, !dbg !3")}attributes #0 = { cold }`;
  assert.deepEqual(changes(old, `${define("f", 1, "ret void, !dbg !4")}attributes #1 = { cold }`), []);
  assert.ok(changes(old, old.replace("cold", "hot"))[0][1].includes("+ attributes #0 = { hot }"));
  assert.equal(changes('@s = global [2 x i8] c"!1"', '@s = global [2 x i8] c"!2"').length, 1);
});

test("new numbers for values count only when nothing else differs", () => {
  const old = define("f", 0, "%1 = a", "%2 = b %1");
  assert.deepEqual(changes(old, define("f", 0, "%1 = new", "%2 = a", "%3 = b %2")), [["f", ["+ %1 = new"]]]);
  assert.deepEqual(changes(old, define("f", 0, "%1 = a", "%2 = b %0")), [["f", ["- %2 = b %1", "+ %2 = b %0"]]]);
});
