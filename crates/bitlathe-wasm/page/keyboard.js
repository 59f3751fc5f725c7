// Makes a group of buttons one stop for Tab, within which the arrow keys move.

const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, Home: -Infinity, End: Infinity };

const buttonsOf = (group) => [...group.querySelectorAll("button:not([hidden])")];

/** Call this whenever the group gets new buttons. */
export function setTabStop(group, stop = buttonsOf(group)[0]) {
  for (const button of buttonsOf(group)) button.tabIndex = button === stop ? 0 : -1;
}

export function useArrowKeys(group) {
  group.addEventListener("focusin", ({ target }) => target.matches("button") && setTabStop(group, target));
  group.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const buttons = buttonsOf(group);
    const next = buttons.indexOf(event.target) + STEPS[event.key];
    buttons[Math.max(0, Math.min(next, buttons.length - 1))]?.focus();
  });
}
