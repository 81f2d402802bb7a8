import { DESKTOP, expect, range, test } from "./support/fixtures.js";

const STEADY = { computer: "steady" };
/** A four-box chain is open, and a five-box chain is untouched. The opener is to move. */
const DOUBLE_CROSS = [0, 1, 2, 5, 7, 8, 9, 10, 11, 13, 15, 16, 17, 20];
/** One line short of a full 3x3 board. */
const ALL_BUT_ONE = range(0, 23);

const tally = (person) => person.page.locator(".aside .tally");

test("the address opens on a playable 3x3 against Rookie", async ({ visitor }) => {
  await expect(visitor.page.locator("[data-line]")).toHaveCount(24);
  await expect(visitor.page.locator("[data-box]")).toHaveCount(9);
  await expect(visitor.page.locator(".card .name")).toHaveText(["You", "Rookie"]);
  await expect(visitor.status).toHaveText("Your turn");
  await visitor.draw(0);
  await expect(visitor.drawn).toHaveCount(2);
  expect(await visitor.page.evaluate(() => localStorage.getItem("dots:/identity")), "no player is made").toBeNull();
});

test("the last side takes the box and moves again, two boxes earn one move, and a box may be left", async ({ visitor }) => {
  await visitor.restore({ moves: [0, 1, 3, 4, 12] });
  await visitor.draw(23);
  await expect(visitor.status).toHaveText("Blue's turn");
  await visitor.draw(14);
  await visitor.draw(13);
  await expect(visitor.page.locator('[data-owner="1"]')).toHaveCount(2);
  await expect(visitor.status).toHaveText("Red's turn");
  await expect(visitor.remark).toHaveText("Two boxes, one extra move");
  await expect(visitor.page.locator(".rule")).toHaveText("Close a box to score and go again.");
  await visitor.draw(9);
  await expect(visitor.status).toHaveText("Blue's turn");
});

test("a round ends with its last line, and equal counts are a tie", async ({ visitor }) => {
  await visitor.restore({ side: 2, moves: [0, 1, 2, 3, 4, 5, 6, 8, 7, 9, 11] });
  await expect(visitor.button("Rematch")).toBeHidden();
  await visitor.draw(10);
  await expect(visitor.page.locator(".score")).toHaveText(["4", "0"]);
  await visitor.restore({ side: 2, moves: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], seed: 2 });
  await visitor.drawAll([10, 11]);
  await expect(visitor.page.locator(".score")).toHaveText(["2", "2"]);
  await expect(visitor.status).toHaveText("It's a tie");
});

test("the opener alternates, and only a finished round advances the count", async ({ visitor }) => {
  await visitor.draw(0);
  await visitor.press("New game");
  await expect(visitor.remark).toHaveText("Round 1 · You open");
  await visitor.playOut();
  await visitor.press("Rematch");
  await expect(visitor.remark).toHaveText("Round 2 · Rookie opens");
  await expect(visitor.drawn).toHaveCount(1);
  await visitor.playOut();
  await visitor.press("New game");
  await expect(visitor.remark).toHaveText("Round 3 · You open");
});

test("a round that New game clears can be had back, even after a second tap or a reload", async ({ visitor }) => {
  await visitor.restore({ mode: STEADY, moves: [0, 3], take_backs: 2 });
  await visitor.press("New game");
  await visitor.press("New game");
  await expect(visitor.drawn).toHaveCount(0);
  await visitor.press("Undo");
  expect(await visitor.drawnLines()).toEqual([0, 3]);
  await expect(visitor.button("Take back")).toHaveAccessibleDescription("2 left");

  await visitor.choose("Two players", "5×5");
  await expect(visitor.button("Undo")).toBeVisible();
  await visitor.draw(7);
  await expect(visitor.button("Undo")).toBeHidden();
  await visitor.reload();
  for (const lines of [[0, 3], [7]]) {
    await visitor.hit(visitor.page.locator("button.chip"));
    await visitor.press("Go back to the cleared round");
    await expect.poll(() => visitor.drawnLines()).toEqual(lines);
  }
});

test("Start with nothing changed keeps the round under way", async ({ visitor }) => {
  await visitor.restore({ mode: STEADY, moves: [0, 3] });
  await visitor.hit(visitor.page.locator("button.chip"));
  await visitor.press("Start");
  await expect(visitor.sheet).toBeHidden();
  expect(await visitor.drawnLines()).toEqual([0, 3]);
});

test("the presets are in the sheet, and any other board is one step further", async ({ visitor }) => {
  for (const [board, lines] of [["5×5", 60], ["7×7", 112], ["3×3", 24]]) {
    await visitor.choose("Two players", board);
    await expect(visitor.page.locator("[data-line]")).toHaveCount(lines);
  }
  await visitor.hit(visitor.page.locator("button.chip"));
  await visitor.pick("Other");
  await visitor.sheet.getByLabel("Columns").selectOption("9");
  await visitor.sheet.getByLabel("Rows").selectOption("2");
  await visitor.press("Start");
  await expect(visitor.page.locator("[data-line]")).toHaveCount(47);
  await visitor.draw(46);
});

test("the computer and two players need no network once the page has loaded", async ({ visitor }) => {
  await visitor.draw(0);
  await expect(visitor.drawn).toHaveCount(2);
  visitor.network.goDown();
  await visitor.choose("Sharp");
  await visitor.playOut();
  await expect(visitor.status).toHaveText("Sharp wins");
  await visitor.choose("Two players");
  await visitor.drawAll([0, 1]);
  await expect(visitor.button("Take back")).toHaveCount(0);
  await expect(visitor.sheet).toBeHidden();
});

test("a reload restores the round, its take-backs and the settings, and brings the same reply", async ({ visitor }) => {
  await visitor.choose("Steady", "5×5");
  await visitor.press("Settings");
  await visitor.pick("Dark");
  await visitor.hit(visitor.sheet.getByRole("switch", { name: "Confirm each line" }));
  await visitor.press("Close");
  await visitor.draw(7);
  await expect(visitor.drawn).toHaveCount(2);
  const withReply = await visitor.drawnLines();
  await visitor.press("Take back");
  await visitor.draw(7);

  await visitor.reload();
  await expect(visitor.drawn).toHaveCount(2);
  expect(await visitor.drawnLines()).toEqual(withReply);
  await expect(visitor.button("Take back")).toHaveAccessibleDescription("2 left");
  await expect(visitor.page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(visitor.button("Confirm")).toHaveCount(0);
});

test("the result card offers another round, and the next size up", async ({ visitor }) => {
  await visitor.restore({ moves: range(0, 24) });
  await expect(visitor.button("Rematch")).toBeVisible();
  await visitor.press("Try 5×5");
  await expect(visitor.page.locator('[data-state="open"]')).toHaveCount(60);
  await visitor.restore({ side: 5, moves: range(0, 60) });
  await visitor.press("Try 7×7");
  await expect(visitor.page.locator('[data-state="open"]')).toHaveCount(112);
});

test("three take-backs each undo a line and the whole reply, even while the computer thinks", async ({ visitor }) => {
  await visitor.page.clock.install();
  await visitor.restore({ mode: STEADY, moves: [0, 3] });
  await visitor.draw(12);
  await expect(visitor.drawn).toHaveCount(5);
  await visitor.press("Take back");
  expect(await visitor.drawnLines()).toEqual([0, 3]);
  await expect(visitor.page.locator("[data-owner]")).toHaveCount(0);

  await visitor.pauseTime();
  await visitor.draw(23);
  await expect(visitor.status).toHaveText("Steady is thinking…");
  await visitor.press("Take back");
  await visitor.page.clock.runFor(5000);
  await visitor.page.clock.resume();
  expect(await visitor.drawnLines()).toEqual([0, 3]);
  await expect(visitor.status).toHaveText("Your turn");

  await visitor.press("Take back");
  await visitor.draw(5);
  await expect(visitor.button("Take back")).toBeDisabled();
  await expect(tally(visitor)).toHaveText("0 wins · 0 losses · 0 ties");
  await visitor.restore({ mode: STEADY, moves: range(0, 24) });
  await expect(visitor.button("Take back")).toBeDisabled();
});

test("online games have no take-backs, and the same counters for both", async ({ friends: { ann, bob } }) => {
  await ann.draw(0);
  await bob.draw(3);
  for (const person of [ann, bob]) {
    await expect(person.button("Take back")).toHaveCount(0);
    await expect(person.page.locator(".counter")).toHaveText(["Safe lines left 20", "Longest chain 1"]);
  }
});

test("a result is counted once, by mode and level, whatever reloads and other tabs do", async ({ person }) => {
  const first = await (await person(DESKTOP)).open();
  await first.restore({ mode: STEADY, moves: ALL_BUT_ONE, first: 1 });
  const second = await first.newTab("/");
  await first.draw(23);
  for (const tab of [first, second]) await expect(tally(tab)).toHaveText("1 win · 0 losses · 0 ties");

  await second.restore({ mode: STEADY, moves: ALL_BUT_ONE, first: 1 });
  await second.draw(23);
  await first.reload();
  await expect(tally(first)).toHaveText("1 win · 0 losses · 0 ties");
  await first.choose("Sharp");
  await expect(tally(first)).toHaveText("0 wins · 0 losses · 0 ties");
});

test("Steady takes all four and loses, where Sharp double-crosses and wins", async ({ visitor }) => {
  await visitor.restore({ mode: STEADY, moves: DOUBLE_CROSS, first: 1 });
  await expect(visitor.status).toHaveText("Your turn");
  await expect(visitor.page.locator(".score")).toHaveText(["0", "4"]);

  await visitor.restore({ mode: { computer: "sharp" }, moves: DOUBLE_CROSS, first: 1 });
  await expect(visitor.status).toHaveText("Your turn");
  await expect(visitor.page.locator(".score")).toHaveText(["0", "2"]);
  await visitor.drawAll([18, 12]);
  await expect(visitor.page.locator(".score")).toHaveText(["2", "7"]);
});

test("Master thinks in a worker, can be cut short, and replies alike after a reload", async ({ visitor }) => {
  await visitor.choose("Master", "5×5");
  await visitor.draw(7);
  await visitor.press("Take back");
  await visitor.draw(8);
  await expect(visitor.drawn).toHaveCount(2);
  const withReply = await visitor.drawnLines();
  await visitor.press("Take back");
  await visitor.draw(8);
  await visitor.reload();
  await expect(visitor.drawn).toHaveCount(2);
  expect(await visitor.drawnLines()).toEqual(withReply);
  expect(visitor.page.workers()).toHaveLength(1);
});

test("the Classic preset is the plain pen-and-paper game", async ({ person }) => {
  const player = await person();
  await player.page.clock.install();
  await (await player.open()).choose("Classic preset");
  await expect(player.page.locator("[data-box]")).toHaveCount(16);
  await expect(player.page.locator(".card .name")).toHaveText(["You", "AI"]);
  await expect(player.page.locator(".card .badge")).toHaveText(["Y", "A"]);
  await expect(player.button("Take back").or(player.button("Confirm"))).toHaveCount(0);

  await player.pauseTime();
  await player.hit(player.line(0));
  await player.page.clock.runFor(400);
  await expect(player.status).toHaveText("AI thinking");
  await expect(player.line(0).locator("path")).toHaveCSS("stroke", "rgb(0, 163, 189)");
  await player.press("New game");
  await player.page.clock.runFor(5000);
  await expect(player.drawn).toHaveCount(0);
  await expect(player.status).toHaveText("Your turn");

  await player.page.clock.resume();
  await player.playOut();
  await expect(player.status).toHaveText(/^(You win|AI wins|It's a tie)$/);
  await player.press("Rematch");
  await expect(player.remark).toHaveText("Round 2 · You open");
});

test("the help explains the game truly, with diagrams drawn by the board", async ({ visitor }) => {
  await visitor.press("How to play");
  await expect(visitor.sheet.getByRole("heading", { level: 3 })).toHaveText(["In a minute", "Rules", "Tactics", "Questions", "History"]);
  await expect(visitor.sheet.locator("figure svg.board")).toHaveCount(4);
  await expect(visitor.sheet.getByText(/two boxes, one extra move/i)).toHaveCount(2);
  for (const claim of ["second player wins 6–3", "does not lose by itself", "only winning move", "la pipopipette", "Berlekamp", "4–6 on 5×5"]) {
    await expect(visitor.sheet).toContainText(claim);
  }
  await expect(visitor.page.locator("[data-line]")).toHaveCount(24);
});

test("sound is off until it is switched on", async ({ person }) => {
  const player = await person();
  await player.page.addInitScript(() => {
    window.notes = 0;
    OscillatorNode.prototype.start = new Proxy(OscillatorNode.prototype.start, {
      apply: (...call) => ((window.notes += 1), Reflect.apply(...call)),
    });
  });
  const notes = () => player.page.evaluate(() => window.notes);
  await (await player.open()).choose("Two players");
  await player.draw(0);
  expect(await notes()).toBe(0);
  await player.press("Settings");
  await player.hit(player.sheet.getByRole("switch", { name: "Sound" }));
  await player.press("Close");
  const sample = await notes();
  await player.draw(1);
  expect(await notes()).toBe(sample + 1);
});
