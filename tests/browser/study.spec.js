import { readFileSync } from "node:fs";
import { audit, auditSheet } from "./support/audit.js";
import { DESKTOP, expect, playTogether, test } from "./support/fixtures.js";

const EXPORT = readFileSync("tests/data/greedy.txt", "utf8");
/** A chain of four is on offer, with a chain of five to come. */
const DOUBLE_CROSS = [0, 1, 2, 5, 7, 8, 9, 10, 11, 13, 15, 16, 17, 20];
const GREEDY = [...DOUBLE_CROSS, 14, 4, 18, 19, 12, 3, 6, 21, 22, 23];

const query = (board, lines) => `board=${board}&lines=${Buffer.from(lines).toString("hex")}`;
const part = ({ page }, selector) => page.locator(selector);
const noted = (person, kind) => part(person, `[data-line]:has(.note.${kind})`);

async function followHint(person) {
  await person.press("Hint");
  await person.draw(await noted(person, "better").getAttribute("data-line"));
}

async function paste(person, record, button = "Analyse") {
  await person.sheet.getByRole("textbox").fill(record);
  await person.hit(person.sheet.getByRole("button", { name: button }));
}

test("offline, a newcomer loses to Sharp, sees why, tries again from the mistake and wins", async ({ person }) => {
  const player = await (await person({ host: "localhost" })).open();
  await player.restore({ mode: { computer: "sharp" }, moves: DOUBLE_CROSS });
  await player.page.waitForFunction(() => navigator.serviceWorker.controller);
  await (await player.page.context().newCDPSession(player.page)).send("Network.clearBrowserCache");
  player.network.goDown();
  await player.page.context().setOffline(true);

  await player.drawAll([14, 4, 18, 19, 12]);
  await expect(player.status).toHaveText("Sharp wins");
  await player.press("Review");
  await expect(player.status).toHaveText("Line 17 decided the game");
  await expect(part(player, ".story")).toContainText("Taking all four made you open the chain of five. Leave the last two and you win 7–2.");
  await expect(noted(player, "mistake")).toHaveAttribute("data-line", "18");
  await expect(noted(player, "better")).toHaveAttribute("data-line", "19");

  await player.press("Try again from here");
  await player.draw(18);
  await expect(part(player, ".coach")).toContainText("Proven: Sharp wins 5–4.");
  await player.press("Take back");
  await player.draw(19);
  while (await player.canMove()) await followHint(player);
  await expect(player.status).toHaveText("You win");
  await expect(player.remark).toHaveText("Score 7–2");
  await player.press("Back to the board");
  await expect(player.remark).toContainText("0 wins · 1 loss");
  await player.press("Learn");
  await expect(part(player, ".topic")).toHaveCount(14);
});

test("a review is stepped through by keyboard, graph and list, and keeps its place", async ({ person }) => {
  const reader = await (await person(DESKTOP)).open(`/review?${query("3x3", GREEDY)}`);
  await expect(reader.status).toHaveText("Line 17 decided the game");
  await reader.page.keyboard.press("ArrowRight");
  await expect(part(reader, ".story")).toContainText("Blue drew the dashed line. No line was better.");
  await expect(reader.page.getByRole("slider")).toHaveAttribute("aria-valuetext", /Proven: Red wins 5–4/);
  await part(reader, ".plot").click({ position: { x: 2, y: 10 } });
  await expect(part(reader, ".verdict")).toHaveText("Proven: Red wins 6–3");
  await reader.page.waitForURL(/at=0$/);
  await reader.reload();
  await expect(reader.status).toHaveText("Line 1 of 24");
  await reader.page.keyboard.press("End");
  await reader.press("Show the key mistake");
  await expect(reader.status).toHaveText("Line 17 decided the game");
  await reader.page.keyboard.press("Home");
  await reader.page.getByRole("button", { name: "Line 17 decided" }).click();
  await reader.press("Lesson");
  await expect(part(reader, ".coach h2")).toHaveText("The double-cross · 1/2");
});

test("after a resignation, the bar and the review say only what best play would give", async ({ friends: { ann, bob, path }, person }) => {
  await bob.rename("Bob");
  await bob.open(path);
  await playTogether([ann, bob], [0, 1]);
  const watcher = await (await person()).open(path);
  await watcher.press("Who's winning");
  await expect(part(watcher, ".outlook")).toHaveText("Proven: Bob wins 6–3");
  await bob.press("Resign");
  await bob.press("Yes, resign");
  await expect(part(watcher, ".outlook")).toHaveText("Not played out. Best play: 6–3 to Bob");

  await ann.press("Review");
  await expect(ann.status).toHaveText("You won by resignation");
  await watcher.page.goto(ann.page.url().replace(ann.origin, watcher.origin));
  await expect(part(watcher, ".verdict")).toHaveText("Best play: 6–3 to Bob");
  await expect(part(watcher, ".story")).toHaveText("Best play would have favoured Bob at every line.");
  await watcher.press("Analyse");
  await expect(part(watcher, ".analysis .verdict")).toHaveText("Best play: 6–3 to Bob");

  await bob.open("/me");
  await bob.hit(part(bob, ".game"));
  await bob.press("Review");
  await expect(bob.status).toHaveText(/ won by resignation$/);
  await bob.open(`/review?${query("3x3", GREEDY.slice(0, 18))}`);
  await expect(bob.status).toHaveText("Line 17 threw away a win");
  await expect(part(bob, ".story")).toContainText("Leave the last two and best play would give Blue 7–2.");
});

test("what is not proven is called an estimate, or nothing at all", async ({ person }) => {
  const { moves } = JSON.parse(readFileSync("tests/data/hard.jsonl", "utf8").trim().split("\n").at(-1));
  const reader = await (await person()).open(`/analysis?${query("5x5", moves.slice(0, 14))}`);
  await expect(part(reader, ".verdict")).toHaveText(/^Estimate: /);
  await expect(part(reader, ".note.estimate").first()).toHaveText(/^~/);
  await expect(part(reader, ".note:not(.estimate)")).toHaveCount(0);
  await reader.open(`/review?${query("9x9", [0, 1, 2])}`);
  await expect(part(reader, ".story")).toHaveText("Too many lines were still open to prove anything.");
  await expect(part(reader, ".verdict")).toHaveText("Too early to tell");
});

test("the analysis board values every line, keeps variations, and its link carries them", async ({ person }) => {
  const analyst = await (await person()).open(`/analysis?${query("3x3", GREEDY)}&at=16`);
  await expect(part(analyst, ".note.value")).toHaveCount(8);
  await expect(analyst.line(19)).toHaveAccessibleName("right of row 2, column 3: third side, +5 proven");
  await expect(analyst.line(18).locator(".note")).toHaveText("−1");
  await expect(part(analyst, ".guide")).toContainText("With best play Blue has control");
  await expect(part(analyst, ".tint.long")).toHaveText(Array(5).fill("5"));

  await analyst.drawAll([19, 18]);
  await analyst.press("Share");
  const link = new URL(await analyst.sheet.getByRole("textbox").inputValue());
  const friend = await (await person()).open(link.pathname + link.search);
  await expect(friend.button("17. g4")).toHaveAttribute("aria-current", "true");
  await expect(friend.drawn).toHaveCount(18);
  await friend.press("Delete this variation");
  await friend.press("To the end");
  await expect(part(friend, ".verdict")).toHaveText("Proven: Red wins 5–4");

  await friend.open("/analysis?board=3x3&lines=0000");
  await expect(part(friend, ".empty")).toContainText("This link is damaged");
});

test("a pasted game is imported however it is written, and a bad one names its move", async ({ person }) => {
  const reader = await (await person()).open("/analysis");
  await reader.press("Import");
  await paste(reader, "3x3\n1. b1\n2. B1");
  await expect(reader.sheet.getByRole("alert")).toContainText('move 2 ("b1", in turn 2): that line is already drawn');
  await paste(reader, '[Size "5"] ;b[hdb];R[VCE]');
  await expect.poll(() => reader.drawnLines()).toEqual([16, 46]);
  await reader.press("Import");
  await paste(reader, EXPORT.replace("Ann", "<b>Ann</b>").replaceAll("\n", "\r\n"), "Review");
  await expect(part(reader, ".story")).toContainText("Taking all four made <b>Ann</b> open the chain of five.");
});

test("a watcher may see who is winning, and nobody seated gets any help until the round ends", async ({ friends: { ann, bob, path }, person }) => {
  const watcher = await (await person()).open(path);
  await watcher.press("Who's winning");
  await expect(part(watcher, ".outlook")).toHaveText(/^Proven: .* wins 6–3$/);
  await playTogether([ann, bob], DOUBLE_CROSS);
  await expect(part(watcher, ".outlook")).toHaveText(/^Proven: .* wins 7–2$/);

  await ann.page.evaluate(() => localStorage.setItem("dots:/prefs", '{"version":1,"data":{"outlook":true}}'));
  await ann.reload();
  await expect(ann.drawn).toHaveCount(14);
  await expect(part(ann, ".outlook").or(ann.button("Who's winning")).or(ann.button("Review"))).toHaveCount(0);
  const otherTab = await ann.newTab("/analysis");
  await expect(otherTab.page.getByRole("heading", { name: "Finish your game first" })).toBeVisible();

  await bob.press("Resign");
  await bob.press("Yes, resign");
  await expect(part(otherTab, ".note.value")).toHaveCount(24);
  await ann.press("Review");
  await expect(part(ann, ".verdict")).toHaveText(/^Best play: /);
  await bob.follow("Replay");
  await bob.press("Review");
  await expect(part(bob, ".mistakes .row").first()).toBeAttached();
});

test("a lesson refutes a wrong line on the board, and is remembered once done", async ({ visitor }) => {
  await visitor.press("Learn");
  await visitor.hit(visitor.page.getByRole("link", { name: /^Safe lines/ }));
  await visitor.draw(3);
  await expect(part(visitor, ".coach")).toContainText("while there were still safe lines. Proven: Solver wins 8–1.");
  await expect(visitor.status).toHaveText("Solver wins");
  await expect(visitor.drawn).toHaveCount(24);
  await visitor.press("Try again");
  await visitor.draw(20);
  await visitor.press("Next");
  await visitor.draw(17);
  await expect(visitor.status).toHaveText("Solved");
  await visitor.open("/learn");
  await expect(part(visitor, ".topic").filter({ hasText: "Done" })).toHaveText([/^Safe lines/]);
  expect(await visitor.page.evaluate(() => JSON.parse(localStorage["dots:/learning"]))).toMatchObject({ version: 1 });
});

test("puzzles are the same as natively, follow one another, and change with the day", async ({ person }) => {
  const solver = await (await person(DESKTOP)).open("/learn/easy");
  await expect.poll(() => solver.drawnLines()).toEqual([0, 1, 2, 3, 7, 9, 10, 12, 15, 16, 18, 19, 20, 22, 25, 26, 28, 30, 32, 34, 35, 36, 37, 38, 39]);
  while (await solver.canMove()) await followHint(solver);
  await solver.press("Next puzzle");
  await expect(part(solver, ".coach h2")).toHaveText("Easy puzzle 2");
  await solver.press("Learn");
  await expect(solver.page.getByRole("link", { name: "1 solved" })).toHaveAttribute("href", "learn/easy-2");

  const boards = [];
  for (const time of ["2030-05-01T08:00", "2030-05-01T23:00", "2030-05-02T01:00"]) {
    await solver.page.clock.setFixedTime(time);
    await (await solver.open("/learn/daily")).canMove();
    boards.push(String(await solver.drawnLines()));
  }
  expect(boards.map((board) => board === boards[0])).toEqual([true, true, false]);
});

for (const [colorScheme, device] of [["light", { viewport: { width: 320, height: 568 } }], ["dark", DESKTOP]]) {
  test(`axe finds no violation on the screens for studying, in the ${colorScheme} theme`, async ({ person }) => {
    const reader = await person({ colorScheme, ...device });
    for (const [path, shown] of [
      ["/learn", ".topic"],
      ["/learn/loops", ".coach"],
      [`/review?${query("3x3", GREEDY)}`, ".note"],
      [`/analysis?${query("3x3", GREEDY)}&lines=0007&in=1`, ".note"],
    ]) {
      await part(await reader.open(path), shown).first().waitFor();
      await audit(reader, path);
      expect(await reader.page.evaluate(() => document.documentElement.scrollWidth)).toBe(device.viewport.width);
    }
    await auditSheet(reader, reader.button("Import"));
  });
}
