import { expect, playTogether, test } from "./support/fixtures.js";

async function privateLink(person) {
  const { pathname, hash } = new URL(await person.sheet.getByRole("textbox", { name: "Private link" }).inputValue());
  return pathname + hash;
}

test("a guest on another device is told why they watch, and a private link moves the seat", async ({ friends: { ann, bob, path }, person }) => {
  await playTogether([ann, bob], [0, 1, 2]);
  const laptop = await (await person()).open(path);
  await expect(laptop.remark).toHaveText("Both seats are taken, so you are watching");

  await bob.press("Players");
  await bob.hit(bob.sheet.getByText("Continue on another device"));
  await laptop.open(await privateLink(bob));
  await laptop.hit(laptop.sheet.getByRole("button", { name: /^Continue as/ }));
  await expect(laptop.sheet).toBeHidden();
  expect(laptop.page.url()).toBe(laptop.origin + path);
  await playTogether([laptop, ann], [3]);
});

test("the host frees a seat that was abandoned, and the friend carries on from another browser", async ({ friends: { ann, bob, path }, person }) => {
  await playTogether([ann, bob], [0]);
  await bob.page.close();
  const again = await person();
  await again.page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new DOMException("", "SecurityError"); } }));
  await again.open(path);
  await expect(again.remark).toHaveText("Both seats are taken, so you are watching");

  await ann.press("Players");
  await ann.press("Free the seat");
  await again.press("Join");
  await playTogether([ann, again], [1]);
  await again.reload();
  await playTogether([ann, again], [2, 3]);
  await expect(again.drawn).toHaveCount(4);
});

test("an organiser makes a game for two others, and watches it", async ({ visitor: teacher, person }) => {
  const path = await teacher.host();
  await teacher.press("Options");
  await teacher.hit(teacher.sheet.getByRole("switch", { name: "I only watch" }));
  await teacher.press("Apply");
  await expect(teacher.page.locator(".card .name")).toHaveText(["Free seat", "Free seat"]);

  const pupils = [await (await person()).open(path), await person()];
  await pupils[0].press("Join");
  await pupils[1].join(path);
  await playTogether([...pupils, teacher], [0, 1, 2]);
  await expect(teacher.remark).toHaveText("You are watching");
});

test("My games shows whose turn it is, and a private link is a backup until it is revoked", async ({ friends: { ann, bob }, person }) => {
  await ann.draw(0);
  await bob.rename("Bob");
  await expect(bob.page.locator(".game .state")).toHaveText("Your turn");
  await bob.press("Show private link");
  const link = await privateLink(bob);

  const tablet = await (await person()).open("/me");
  await tablet.press("Open a private link");
  await tablet.sheet.getByRole("textbox").fill(tablet.origin + link);
  await tablet.page.keyboard.press("Enter");
  await tablet.press("Continue as Bob");
  await expect(tablet.page.getByLabel("Your name")).toHaveValue("Bob");
  await bob.press("Revoke this link");
  await expect(tablet.page.getByLabel("Your name")).not.toHaveValue("Bob");

  await ann.open(link);
  await expect(ann.sheet).toContainText("has been revoked");
  await ann.press("Close");
  await expect(ann.page.locator(".game .state")).toHaveText("Their turn");
  await bob.hit(bob.page.locator(".game"));
  await bob.draw(1);
});

test("a server started on the wrong data does not cost a browser its player", async ({ visitor, server }) => {
  await visitor.rename("Ann");
  for (const settings of [{ DATA_DIR: `${server.data}/elsewhere` }, {}]) {
    await server.kill();
    server.settings = settings;
    await server.start();
    await expect(visitor.button("Go back to the previous player")).toBeVisible();
  }
  await visitor.reload();
  await visitor.press("Go back to the previous player");
  await visitor.press("Continue as Ann");
  await expect(visitor.page.getByLabel("Your name")).toHaveValue("Ann");
});

test("a player can erase their data", async ({ friends: { ann, bob } }) => {
  await bob.rename("Bob");
  await bob.press("Erase my data");
  await bob.press("Erase for good");
  await expect(ann.status).toHaveText("You win");
  await expect(ann.card(1)).toContainText("Former player");
  await expect(bob.page.getByText("No game is waiting for you.")).toBeVisible();
  await expect(bob.page.getByLabel("Your name")).not.toHaveValue("Bob");
});

test("names of any script are shown as text, within their card", async ({ friends: { ann, bob, path } }) => {
  const frame = await ann.card(1).boundingBox();
  await bob.rename("\u200b\u200b");
  await expect(bob.toast).toHaveText(/at least one visible character/);
  for (const [typed, shown] of [
    ["<img src=x onerror=1>", "<img src=x onerror=1"],
    ["\u202eليلى 山田 👩‍👩‍👧", "ليلى 山田 👩‍👩‍👧"],
    [`x${"\u035b".repeat(60)}`, "x\u035b\u035b\u035b"],
  ]) {
    await bob.rename(typed);
    await bob.open(path);
    await expect(ann.card(1).locator(".name")).toHaveText(shown);
    expect(await ann.card(1).boundingBox()).toEqual(frame);
  }
  await expect(ann.page.locator("img")).toHaveCount(0);
});
