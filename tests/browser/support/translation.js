// What browsers do to a page that they translate. Each function runs in the page before anything else, and goes on
// translating whatever changes. A "translation" is the same text in guillemets.

/** Chrome swaps each text node for two nested `font` elements, and leaves the old node detached. */
export function translateAsChrome() {
  const translate = () => {
    const walker = document.createTreeWalker(document.getElementById("app") ?? new Text(), NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) {
      if (!text.data.trim() || text.parentElement.closest("font, svg, option, [translate=no]")) continue;
      const [outer, inner] = [document.createElement("font"), document.createElement("font")];
      inner.append(`«${text.data}»`);
      outer.append(inner);
      text.replaceWith(outer);
    }
  };
  new MutationObserver(translate).observe(document, { subtree: true, childList: true, characterData: true });
}

/**
 * Firefox writes into the old text nodes. Where an element holds only text and inline elements it translates them as
 * one sentence, so neighbouring text nodes become one and the rest are dropped. A comment among them prevents that.
 */
export function translateAsFirefox() {
  const isInline = (node) => node instanceof Text || (node instanceof HTMLElement && getComputedStyle(node).display === "inline");
  const translateElement = (element) => {
    if (element.matches("[translate=no]")) return;
    if ([...element.childNodes].every(isInline)) element.normalize();
    for (const node of element.childNodes) {
      if (node instanceof Element) translateElement(node);
      else if (node instanceof Text && node.data.trim() && !node.data.startsWith("«")) node.data = `«${node.data}»`;
    }
  };
  const translate = () => document.querySelectorAll("#app").forEach(translateElement);
  new MutationObserver(translate).observe(document, { subtree: true, childList: true, characterData: true });
}
