import { DESKTOP, expect, range, test } from "./support/fixtures.js";

const AMBER = "rgb(224, 138, 0)";
const stroke = (line) => line.locator("path").evaluate((path) => getComputedStyle(path).stroke);

/** Raw touches, for gestures that are more than a tap. */
async function fingers({ page }) {
  const session = await page.context().newCDPSession(page);
  const send = (type) => (...points) => session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((point, id) => ({ ...point, id })) });
  return { down: send("touchStart"), move: send("touchMove"), up: send("touchEnd") };
}

async function confirmSwitch(person) {
  await person.press("Settings");
  return person.sheet.getByRole("switch", { name: "Confirm each line" });
}

test("a tap previews a dashed line, and only Confirm draws it", async ({ visitor }) => {
  await visitor.choose("Two players");
  await visitor.hit(visitor.line(4));
  await visitor.hit(visitor.line(4));
  await expect(visitor.line(4)).toHaveAttribute("data-state", "preview");
  await expect(visitor.line(4).locator("path")).toHaveCSS("stroke-dasharray", /\d/);
  const board = await visitor.page.locator(".surface").boundingBox();
  expect((await visitor.button("Confirm").boundingBox()).y).toBeGreaterThan(board.y + board.height);

  await visitor.press("Cancel");
  await expect(visitor.line(4)).toHaveAttribute("data-state", "open");
  await expect(visitor.button("Confirm")).toBeDisabled();
  await visitor.hit(visitor.line(5));
  await visitor.press("Confirm");
  expect(await visitor.drawnLines()).toEqual([5]);
});

test("a tap on a drawn line does nothing, and one on a box, a dot or off the board drops the preview", async ({ visitor }) => {
  await visitor.restore({ moves: [0, 1] });
  await visitor.hit(visitor.line(7));
  const markup = () => visitor.page.locator("main").innerHTML();
  const before = await markup();
  await visitor.hit(visitor.line(0));
  expect(await markup()).toBe(before);

  const [middle, top, left] = await Promise.all([visitor.box(4), visitor.line(4), visitor.line(17)].map(visitor.centre));
  for (const nowhere of [middle, { x: left.x, y: top.y }, await visitor.centre(visitor.page.locator(".rule"))]) {
    await visitor.hit(visitor.line(7));
    await expect(visitor.preview).toHaveCount(1);
    await visitor.hitAt(nowhere);
    await expect(visitor.preview).toHaveCount(0);
  }
  await expect(visitor.status).toHaveText("Blue's turn");
});

test("confirmation starts on for touch and for two players, and is forced from 7 boxes a side", async ({ person, visitor }) => {
  await expect(await confirmSwitch(visitor)).toBeChecked();

  const desktop = await (await person(DESKTOP)).open();
  await desktop.hit(desktop.line(0));
  await expect(desktop.line(0)).toHaveAttribute("data-state", "drawn");
  await desktop.choose("Two players");
  await (await confirmSwitch(desktop)).uncheck();
  await desktop.press("Close");

  await desktop.choose("Two players", "7×7");
  const locked = await confirmSwitch(desktop);
  await expect(locked).toBeChecked();
  await expect(locked).toBeDisabled();
  await desktop.page.keyboard.press("Escape");
  await desktop.choose("Two players", "5×5");
  await expect(await confirmSwitch(desktop)).not.toBeChecked();
});

test("a preview left standing survives new rounds on larger and smaller boards", async ({ person }) => {
  const player = await (await person(DESKTOP)).open();
  await player.choose("Two players");
  for (const [board, newGames] of [["7×7", 1], ["3×3", 2], ["5×5", 0]]) {
    await player.line(20).dispatchEvent("click");
    for (let count = 0; count < newGames; count += 1) await player.button("New game").dispatchEvent("click");
    await player.page.locator("button.chip").dispatchEvent("click");
    await player.sheet.getByRole("radio", { name: board }).dispatchEvent("click");
    await player.button("Start").dispatchEvent("click");
  }
  await expect(player.page.locator('[data-state="open"]')).toHaveCount(60);
});

test("a preview that gives boxes away is amber and says how many", async ({ visitor }) => {
  await visitor.restore({ moves: [0, 1, 2, 3, 4, 5] });
  await visitor.hit(visitor.line(23));
  expect(await stroke(visitor.line(23))).not.toBe(AMBER);
  await expect(visitor.page.locator(".warning")).toHaveCount(0);
  await visitor.hit(visitor.line(12));
  expect(await stroke(visitor.line(12))).toBe(AMBER);
  await expect(visitor.remark).toHaveText("Gives away 3 boxes");
  await expect(visitor.page.locator(".warning")).toHaveText("3");
});

test("lines belong to nobody, boxes carry colour and stamp, and the mover's card is lit", async ({ visitor }) => {
  await visitor.restore({ moves: [0, 3, 12, 13, 2, 5, 15, 14] });
  expect(await stroke(visitor.line(0))).toBe(await stroke(visitor.line(3)));
  expect(await stroke(visitor.line(0))).not.toBe(await stroke(visitor.line(9)));
  const look = (box) => box.locator(".claimed").evaluate((claim) => [getComputedStyle(claim.firstChild).fill, claim.lastChild.getAttribute("d").split("m")[1]]);
  const [[red, diamond], [blue, ring]] = [await look(visitor.box(0)), await look(visitor.box(2))];
  expect([red === blue, diamond === ring]).toEqual([false, false]);

  await expect(visitor.card(0)).toHaveCSS("background-color", blue);
  await expect(visitor.card(1)).not.toHaveCSS("background-color", red);
  await visitor.draw(23);
  await expect(visitor.card(1)).toHaveCSS("background-color", red);
  await expect(visitor.status).toHaveText("Red's turn");
});

test("the opponent's whole turn keeps a highlight, in shape as well as colour, until your next line", async ({ visitor }) => {
  await visitor.page.clock.install();
  await visitor.restore({ mode: { computer: "steady" }, moves: [0, 1, 3, 4, 12] });
  const marked = () => visitor.page.locator(".core").evaluate((path) => path.getAttribute("d").split("M").length - 1);
  await expect(visitor.drawn).toHaveCount(8);
  await visitor.hit(visitor.page.locator('[data-state="open"]').first());
  expect(await marked()).toBe(3);
  await visitor.pauseTime();
  await visitor.press("Confirm");
  expect(await marked()).toBe(0);
});

for (const [reducedMotion, atFirst] of [["no-preference", 1], ["reduce", 3]]) {
  test(`captures show ${atFirst} at first with motion set to ${reducedMotion}, and the game never waits`, async ({ person }) => {
    const [ann, bob] = [await (await person({ reducedMotion })).open(), await person()];
    await ann.page.clock.install();
    await bob.join(await ann.host());
    for (const [index, line] of [0, 1, 2, 3, 4, 5, 12].entries()) await [ann, bob][index % 2].draw(line);
    await ann.pauseTime();
    await bob.drawAll([13, 14, 15, 23]);

    await expect(ann.status).toHaveText("Your turn");
    await expect(ann.page.locator("[data-owner]")).toHaveCount(3);
    await expect(ann.page.locator(".claimed")).toHaveCount(atFirst);
    await ann.page.clock.runFor(250);
    await expect(ann.page.locator(".claimed")).toHaveCount(Math.min(atFirst + 1, 3));
  });
}

test("the counters show safe lines and the longest chain", async ({ visitor }) => {
  const [safe, chain] = [visitor.page.locator(".counter.safe"), visitor.page.locator(".counter.chain")];
  await expect(safe).toHaveText("Safe lines left 24");
  await expect(chain).toHaveText("Longest chain 0");
  await visitor.restore({ side: 2, moves: [0, 1, 4, 6, 8, 9] });
  await expect(safe).toHaveText("Safe lines left 2");
  await expect(safe).toHaveClass(/low/);
  await visitor.drawAll([5, 11]);
  await expect(chain).toHaveText("Longest chain 4");
  await visitor.restore({ moves: [0, 3, 12] });
  await expect(safe).toHaveText("Safe lines left 0box ready");
});

test("on 7x7, taps 10 px off find their line, and no slide, pinch or scroll draws one", async ({ person }) => {
  const player = await (await person({ viewport: { width: 320, height: 568 } })).open();
  await player.choose("Two players", "7×7");
  const centres = await player.page.locator("[data-line]").evaluateAll((lines) =>
    lines.map((line) => line.getBoundingClientRect()).map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 })),
  );
  for (const [line, { x, y }] of centres.entries()) {
    const off = line % 2 ? 10 : -10;
    await player.hitAt(line < 56 ? { x, y: y + off } : { x: x + off, y });
    expect(await player.preview.getAttribute("data-line")).toBe(String(line));
  }

  const finger = await fingers(player);
  await finger.down(centres[0]);
  for (const line of [8, 16, 24]) {
    await finger.move(centres[line]);
    await expect(player.line(line)).toHaveAttribute("data-state", "preview");
  }
  await finger.up();
  await expect(player.line(24)).toHaveAttribute("data-state", "preview");
  await finger.down(centres[3]);
  await finger.move(centres[52]);
  await finger.up();
  await finger.down(centres[23], centres[25]);
  await finger.move(centres[21], centres[27]);
  await finger.up();
  await expect(player.drawn).toHaveCount(0);
});

test("with confirmation off, a slide or a pinch still draws nothing", async ({ visitor }) => {
  await visitor.choose("Classic preset");
  const [finger, from, to] = [await fingers(visitor), await visitor.centre(visitor.line(1)), await visitor.centre(visitor.line(13))];
  await finger.down(from);
  await finger.move(to);
  await finger.up();
  await finger.down(from, to);
  await finger.up();
  await visitor.hit(visitor.line(39));
  await expect(visitor.status).toHaveText("Your turn");
  expect((await visitor.drawnLines()).length).toBe(2);
  await expect(visitor.line(39)).toHaveAttribute("data-state", "drawn");
});

for (const [width, height] of [[320, 568], [568, 320], [844, 390], [768, 1024], [1024, 600]]) {
  test(`at ${width}x${height} everything fits, nothing shifts, and a double tap on Confirm is no Rematch`, async ({ person }) => {
    const player = await (await person({ viewport: { width, height } })).open();
    await player.page.clock.install();
    await player.restore({ mode: { computer: "steady" }, moves: range(0, 23), first: 1 });
    const parts = player.page.locator(".surface, .dock, .scores, .guide, .tools, header");
    const layout = () => parts.evaluateAll((parts) => parts.map((part) => part.getBoundingClientRect().toJSON()));
    const before = await layout();
    for (const part of [player.page.locator(".surface"), player.button("Confirm"), player.button("Play a friend")]) {
      await expect(part).toBeInViewport({ ratio: 0.999 });
    }
    expect(await player.page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight])).toEqual([width, height]);

    await player.hit(player.line(23));
    expect(await layout()).toEqual(before);
    await player.pauseTime();
    const [finger, confirm] = [await fingers(player), await player.centre(player.button("Confirm"))];
    await finger.down(confirm);
    await player.page.clock.runFor(1000);
    expect(await layout()).toEqual(before);
    await finger.up();
    await expect(player.status).toHaveText("You win");
    await player.page.clock.runFor(400);
    await player.hitAt(confirm);
    await player.hitAt(await player.centre(player.button("Rematch")));
    await expect(player.drawn).toHaveCount(24);
    expect(await layout()).toEqual(before);
  });
}
