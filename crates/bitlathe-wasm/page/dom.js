// Builds elements. Strings only ever become text nodes, so a name from a file stays text.

const PAGE_SIZE = 200;

export const byId = (id) => document.getElementById(id);

/** An element with these properties and children. A child that is `false` is left out. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false));
  return element;
}

export const hint = (text, tag = "p") => make(tag, { className: "hint" }, text);

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Fills a list a page at a time, since thousands of rows would make the browser slow. */
export function fillList(list, items, render) {
  const addPage = (start) => {
    const rows = items.slice(start, start + PAGE_SIZE).map((item) => make("li", {}, render(item)));
    const left = items.length - start - rows.length;
    const onclick = ({ currentTarget }) => {
      currentTarget.parentElement.remove();
      addPage(start + PAGE_SIZE)[0].querySelector("button, summary")?.focus();
    };
    const more = make("button", { onclick }, `Show more of the other ${left.toLocaleString("en")}`);
    list.append(...rows, ...(left > 0 ? [make("li", {}, more)] : []));
    return rows;
  };
  list.replaceChildren();
  list.scrollTop = 0;
  addPage(0);
}
