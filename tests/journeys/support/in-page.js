// Functions that run in the page. Each is sent there as text, so none may use anything else from this file.

/** The text of each visible element that matches. */
export function readTexts(selector) {
  const isVisible = (element) => element.checkVisibility({ visibilityProperty: true });
  return [...document.querySelectorAll(selector)].filter(isVisible).map((element) => element.textContent.trim());
}

/** Scrolls to a control and returns its centre, or says why a tap there would not reach it. */
export function findTarget({ selector, label }) {
  const isVisible = (element) => element.checkVisibility({ visibilityProperty: true });
  const isNamed = (element) => !label || (element.ariaLabel ?? element.textContent).trim().startsWith(label);
  const scope = document.querySelector("dialog[open]") ?? document;
  const target = [...scope.querySelectorAll(selector)].find((element) => isVisible(element) && isNamed(element));
  if (!target) return { problem: "it is not on the screen" };
  if (target.matches(":disabled")) return { problem: "it is disabled" };
  if (target.closest("dialog")?.getAnimations().length) return { problem: "its sheet is still moving" };
  target.scrollIntoView({ block: "nearest" });
  const frame = target.getBoundingClientRect();
  const [x, y] = [frame.x + frame.width / 2, frame.y + frame.height / 2];
  const top = document.elementFromPoint(x, y);
  return target.contains(top) ? { x, y } : { problem: `it lies under ${top?.cloneNode().outerHTML}` };
}

/** What is wrong with the screen as a whole: a failure message, sideways scrolling, or a control under something else. */
export function findFlaws() {
  const flaws = [...document.querySelectorAll(".failure:not([hidden])")].map((message) => message.textContent);
  if (document.documentElement.scrollWidth > innerWidth) flaws.push("the page scrolls sideways");
  const scope = document.querySelector("dialog[open]") ?? document;
  for (const control of scope.querySelectorAll("a, button:enabled, input:enabled, select:enabled, [data-line]")) {
    const takesTaps = control.checkVisibility({ visibilityProperty: true }) && getComputedStyle(control).pointerEvents !== "none";
    if (!takesTaps) continue;
    const frame = control.getBoundingClientRect();
    const stack = document.elementsFromPoint(frame.x + frame.width / 2, frame.y + frame.height / 2);
    // One that is not in the stack is scrolled out of sight. A form's sticky button may lie over what scrolls.
    const isCovered = stack.includes(control) && !control.contains(stack[0]) && !stack[0].closest(".actions");
    if (isCovered) flaws.push(`${control.ariaLabel ?? control.textContent} lies under ${stack[0].cloneNode().outerHTML}`);
  }
  return flaws;
}

/** Whether every animation that has an end has reached it. */
export function isStill() {
  return document.getAnimations().every((animation) => animation.playState !== "running" || animation.effect.getTiming().iterations === Infinity);
}

/** Waits for the fonts, which move things, and for a frame, since a browser aims a touch by what it has painted. */
export async function untilPainted() {
  await document.fonts.ready;
  await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
}
