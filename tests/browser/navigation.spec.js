// One document and one socket for each tab, whatever the screen.

import { audit } from "./support/audit.js";
import { DESKTOP, expect, playTogether, recordSent, test } from "./support/fixtures.js";

test.use({ settings: { ADMIN_LISTEN: "127.0.0.1:0" } });

const seekBar = ({ page }) => page.getByRole("complementary", { name: "Quick match" });
const screenName = ({ page }) => page.locator("#screen-name");

/** Counts the documents that this person's tab loads from now on. */
function countDocuments({ page }) {
  const count = { documents: 0 };
  page.on("request", (request) => (count.documents += Number(request.isNavigationRequest())));
  return count;
}

/** From the home screen, with no page load. */
async function enterCode(person, path) {
  await person.press("Play online");
  await person.sheet.getByRole("textbox").fill(path);
  await person.press("Open");
}

async function finish({ ann, bob }) {
  await playTogether([ann, bob], [0, 1, 2]);
  await bob.press("Resign");
  await bob.press("Yes, resign");
}

test("home, a room, its review, My games and back take one document and one socket, and a seek survives", async ({ friends, person }) => {
  await finish(friends);
  const cat = await person(DESKTOP);
  const [count, sent] = [countDocuments(cat), recordSent(cat)];
  await (await cat.open()).seek();

  const screens = [
    { title: "Dots and Boxes", shows: cat.button("Play a friend") },
    { title: /wins · Dots and Boxes$/, shows: cat.page.getByText("Connected"), open: () => enterCode(cat, friends.path) },
    { title: "Review · Dots and Boxes", shows: cat.page.locator(".story"), open: () => cat.press("Review") },
    { title: "My games · Dots and Boxes", shows: cat.page.getByLabel("Your name"), open: () => cat.follow("My games") },
  ];
  const expectScreen = async ({ title, shows }) => {
    await expect(shows).toBeVisible();
    await expect(cat.page).toHaveTitle(title);
    await expect(seekBar(cat)).toContainText("Finding a 3×3 opponent");
  };
  for (const screen of screens) {
    await screen.open?.();
    await expectScreen(screen);
  }
  for (const screen of screens.toReversed().slice(1)) {
    await cat.page.goBack();
    await expectScreen(screen);
  }

  await (await (await person()).open()).seek();
  await expect(cat.page.getByRole("timer")).toHaveCount(2);
  await expect(seekBar(cat)).toBeHidden();
  const seeks = sent.filter((kind) => kind === "seek").length;
  expect({ ...count, sockets: cat.network.upgrades, seeks }).toEqual({ documents: 1, sockets: 1, seeks: 1 });
});

for (const from of ["a lesson", "Live games", "someone else's room"]) {
  test(`a match takes the player from ${from} to its room`, async ({ friends, person }) => {
    const [cat, dan] = [await (await person()).open(), await (await person()).open()];
    await cat.seek();
    if (from === "someone else's room") {
      await enterCode(cat, friends.path);
      await expect(cat.remark).toContainText("you are watching");
    } else {
      await cat.press("Learn");
      await cat.hit(cat.page.getByRole("link", { name: from === "a lesson" ? /^Safe lines/ : from }));
      await cat.page.locator(".coach, .empty").waitFor();
    }
    await audit(cat, from);

    await dan.seek();
    await dan.page.waitForURL(/\/r\//);
    await expect(cat.page).toHaveURL(cat.origin + new URL(dan.page.url()).pathname);
    await playTogether([friends.ann, friends.bob], [5]);
    await playTogether([cat, dan], [0, 1]);
    expect(await cat.drawnLines()).toEqual([0, 1]);
  });
}

test("a seek is stopped from another screen, and ends when its player sits down elsewhere", async ({ visitor: ann, person }) => {
  const bob = await (await person()).open();
  const waiting = bob.page.locator(".waiting .row");
  await bob.press("Play online");
  for (const end of [() => ann.press("Learn").then(() => ann.press("Stop looking")), () => ann.host()]) {
    await (await ann.open()).seek();
    await expect(waiting).toHaveCount(1);
    await end();
    await expect(seekBar(ann)).toBeHidden();
    await expect(waiting).toHaveCount(0);
  }
});

test("the home screen connects and shows a notice, but says hello only when the server is needed", async ({ person, server }) => {
  await server.admin("notice", "Back at six");
  const ann = await person();
  const sent = recordSent(ann);
  await ann.open();
  await expect(ann.page.locator(".notice")).toHaveText("Back at six");
  await ann.draw(0);
  expect(sent).not.toContain("hello");
  await ann.host();
  expect([sent.filter((kind) => kind === "hello").length, ann.network.upgrades]).toEqual([1, 1]);
});

test("leaving a room's screen leaves the room, and nothing of it shows in the next", async ({ friends: { ann, bob } }) => {
  bob.network.delayMs = 300;
  await bob.press("Leave");
  await Promise.all([ann.draw(0), bob.host()]);
  await expect(ann.card(1)).toContainText("offline");
  await expect(bob.page.getByLabel("Invite link")).toBeVisible();
  expect([await bob.drawnLines(), bob.network.upgrades]).toEqual([[], 1]);
});

test("a private link that is opened over a room gets its own answer, and the room plays on", async ({ friends: { ann, bob } }) => {
  const token = await ann.page.evaluate(() => JSON.parse(localStorage["dots:/identity"]).data.token);
  for (const [key, answer] of [[token, "Continue as"], ["0".repeat(token.length), "has been revoked"]]) {
    await bob.page.evaluate((key) => (location.hash = `key=${key}`), key);
    await expect(bob.sheet).toContainText(answer);
    expect(await bob.toast.count()).toBe(0);
    await bob.press("Close");
  }
  await playTogether([ann, bob], [0, 1]);
});

test("a new screen takes the focus and is named, and Back returns to the same place", async ({ person }) => {
  const ann = await (await person({ viewport: { width: 390, height: 500 } })).open("/learn");
  const scrolled = () => ann.page.evaluate(() => scrollY);
  const puzzle = ann.page.getByRole("link", { name: /Expert/ });
  await puzzle.scrollIntoViewIfNeeded();
  const place = await scrolled();
  expect(place).toBeGreaterThan(100);
  await expect(screenName(ann)).toBeEmpty();

  await ann.page.getByRole("link", { name: "Leaderboard" }).dispatchEvent("click");
  await expect(screenName(ann)).toHaveText("Leaderboard");
  await expect(screenName(ann)).toBeFocused();
  expect(await scrolled()).toBe(0);
  await ann.page.keyboard.press("Tab");
  await expect(ann.page.getByRole("link", { name: "Dots & Boxes home" })).toBeFocused();

  await ann.page.goBack();
  await expect(screenName(ann)).toHaveText("Learn");
  await expect(screenName(ann)).toBeFocused();
  await expect.poll(scrolled).toBe(place);
});

test("the second half of a double tap presses nothing on the screen that the first half opened", async ({ visitor: ann }) => {
  await ann.draw(0);
  await ann.canMove();
  const spot = await ann.centre(ann.button("Take back"));
  await ann.host();
  await ann.page.clock.install();
  await ann.pauseTime();
  await ann.hitAt(spot);
  await expect(ann.button("Take back")).toBeEnabled();
  await ann.hitAt(spot);
  await ann.page.clock.runFor(500);
  await expect(ann.drawn).toHaveCount(2);
  await ann.hitAt(spot);
  await expect(ann.drawn).toHaveCount(0);
});

test("the server serves every screen that the header links to", async ({ visitor }) => {
  const statuses = await visitor.page.locator("header nav a").evaluateAll((links) => Promise.all(links.map(async ({ href }) => (await fetch(href)).status)));
  expect(new Set(statuses)).toEqual(new Set([200]));
});

test("a click with Control opens a new tab, and leaves this one as it is", async ({ person }) => {
  const ann = await (await person(DESKTOP)).open();
  const opened = ann.page.context().waitForEvent("page");
  await ann.page.getByRole("link", { name: "Leaderboard" }).click({ modifiers: ["Control"] });
  await expect(await opened).toHaveURL(/leaderboard$/);
  await expect(ann.page).toHaveURL(`${ann.origin}/`);
});

test("the rule is shown to those who are playing, and to nobody else", async ({ friends, person }) => {
  const rule = ({ page }) => page.getByText("Close a box to score and go again.");
  const watcher = await (await person()).open(friends.path);
  await expect(watcher.connection).toHaveText("Connected");
  await expect(rule(watcher)).toBeHidden();
  await expect(rule(friends.ann)).toBeVisible();
  await finish(friends);
  await expect(rule(friends.ann)).toBeHidden();
});
