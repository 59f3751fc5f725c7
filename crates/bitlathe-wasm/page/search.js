// The search field, which narrows every view.

import { byId } from "./dom.js";

/** The items whose name or label has every word of the search. The closest matches come first. */
export function matching(items) {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  const [exact, starting, others] = [[], [], []];
  for (const item of items) {
    const spellings = [item.name, item.label ?? item.name].map((text) => text.toLowerCase());
    if (!words.every((word) => spellings.some((text) => text.includes(word)))) continue;
    if (spellings.some((text) => text.split("(")[0] === words[0])) exact.push(item);
    else if (spellings.some((text) => text.startsWith(words[0]))) starting.push(item);
    else others.push(item);
  }
  return [...exact, ...starting, ...others];
}
