import { DESKTOP, expect, pair, playTogether, test } from "./support/fixtures.js";
import { setHidden } from "./support/visibility.js";

test("a match is aborted with one tap until both have drawn a line, and resigned only after that", async ({ person }) => {
  const [ann, bob] = await pair(await person(), await person());
  await playTogether([ann, bob], [0]);
  await expect(ann.button("Resign")).toHaveCount(0);
  await ann.press("Abort");
  await expect(ann.remark).toHaveText("You aborted it, so it does not count");
  await expect(bob.status).toHaveText("Game aborted");
  await expect(ann.card(0).locator(".tag")).toHaveText("you · 1500?");

  const [first, second] = await pair(ann, bob);
  await playTogether([first, second], [0, 1]);
  await expect(first.button("Resign")).toBeVisible();
  await expect(first.button("Abort")).toHaveCount(0);
});

test.describe("with a wait for the absent that outlasts a look at the clock", () => {
  test.use({ settings: { ABSENCE_WAIT: "5s" } });

  test("the clock of the player who stays stands still, and the turn stays plain", async ({ person }) => {
    const [ann, bob] = await pair(await person(), await person());
    await playTogether([ann, bob], [0, 1]);
    await bob.page.close();
    await expect(ann.remark).toHaveText(/to come back/);
    const left = await ann.clock(0);
    await ann.press("Keep waiting");
    await expect(ann.status).toHaveText("Your turn");
    expect(await ann.clock(0)).toBe(left);
  });
});

test("looking for a second game during a rated one leads back to the first", async ({ person }) => {
  const [ann, bob] = await pair(await person(), await person());
  await playTogether([ann, bob], [0, 1]);
  const room = ann.page.url();
  await ann.press("Leave");
  await ann.press("Leave anyway");
  await ann.seek();
  await expect(ann.toast).toHaveText("Finish this game before you start another.");
  await expect(ann.page).toHaveURL(room);
  await playTogether([ann, bob], [2]);
});

test("a host who is off sending the link loses no time until they are back", async ({ person }) => {
  const [ann, bob] = [await (await person()).open(), await person()];
  const path = await ann.host();
  await ann.press("Options");
  await ann.pick("Fast");
  await ann.press("Apply");
  await expect(ann.page.getByText("1 min + 1 s")).toBeVisible();
  await setHidden(ann.page, true);
  await bob.join(path);
  await expect(bob.remark).toHaveText(/has not seen the game yet/);

  // A new socket must say again that its page is hidden.
  const sockets = ann.network.upgrades;
  ann.network.cut();
  await expect.poll(() => ann.network.upgrades).toBeGreaterThan(sockets);
  await expect(ann.connection).toHaveText("Connected");
  await bob.reload();
  await expect(bob.remark).toHaveText(/has not seen the game yet/);
  expect(await bob.clock(0)).toBe(60);

  await setHidden(ann.page, false);
  await expect.poll(() => bob.clock(0)).toBeLessThan(60);
});

for (const [kind, start, button, address] of [
  ["room", "/", "Play a friend", /\/r\/\w{6}$/],
  ["event", "/events", "Create event", /\/e\/\w{7}$/],
]) {
  test(`when the answer is lost, asking again makes no second ${kind}`, async ({ person }) => {
    const ann = await person();
    let isLost = false;
    await ann.page.routeWebSocket(/\/ws$/, (page) => {
      const server = page.connectToServer();
      server.onMessage((message) => {
        if (isLost || !message.startsWith(`{"${kind}"`)) return page.send(message);
        isLost = true;
        server.onMessage(() => {});
        page.close();
      });
    });
    await (await ann.open(start)).press(button);
    await ann.page.waitForURL(address);
    expect(isLost).toBe(true);
    await ann.open("/me");
    await expect(ann.page.locator(`main a[href*="${kind[0]}/"]`)).toHaveCount(1);
  });
}

test("an organiser voids a result, and the standings forget it", async ({ person }) => {
  const [teacher, ann, bob] = [await person(DESKTOP), await person(), await person()];
  await (await teacher.open("/events")).press("Create event");
  await teacher.page.waitForURL(/\/e\/\w+$/);
  for (const [pupil, name] of [[ann, "Ann"], [bob, "Bob"]]) {
    await (await pupil.open(new URL(teacher.page.url()).pathname)).page.getByLabel("Your name").fill(name);
    await pupil.press("Join");
  }
  const row = teacher.page.locator("main .entrant").filter({ hasText: "Ann" });
  await expect(teacher.page.locator(".whereabouts")).toHaveText(["ready", "ready"]);
  await teacher.press("Start");
  await playTogether([ann, bob], [0, 1]);
  await teacher.press("Pause");
  await bob.press("Resign");
  await bob.press("Yes, resign");
  await expect(row).toContainText("1 won · 0 lost · 9 boxes");

  await teacher.hit(row);
  await expect(teacher.sheet.locator(".counted")).toContainText("Beat Bob by resignation");
  await teacher.press("Void");
  await teacher.press("Yes, void it");
  await expect(row).toContainText("0 won · 0 lost · 0 boxes");
  await teacher.hit(row);
  await expect(teacher.sheet.locator(".counted")).toContainText("Voided");
});
