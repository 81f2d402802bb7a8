// These functions run in the page, so they can use nothing else from this file.

/** Everything that a walk needs to know about a page, in one call. */
export function readScreen() {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const isVisible = (element) => element.checkVisibility({ visibilityProperty: true });
  const visible = (selector, root) => all(selector, root).filter(isVisible);
  const text = (element) => element?.textContent.trim() ?? "";
  // Taps are measured from the visual viewport, which pans when a page is wider than the phone.
  const centre = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2 - visualViewport.offsetLeft, y: y + height / 2 - visualViewport.offsetTop };
  };

  const app = document.getElementById("app");
  const sheet = document.querySelector("dialog[open]");

  function describeControl(element) {
    const label = element.labels?.[0] ?? element;
    const name = element.ariaLabel ?? text(label.querySelector(".label, .name, b") ?? label);
    const isTextField = element.matches("textarea, input:not([type]), [type=text], [type=search], [type=url]") && !element.readOnly;
    return {
      name: name.slice(0, 40),
      kind: isTextField ? "field" : element.matches("select") ? "select" : "button",
      isPrimary: element.matches(".primary, .featured"),
      isNavigation: element.matches("header .round, header a, nav *"),
      // How many look-alikes share a list with it, such as the radio buttons of one group.
      alternatives: element.closest("fieldset, .pools, ol")?.querySelectorAll("input, button, a").length ?? 1,
      // Its name is data, such as a player's.
      isListItem: element.matches("li *, a.game, button.row"),
    };
  }

  function readTable(surface) {
    const dock = document.querySelector(".dock");
    const numbers = (selector) => all(selector, surface).map((line) => Number(line.dataset.line));
    const winner = dock?.className.match(/seat-(\d)/);
    return {
      isPlayable: surface.matches(".playable"),
      isCovered: !isVisible(surface),
      drawn: numbers('[data-state="drawn"]'),
      unconfirmed: numbers(".unconfirmed"),
      open: all('[data-line]:not([data-state="drawn"])', surface).map((line) => ({ number: Number(line.dataset.line), ...centre(line) })),
      confirm: visible("#confirm").map(centre)[0],
      owners: all("[data-box]", surface).map(({ dataset }) => (dataset.owner ? Number(dataset.owner) : null)),
      scores: all(".scores .card .score").map((score) => Number(text(score))),
      litSeats: all(".scores .card").flatMap((card, seat) => (card.matches(".lit") ? [seat] : [])),
      status: text(dock?.querySelector(".status")),
      result: dock?.matches(".result") ? { winner: winner ? Number(winner[1]) : null } : null,
    };
  }

  function readEvent(phase) {
    const row = (entrant) => `${text(entrant.querySelector(".name"))}: ${parseInt(text(entrant.querySelector(".points")))}`;
    return {
      phase: text(phase),
      standings: all(".standings").map((list) => all(".entrant", list).map(row)),
      isFiltered: all("[type=search]").some((field) => field.value),
    };
  }

  const controls = visible("button, a[href], input, select, textarea, summary", sheet ?? document).filter(
    (element) => !element.matches(":disabled") && (!element.href || element.origin === location.origin),
  );
  window.walkControls = controls;
  // The screen reader's log repeats what is past.
  const saysItWaits = (element) => /(Connecting|Loading)…/i.test(text(element)) && !element.closest("[role=log]");
  const waits = [...all(".link:not(.up), .trouble, .outage"), ...all("#app :is(p, h2)").filter(saysItWaits)].filter(isVisible);
  const surface = document.querySelector(".surface");
  const phase = document.querySelector(".progress .phase");
  return {
    path: location.pathname,
    // A blank tab, or the error page of the browser or the server.
    isElsewhere: app === null && document.readyState !== "loading",
    isReady: app?.inert === false,
    failure: visible("body > .toast").map(text)[0],
    sheet: sheet && { title: text(sheet.querySelector("h2")), close: centre(sheet.querySelector("button")) },
    controls: controls.map((element, index) => ({ index, ...describeControl(element) })),
    links: visible("input[readonly]").flatMap(({ value }) => (URL.canParse(value) ? [value] : [])),
    waitsFor: waits.map(text).find(Boolean),
    table: surface && readTable(surface),
    event: phase && readEvent(phase),
  };
}

/** Scrolls to a control that `readScreen` listed, and returns its centre. Undefined if it has gone since. */
export function scrollToControl(index) {
  const control = window.walkControls?.[index];
  if (!control?.isConnected) return undefined;
  control.scrollIntoView({ block: "center", behavior: "instant" });
  const { x, y, width, height } = control.getBoundingClientRect();
  return { x: x + width / 2 - visualViewport.offsetLeft, y: y + height / 2 - visualViewport.offsetTop };
}
