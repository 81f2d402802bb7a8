import { audit, auditSheet } from "./support/audit.js";
import { DESKTOP, expect, pair, playTogether, range, test } from "./support/fixtures.js";

for (const [colorScheme, device] of [["light", {}], ["dark", {}], ["light", DESKTOP]]) {
  test(`axe finds no violation in the ${colorScheme} theme on a ${device.viewport ? "desktop" : "phone"}`, async ({ person }) => {
    const [ann, bob] = [await (await person({ colorScheme, ...device })).open(), await person({ colorScheme, ...device })];
    await audit(ann, "first visit");
    for (const name of ["How to play", "Settings", "Play online"]) await auditSheet(ann, ann.button(name));
    await auditSheet(ann, ann.page.locator("button.chip"));
    await ann.restore({ moves: [0, 1, 2, 3, 4, 5, 12, 13] });
    await ann.hit(ann.line(23));
    await audit(ann, "a preview that gives boxes away");
    await ann.restore({ mode: "classic", side: 4, moves: range(0, 40) });
    await audit(ann, "a Classic result");

    const path = await ann.host();
    await audit(ann, "the invite");
    await auditSheet(ann, ann.button("Options"));
    await (await bob.open(path)).button("Join").waitFor();
    await audit(bob, "the invitation");
    await bob.press("Join");
    await ann.draw(0);
    for (const name of ["Resign", "React", "Players", "Invite"]) await auditSheet(ann, ann.button(name));
    await bob.press("Leave");
    await audit(bob, "home, with a game to resume");
    await expect(ann.card(1)).toContainText("offline");
    await audit(ann, "an absent opponent");
    await (await bob.open("/me")).button("Erase my data").waitFor();
    await audit(bob, "my games");
    for (const name of ["Show private link", "Erase my data"]) await auditSheet(bob, bob.button(name));
    await ann.press("Resign");
    await ann.press("Yes, resign");
    await ann.follow("Replay");
    await ann.button("Next line").waitFor();
    await audit(ann, "a replay");

    await pair(ann, bob);
    await audit(ann, "a timed game");
    await (await bob.open("/watch")).page.locator(".game").waitFor();
    await audit(bob, "live games");
    await (await bob.open("/leaderboard")).page.locator(".empty").waitFor();
    await audit(bob, "the leaderboard");
    await (await bob.open()).seek();
    await audit(bob, "waiting for a match");
    await (await bob.open("/r/AAAAAA")).button("Back to the board").waitFor();
    await audit(bob, "no such room");
  });
}

/** Records all that the live regions say. */
async function listen({ page }) {
  await page.evaluate(() => {
    window.heard = "";
    const hear = (changes) => changes.forEach(({ addedNodes }) => addedNodes.forEach((node) => (window.heard += ` ${node.textContent}`)));
    new MutationObserver(hear).observe(document.querySelector("[role=log]"), { childList: true });
  });
  return () => page.evaluate(() => window.heard);
}

const focusedLine = ({ page }) => page.evaluate(() => Number(document.activeElement.dataset.line));

async function tabTo({ page }, target) {
  for (let stops = 0; !(await target.evaluate((element) => element === document.activeElement)); stops += 1) {
    expect(stops).toBeLessThan(20);
    await page.keyboard.press("Tab");
  }
}

/** Walks to a line of a 3x3 board with the arrow keys. */
async function walkTo(person, line) {
  const place = (line) => (line < 12 ? [2 * Math.floor(line / 3), line % 3] : [2 * Math.floor((line - 12) / 4) + 1, (line - 12) % 4]);
  for (let at; (at = await focusedLine(person)) !== line; ) {
    expect(at).not.toBeNaN();
    const [[row, col], [toRow, toCol]] = [place(at), place(line)];
    await person.page.keyboard.press(row === toRow ? (col < toCol ? "ArrowRight" : "ArrowLeft") : row < toRow ? "ArrowDown" : "ArrowUp");
  }
}

test("a whole online round and its rematch work by keyboard, and everything is announced", async ({ person }) => {
  const [ann, bob] = [await (await person(DESKTOP)).open(), await person()];
  await tabTo(ann, ann.button("Play a friend"));
  await ann.page.keyboard.press("Enter");
  await ann.page.waitForURL(/\/r\//);
  await bob.join(new URL(ann.page.url()).pathname);
  await expect(ann.status).toHaveText("Your turn");
  const [heard, bobsName] = [await listen(ann), await bob.card(1).locator(".name").textContent()];

  await tabTo(ann, ann.line(0));
  for (const line of range(0, 24)) {
    if ((await ann.status.textContent()) === "Your turn") {
      await walkTo(ann, line);
      await ann.page.keyboard.press("Enter");
    } else {
      await bob.draw(line);
    }
    await expect(ann.line(line)).toHaveAttribute("data-state", "drawn");
  }
  await bob.press("Rematch");
  await expect(ann.remark).toHaveText(/wants a rematch/);
  await tabTo(ann, ann.button("Rematch"));
  await ann.page.keyboard.press("Enter");
  await expect(ann.drawn).toHaveCount(0);
  await expect.poll(() => focusedLine(ann)).not.toBeNaN();

  for (const words of [
    `You drew the top of row 1, column 1. ${bobsName}'s turn.`,
    `${bobsName} drew the top of row 1, column 2. Your turn.`,
    `${bobsName} drew the left of row 1, column 2 and closed 1 box. You 0, ${bobsName} 1.`,
    `${bobsName} wins.`,
    `${bobsName} wants a rematch.`,
    `Round 2 · ${bobsName} opens.`,
  ]) {
    expect(await heard()).toContain(words);
  }
});

test("by keyboard, a preview is confirmed or cancelled, and the focus comes back to its line", async ({ person }) => {
  const player = await (await person(DESKTOP)).open();
  await player.restore({ moves: [0, 3] });
  const heard = await listen(player);
  await tabTo(player, player.line(0));
  await walkTo(player, 13);
  await expect(player.line(13)).toHaveAccessibleName("left of row 1, column 2: third side");
  await player.page.keyboard.press("Space");
  await expect(player.button("Confirm")).toBeFocused();
  expect(await heard()).toContain("Gives away 1 box.");
  await player.page.keyboard.press("Escape");
  await expect(player.line(13)).toBeFocused();

  await player.page.keyboard.press("Enter");
  await player.page.keyboard.press("Enter");
  await expect(player.line(13)).toBeFocused();
  await expect(player.line(13)).toHaveAccessibleName(/drawn$/);
});

test("a screen reader's click, which has no pointer, chooses the line too", async ({ visitor }) => {
  await visitor.line(6).dispatchEvent("click");
  await expect(visitor.line(6)).toHaveAttribute("data-state", "preview");
});

for (const type of ["achromatopsia", "deuteranopia"]) {
  test(`with ${type}, owner, last turn, warning and presence each have a shape or a word`, async ({ friends: { ann, bob } }) => {
    await (await ann.page.context().newCDPSession(ann.page)).send("Emulation.setEmulatedVisionDeficiency", { type });
    await playTogether([ann, bob], [0, 3, 12, 13, 2, 5, 15, 14, 9, 20]);
    await ann.hit(ann.line(6));
    await bob.page.close();
    await expect(ann.card(1)).toContainText("offline");
    await expect(ann.page.locator(".warning")).toHaveText(/\d/);
    await expect(ann.remark).toHaveText(/Gives away/);

    // With every seat painted alike, only shape can still tell things apart.
    await ann.page.locator(".board").evaluate((board) => board.querySelectorAll("*").forEach((part) => part.style.setProperty("--seat", "gray")));
    const inside = async (target) => {
      const { x, y } = await ann.centre(target);
      return ann.page.screenshot({ clip: { x: x - 24, y: y - 24, width: 48, height: 48 } });
    };
    const outlines = await ann.page.locator(".board .stamp").evaluateAll((stamps) => stamps.map((stamp) => stamp.getAttribute("d").split("m")[1]));
    expect(new Set(outlines).size).toBe(2);
    const marked = await inside(ann.line(20));
    await ann.page.locator(".core").evaluate((core) => core.remove());
    expect(marked.equals(await inside(ann.line(20)))).toBe(false);
  });
}
