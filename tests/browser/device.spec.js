// The screen and the loudspeaker, under WebKit's rules about gestures, and a browser's forced dark mode.

import { createHash } from "node:crypto";
import { DESKTOP, expect, pair, playTogether, test } from "./support/fixtures.js";
import { scan } from "./support/qr.js";

/** Runs in the page. WebKit grants a page's first wake lock, and lets its audio start, only during a gesture. */
function demandGestures() {
  const isInGesture = () => window.event?.isTrusted && ["pointerup", "touchend", "click", "keydown"].includes(window.event.type);
  Object.assign(window, { locks: [], notesHeard: 0, audioContexts: 0 });

  const request = async () => {
    if (!isInGesture() && window.locks.length === 0) throw new DOMException("", "NotAllowedError");
    const lock = { released: false, release: async () => (lock.released = true) };
    window.locks.push(lock);
    return lock;
  };
  Object.defineProperty(navigator, "wakeLock", { value: { request } });

  window.AudioContext = class extends AudioContext {
    constructor() {
      super();
      window.audioContexts += 1;
      this.unlocked = isInGesture();
    }

    resume() {
      this.unlocked ||= isInGesture();
      return this.unlocked ? Promise.resolve() : new Promise(() => {});
    }

    createOscillator() {
      if (this.unlocked) window.notesHeard += 1;
      return super.createOscillator();
    }
  };
}

async function onWebKitRules(person, device) {
  const someone = await person(device);
  await someone.page.addInitScript(demandGestures);
  return someone;
}

const locksHeld = ({ page }) => page.evaluate(() => window.locks.filter((lock) => !lock.released).length);
const expectLocks = (person, count) => expect.poll(() => locksHeld(person)).toBe(count);

async function storePrefs(person, data) {
  await person.page.addInitScript((item) => localStorage.setItem("dots:/prefs", item), JSON.stringify({ version: 1, data }));
}

test("a projector that is refused a wake lock asks for a click, and then stays awake", async ({ person }) => {
  const wall = await onWebKitRules(person, DESKTOP);
  await (await wall.open("/events")).press("Create event");
  await wall.page.waitForURL(/\/e\/E\w{6}$/);
  await wall.open(`${new URL(wall.page.url()).pathname}/screen`);
  const plea = wall.page.getByText("keep this screen on");
  await expect(plea).toBeVisible();
  await wall.hitAt({ x: 600, y: 400 });
  await expectLocks(wall, 1);
  await expect(plea).toBeHidden();

  // As when the tab has been hidden for a while.
  await wall.page.evaluate(() => window.locks.forEach((lock) => lock.release()));
  await wall.wake();
  await expectLocks(wall, 1);
});

test("a player's screen stays on while a clock runs, and no longer", async ({ person }) => {
  const [first, second] = await pair(await onWebKitRules(person), await onWebKitRules(person));
  const watcher = await (await onWebKitRules(person)).open(new URL(first.page.url()).pathname);
  await playTogether([first, second], [0, 1, 2, 3]);
  await watcher.hit(watcher.status);
  for (const player of [first, second]) await expectLocks(player, 1);
  expect(await locksHeld(watcher)).toBe(0);

  await first.press("Resign");
  await first.press("Yes, resign");
  for (const player of [first, second]) await expectLocks(player, 0);
});

test("an untimed game lets the screen sleep, and with sound off no audio is started", async ({ person }) => {
  const [ann, bob] = [await (await onWebKitRules(person)).open(), await person()];
  await bob.join(await ann.host());
  await playTogether([ann, bob], [0, 1, 2]);
  expect(await ann.page.evaluate(() => [window.locks.length, window.audioContexts])).toEqual([0, 0]);
});

test("being paired is heard, long after the tap that asked for it", async ({ person }) => {
  const ann = await onWebKitRules(person);
  await storePrefs(ann, { sound: true });
  await pair(ann, await person());
  await ann.page.waitForFunction(() => window.notesHeard > 0);
});

test("audio that a tap on the home screen has unlocked outlasts the hand-over to the rooms' module", async ({ person }) => {
  const [ann, bob] = [await onWebKitRules(person), await person()];
  await storePrefs(ann, { sound: true });
  await bob.join(await (await ann.open()).host());
  await ann.canMove();
  // As a screen reader does it, with no gesture that the page can see.
  await ann.line(0).dispatchEvent("click");
  await ann.button("Confirm").dispatchEvent("click");
  await ann.page.waitForFunction(() => window.notesHeard > 0);
  expect(await ann.page.evaluate(() => window.audioContexts)).toBe(1);
});

async function forceDarkMode({ page }) {
  await (await page.context().newCDPSession(page)).send("Emulation.setAutoDarkModeOverride", { enabled: true });
}

/** The hash of a picture of a board with some lines on it. */
async function boardIn(person, theme, colorScheme, { forced = false } = {}) {
  const ann = await person({ colorScheme });
  await storePrefs(ann, { theme });
  await (await ann.open()).restore({ moves: [0, 3, 12, 13, 5] });
  if (forced) await forceDarkMode(ann);
  return createHash("sha256").update(await ann.page.locator(".surface").screenshot()).digest("hex");
}

test("a browser's forced dark mode leaves the light theme as it is", async ({ person }) => {
  expect(await boardIn(person, "light", "dark", { forced: true })).toBe(await boardIn(person, "light", "dark"));
});

// Chromium allows none while it reports a preference for light.
test("a forced dark mode that allows no opting out gets the dark theme", async ({ person }) => {
  expect(await boardIn(person, "light", "light", { forced: true })).toBe(await boardIn(person, "dark", "light"));
});

test("an invite's QR code can be scanned under a forced dark mode", async ({ visitor }) => {
  await forceDarkMode(visitor);
  const path = await visitor.host();
  expect(await scan(visitor.page.getByRole("img", { name: "QR code" }))).toBe(visitor.origin + path);
});
