// Visits every screen and sheet in the pseudo-locale, where each letter of the catalogue has a dot under it.
// A letter without one was left in code.

import { readFileSync } from "node:fs";
import { DESKTOP, expect, playTogether, range, test as base } from "./support/fixtures.js";

const PSEUDO_LOCALE = "ar-XB";
/** A 3x3 game that is lost by taking a whole chain. */
const GREEDY = [0, 1, 2, 5, 7, 8, 9, 10, 11, 13, 15, 16, 17, 20, 14, 4, 18, 19, 12, 3, 6, 21, 22, 23];
const GREEDY_QUERY = `board=3x3&lines=${Buffer.from(GREEDY).toString("hex")}`;

const NAME_LISTS = readFileSync("locales/en/names.ftl", "utf8").split("names-adjectives")[1];
const NAME_WORD = `(?:${NAME_LISTS.match(/[A-Z][a-z]+/g).join("|")})`;
/** The Latin letters that are not words of the interface. The players in these tests choose Cyrillic names. */
const NOT_WORDS = [
  new RegExp(`${NAME_WORD} ${NAME_WORD}`, "g"), // a name that the server made up
  /[\w.:/-]+:\d+[\w/#=-]*/g, // an address
  /\b[A-Z\d](?: ?[A-Z\d]){5,6}\b/g, // a room's or an event's code, which may be spelled out
  /\b[a-s]\d+\b|\b\dx\d\b/g, // a line or a board in notation
];

/** Whether a text has a letter without a dot, or the mark of a message that had not arrived. */
function isFromCode(text) {
  const words = NOT_WORDS.reduce((rest, pattern) => rest.replace(pattern, ""), text);
  return /[A-Za-z](?!\u0323)|\ufffd/.test(words);
}

/** The English of a message without arguments, as the pseudo-locale has it. */
function disguised(english) {
  const dotted = (word) => word.replace(/[aeiou]/g, "$&$&").replace(/./g, "$&\u0323");
  return english.replace(/[A-Za-z]+/g, (word) => `\u200f\u202e${dotted(word)}\u202c\u200f`);
}

/** Runs in the page, and reports each text that it ever holds, however briefly, for the eye or a screen reader. */
function reportTexts() {
  const ATTRIBUTES = ["aria-label", "aria-description", "aria-roledescription", "aria-valuetext", "title", "placeholder", "alt"];
  const reported = new Set();
  const look = () => {
    const texts = [];
    for (const element of document.querySelectorAll(":not(script, style, noscript)")) {
      texts.push(...ATTRIBUTES.map((name) => element.getAttribute(name)));
      if (element.matches('meta[property="og:title"], meta[name="description"]')) texts.push(element.content);
      for (const child of element.childNodes) if (child instanceof Text) texts.push(child.data);
    }
    const fresh = texts.filter((text) => text && !reported.has(text));
    fresh.forEach((text) => reported.add(text));
    if (fresh.length > 0) window.noteTexts(fresh);
  };
  new MutationObserver(look).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
}

const test = base.extend({
  /** Makes people who read the pseudo-locale, but are told what to press in English. */
  reader: async ({ person }, use) => {
    const texts = [];
    await use(async (device = {}) => {
      const reader = await person({ ...device, locale: PSEUDO_LOCALE });
      const context = reader.page.context();
      await context.exposeFunction("noteTexts", (fresh) => texts.push(...fresh));
      await context.addInitScript(reportTexts);
      const [button, follow] = [reader.button.bind(reader), reader.follow.bind(reader)];
      reader.button = (name) => button(disguised(name));
      reader.follow = (name) => follow(disguised(name));
      return Object.assign(reader, { texts });
    });
    expect([...new Set(texts.filter(isFromCode))], "words that are not from the catalogue").toEqual([]);
    expect(texts.filter((text) => text.includes("\u0323")).length, "texts that are").toBeGreaterThan(20);
  },
});

const part = ({ page }, selector) => page.locator(selector);
const sees = (reader, english) => expect(reader.page.getByText(disguised(english)).filter({ visible: true }).first()).toBeVisible();

/** Opens the sheet behind each of these buttons, waits for what is in it, and closes it. */
async function lookAtSheets(reader, ...buttons) {
  for (const button of buttons) {
    await reader.hit(typeof button === "string" ? reader.button(button) : button);
    await closeSheet(reader);
  }
}

async function closeSheet(reader) {
  // The first of these is the sheet's own Close button.
  await reader.sheet.locator("p, label, button").filter({ visible: true }).nth(1).waitFor();
  await expect(reader.sheet).not.toContainText(disguised("Loading…"));
  await reader.page.keyboard.press("Escape");
  await expect(reader.sheet).toBeHidden();
}

async function submit(reader, field, text) {
  await field.fill(text);
  await reader.page.keyboard.press("Enter");
}

/** Makes a room, and returns its path. */
async function host(reader, seats = 2) {
  const path = await (await reader.open()).host();
  if (seats > 2) await reader.pickFrom(disguised("Players"), String(seats));
  await expect(part(reader, ".card")).toHaveCount(seats);
  return path;
}

async function resign(reader) {
  await reader.press("Resign");
  await reader.press("Yes, resign");
}

test("the check tells a word left in code from a message, a name and a code", () => {
  const fromCode = ["Confirm", `${disguised("Round")} of`, "3 s", "OK", "\ufffd"];
  const fine = [disguised("Take back"), "Brave Otter", "Анна", "K7M2QX", "E K 7 M 2 Q X", "17. c4", "dots.test:80/e"];
  expect([...fromCode, ...fine].filter(isFromCode)).toEqual(fromCode);
});

test("the language follows the browser or the address, in the HTML and in the manifest", async ({ reader, person }) => {
  const [asked, switched, english] = [await reader(), await person(), await person({ locale: "ar-EG" })];
  for (const [visitor, path, lang, dir] of [
    [asked, "/", PSEUDO_LOCALE, "rtl"],
    [switched, `/learn?lang=${PSEUDO_LOCALE}`, PSEUDO_LOCALE, "rtl"],
    [english, "/", "en", "ltr"],
  ]) {
    await visitor.open(path);
    await expect(part(visitor, "html")).toHaveAttribute("lang", lang);
    await expect(part(visitor, "html")).toHaveAttribute("dir", dir);
  }
  const manifest = await asked.page.evaluate(async () => (await fetch(document.querySelector("[rel=manifest]").href)).json());
  expect(manifest).toMatchObject({ lang: PSEUDO_LOCALE, dir: "rtl", name: disguised("Dots and Boxes") });
  asked.texts.push(manifest.short_name, manifest.description);
});

test("the language works offline, on screens that were never visited", async ({ reader }) => {
  const ann = await (await reader({ host: "localhost" })).open();
  await ann.page.waitForFunction(() => navigator.serviceWorker.controller);
  await ann.network.cut();
  await ann.reload();
  await ann.press("Learn");
  await sees(ann, "Daily puzzle");
});

test("games on this device, and the home screen's sheets", async ({ reader }) => {
  const ann = await (await reader()).open();
  await lookAtSheets(ann, "How to play", "Settings", "Play online");
  await ann.hit(part(ann, "button.chip"));
  await ann.pickFrom(disguised("Players"), "3");
  await ann.pick(disguised("Other"));
  await closeSheet(ann);

  await ann.draw(0);
  await ann.press("Take back");
  await ann.draw(0);
  await ann.press("New game");
  await sees(ann, "Round cleared.");
  await ann.restore({ mode: "classic", side: 4 });
  await ann.draw(0);
  await ann.canMove();
  await ann.restore({ moves: [0, 3] });
  await ann.drawAll([12, 13]);
  await ann.restore({ mode: { group: [null, null, null] }, side: 2, moves: range(0, 11) });
  await ann.draw(11);
  await part(ann, ".card .place").first().waitFor();
});

test("a room for two, from the invitation to the replay", async ({ reader }) => {
  const [ann, bob, watcher] = [await reader(), await reader(), await reader(DESKTOP)];
  const path = await host(ann);
  await lookAtSheets(ann, "Options", "Enter code");
  await bob.join(path);
  await playTogether([ann, bob], [0, 3, 12, 13]);
  await lookAtSheets(ann, "Players", "Invite", "Resign");
  await ann.press("React");
  await ann.press("Nice move");
  await sees(bob, "Nice move");
  await (await watcher.open(path)).press("Who's winning");
  await sees(watcher, "Proven");

  await bob.press("Leave");
  await sees(ann, "offline");
  await sees(await bob.open("/analysis"), "Finish your game first");
  await resign(await bob.open(path));
  await bob.press("Rematch");
  await sees(ann, "wants a rematch");
  await ann.follow("Replay");
  await lookAtSheets(ann, "Share");
  await sees(await bob.open("/me"), "Lost");
  await sees(await bob.open("/r/AAAAAA"), "No such room");
  await sees(await bob.open("/g/0000000000000000"), "There is no finished game at this address.");
});

test("a room for three", async ({ reader }) => {
  const three = [await reader(DESKTOP), await reader(), await reader()];
  const [ann, bob, cy] = three;
  const path = await host(ann, 3);
  await (await bob.open(path)).press("Join");
  await sees(bob, "You have a seat");
  await lookAtSheets(ann, "Start now");
  await cy.join(path);
  await playTogether(three, [0]);
  await bob.press("Leave");
  await bob.press("Leave, and keep my seat");
  await ann.press("Stand-in");
  await ann.press("Use a computer");
  await sees(cy, "stand-in");
});

test("a quick match, the lists of games, and a server that has gone", async ({ reader, server }) => {
  const [ann, bob, watcher] = [await reader(), await reader(), await reader()];
  await sees(await watcher.open("/leaderboard"), "Nobody is here yet.");
  await sees(await watcher.open("/watch"), "Nobody is playing");
  for (const seeker of [ann, bob]) {
    await (await seeker.open()).press("Play online");
    if (seeker === bob) await bob.sheet.locator(".waiting .row").waitFor();
    await seeker.hit(seeker.sheet.locator(".pool").first());
    if (seeker === ann) await ann.button("Stop looking").waitFor();
  }
  await playTogether([ann, bob], [0, 1]);
  await part(watcher, ".game").first().waitFor();
  await lookAtSheets(ann, "Leave");
  await server.kill();
  await sees(ann, "No connection");
});

test("a player's own page, their private link, and their erasure", async ({ reader }) => {
  const [ann, bob, tablet] = [await reader(), await reader(), await reader()];
  await bob.join(await host(ann));
  await playTogether([ann, bob], [0, 1]);
  const name = (await bob.open("/me")).page.getByLabel(disguised("Your name"));
  await submit(bob, name, "\u200b");
  await sees(bob, "a name needs at least one visible character");
  await submit(bob, name, "Борис");
  await sees(bob, "Name saved.");
  await bob.press("Show private link");
  const link = await bob.sheet.getByRole("textbox").inputValue();
  await closeSheet(bob);

  await host(tablet);
  await (await tablet.open("/me")).press("Open a private link");
  await submit(tablet, tablet.sheet.getByRole("textbox"), link.replace(bob.origin, tablet.origin));
  await tablet.hit(tablet.sheet.getByRole("button", { name: "Борис" }));
  await expect(tablet.sheet).toBeHidden();
  await (await tablet.open("/me")).press("Earlier players");
  await tablet.press("Forget this player");
  await closeSheet(tablet);

  await bob.press("Erase my data");
  await bob.press("Erase for good");
  await sees(bob, "Your data is erased.");
  await sees(ann, "Former player");
});

test("a review, trying again, and the analysis board", async ({ reader }) => {
  const ann = await (await reader()).open(`/review?${GREEDY_QUERY}`);
  await sees(ann, "Taking all");
  await lookAtSheets(ann, "Mistakes", "Share");
  await ann.press("Try again from here");
  await ann.press("Hint");
  await sees(ann, "Best");

  await ann.open(`/analysis?${GREEDY_QUERY}&at=16`);
  await sees(ann, "With best play");
  await ann.draw(19);
  await lookAtSheets(ann, "New board");
  await ann.press("Import");
  await ann.sheet.getByRole("textbox").fill("3x3 b1 b1");
  await ann.hit(ann.sheet.getByRole("button", { name: disguised("Analyse") }));
  await sees(ann, "that line is already drawn");
  await sees(await ann.open("/analysis?lines=0000"), "This link is damaged");
});

test("lessons and puzzles", async ({ reader }) => {
  const ann = await reader();
  await sees(await ann.open("/learn"), "Daily puzzle");
  await (await ann.open("/learn/safe-lines")).draw(3);
  await ann.press("Try again");
  await ann.draw(20);
  await ann.button("Next").waitFor();
  await (await ann.open("/learn/easy")).canMove();
  await sees(await ann.open("/learn/nothing"), "There is no lesson");
});

test("an event, for its organiser, its players and the projector", async ({ reader }) => {
  test.slow();
  const [teacher, wall, ann, bob] = [await reader(DESKTOP), await reader(DESKTOP), await reader(), await reader()];
  await sees(await ann.open("/e"), "Join an event");
  await sees(await ann.open("/e/EAAAAAA"), "No such event");
  await (await teacher.open("/events")).press("Create event");
  await teacher.page.waitForURL(/\/e\/E\w{6}$/);
  const path = new URL(teacher.page.url()).pathname;
  await sees(await wall.open(`${path}/screen`), "Scan to join");
  await lookAtSheets(teacher, "Play too", "Continue on another device");

  const giveName = (pupil, name) => submit(pupil, pupil.page.getByLabel(disguised("Your name")), name);
  await giveName(await ann.open(path), "Анна");
  await lookAtSheets(ann, "Change name");
  await giveName(await bob.open(path), "Анна");
  await sees(bob, "someone here already has that name");
  await giveName(bob, "Борис");
  await sees(bob, "You're in");

  await teacher.press("Start");
  await playTogether([ann, bob], [0, 1]);
  await lookAtSheets(ann, "Standings");
  await teacher.press("Pause");
  await resign(bob);
  await sees(ann, "The event is paused");
  for (const action of ["Void", "Remove"]) {
    await teacher.hit(part(teacher, "main .entrant").first());
    await teacher.press(action);
    await closeSheet(teacher);
  }
  await teacher.press("End");
  await teacher.press("Yes, end it");
  await sees(ann, "Final result");
  await part(wall, ".podium").waitFor();
  await sees(await ann.open("/me"), "Events");
});
