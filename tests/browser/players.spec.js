import { audit } from "./support/audit.js";
import { trustingLaunchOptions } from "./support/browser.js";
import { expect, playTogether, test } from "./support/fixtures.js";
import { Nginx } from "./support/proxy.js";

test.use({ launchOptions: trustingLaunchOptions });

const nameField = ({ page }) => page.getByLabel("Your name");
const storedToken = ({ page }) => page.evaluate(() => JSON.parse(localStorage["dots:/identity"]).data.token);
const cookie = async ({ page }) => (await page.context().cookies())[0];
const cookieToken = async (person) => (await cookie(person))?.value.split(".")[0];

/** Makes someone with a name, at My games. */
async function named(person, name) {
  const someone = await person();
  await someone.rename(name);
  return someone;
}

async function continueAs(person, token, name) {
  await person.page.goto(`${person.origin}/me#key=${token}`);
  await person.press(`Continue as ${name}`);
  await expect(nameField(person)).toHaveValue(name);
  await expect(person.sheet).toBeHidden();
}

/** Two taps on one spot, 120 ms apart. */
async function doubleTap(person, name) {
  await person.button(name).click({ trial: true });
  const spot = await person.centre(person.button(name));
  await person.hitAt(spot);
  await person.page.waitForTimeout(120);
  await person.hitAt(spot);
}

async function expectRevoked(person, token) {
  await person.page.goto(`${person.origin}/leaderboard#key=${token}`);
  await expect(person.sheet).toContainText("has been revoked");
}

async function expectStill(person, name) {
  await person.open("/me");
  await expect(nameField(person)).toHaveValue(name);
}

/** As Safari does after a week away. */
async function wipeStorage(person) {
  await person.open("/learn");
  await person.page.evaluate(() => localStorage.clear());
}

test.describe("revoking", () => {
  test("a double tap on a slow network keeps the player and kills the old link", async ({ person }) => {
    const ann = await named(person, "Ann");
    const old = await storedToken(ann);
    await ann.press("Show private link");
    ann.network.delayMs = 100;
    await doubleTap(ann, "Revoke this link");
    await expect(ann.toast).toHaveText("The old link no longer works.");
    await expectStill(ann, "Ann");
    await expectRevoked(ann, old);
  });

  test("two tabs at once keep the player", async ({ person }) => {
    const ann = await named(person, "Ann");
    const old = await storedToken(ann);
    const tabs = [ann, await ann.newTab("/me")];
    for (const tab of tabs) {
      await tab.press("Show private link");
      await expect(tab.button("Revoke this link")).toBeEnabled();
    }
    ann.network.delayMs = 300;
    await Promise.all(tabs.map((tab) => tab.button("Revoke this link").dispatchEvent("click")));
    for (const tab of tabs) await expect(tab.toast).toHaveText("The old link no longer works.");
    ann.network.delayMs = 0;
    for (const tab of tabs) await expectStill(tab, "Ann");
    await expectRevoked(ann, old);
  });

  test("a second tab that asks too, and closes before its answer, does not cost the player", async ({ person }) => {
    const ann = await named(person, "Ann");
    const tabs = [ann, await ann.newTab("/me")];
    for (const tab of tabs) {
      await tab.press("Show private link");
      await expect(tab.button("Revoke this link")).toBeEnabled();
    }
    ann.network.delayMs = 700;
    for (const tab of tabs) await tab.button("Revoke this link").dispatchEvent("click");
    await tabs[1].page.close();
    await expect(ann.toast).toHaveText("The old link no longer works.");
    ann.network.delayMs = 0;
    await expectStill(ann, "Ann");
  });

  test("a lost answer is asked for again", async ({ person }) => {
    const ann = await named(person, "Ann");
    const old = await storedToken(ann);
    await ann.press("Show private link");
    await expect(ann.button("Revoke this link")).toBeEnabled();
    ann.network.blackhole({ up: true });
    await ann.press("Revoke this link");
    ann.network.cut();
    await expect(ann.toast).toHaveText("The old link no longer works.");
    await expectStill(ann, "Ann");
    await expectRevoked(ann, old);
  });

  test("success is not shown while the old link works, and a reload finishes the job", async ({ person }) => {
    const ann = await named(person, "Ann");
    const old = await storedToken(ann);
    await ann.press("Show private link");
    ann.network.mode = "refuse";
    await ann.press("Revoke this link");
    await expect(ann.page.locator(".trouble")).toHaveText(/offline/);
    expect(await storedToken(ann)).not.toBe(old);
    expect(await ann.toast.allTextContents()).not.toContain("The old link no longer works.");

    ann.network.mode = "pass";
    await expectStill(ann, "Ann");
    await expectRevoked(ann, old);
  });
});

test.describe("earlier players", () => {
  test("the owner is found again after links in a row, and comes back as the guests are erased", async ({ person }) => {
    const [ann, bob, cat] = [await named(person, "Ann"), await named(person, "Bob"), await named(person, "Cat")];
    await continueAs(ann, await storedToken(bob), "Bob");
    await continueAs(ann, await storedToken(cat), "Cat");
    await ann.press("Earlier players");
    await expect(ann.sheet.locator(".row")).toHaveText(["Bob", "Ann"]);
    await audit(ann);
    await ann.press("Close");

    ann.network.delayMs = 100;
    for (const next of ["Bob", "Ann"]) {
      await ann.press("Erase my data");
      await doubleTap(ann, "Erase for good");
      await expect(ann.toast).toHaveText(`Your data is erased. You are now ${next}.`);
      await expect(nameField(ann)).toHaveValue(next);
    }
    await expect(ann.button("Earlier players")).toBeHidden();
  });

  test("a double tap on Continue as keeps the way back, and a guest can be forgotten", async ({ person }) => {
    const [ann, bob] = [await named(person, "Ann"), await named(person, "Bob")];
    await ann.page.goto(`${ann.origin}/me#key=${await storedToken(bob)}`);
    await doubleTap(ann, "Continue as Bob");
    await expect(nameField(ann)).toHaveValue("Bob");
    await ann.press("Go back to the previous player");
    await ann.press("Continue as Ann");
    await expect(ann.sheet).toBeHidden();
    await ann.press("Earlier players");
    await ann.press("Forget this player");
    await ann.press("Forget");
    await expect(nameField(ann)).toHaveValue("Ann");
    expect(await ann.page.evaluate(() => JSON.stringify(localStorage))).not.toContain(await storedToken(bob));
    await expect.poll(async () => (await cookie(ann)).value).toBe(await storedToken(ann));
  });

  test("a sheet that is opened soon after Continue as stays open", async ({ person }) => {
    const [ann, bob] = [await named(person, "Ann"), await named(person, "Bob")];
    await ann.page.clock.install();
    await ann.page.goto(`${ann.origin}/me#key=${await storedToken(bob)}`);
    await ann.button("Continue as Bob").waitFor();
    await ann.pauseTime();
    await ann.press("Continue as Bob");
    await ann.press("Close");
    await ann.press("Earlier players");
    await ann.page.clock.runFor(1000);
    await expect(nameField(ann)).toHaveValue("Bob");
    await expect(ann.sheet.locator(".row")).toHaveText(["Ann"]);
  });

  test("the way back needs no server, and a double tap does not undo it", async ({ person }) => {
    const [ann, bob] = [await named(person, "Ann"), await named(person, "Bob")];
    await continueAs(ann, await storedToken(bob), "Bob");
    ann.network.goDown();
    await expect(ann.page.locator(".trouble")).toHaveText(/offline/);
    await ann.press("Go back to the previous player");
    await doubleTap(ann, "Continue as Ann");
    await expect(ann.sheet).toBeHidden();
    ann.network.mode = "pass";
    await expect(nameField(ann)).toHaveValue("Ann");
  });

  test("the owner comes back though the answer to an erasure is lost, and no other tab can then erase them", async ({ person }) => {
    const [ann, bob] = [await named(person, "Ann"), await named(person, "Bob")];
    await continueAs(ann, await storedToken(bob), "Bob");
    const tab = await ann.newTab("/me");
    for (const each of [tab, ann]) await each.press("Erase my data");
    await expect(ann.button("Erase for good")).toBeEnabled();
    ann.network.blackhole({ up: true });
    await ann.press("Erase for good");
    await expect(nameField(bob)).not.toHaveValue("Bob");
    await ann.page.close();
    ann.network.cut();
    await expect(nameField(tab)).toHaveValue("Ann");
    await expect(tab.sheet).toBeHidden();
  });
});

test.describe("the cookie", () => {
  test("with storage wiped, a browser keeps its seat and its private link", async ({ friends: { ann, bob, path } }) => {
    const token = await storedToken(bob);
    await ann.draw(0);
    await wipeStorage(bob);
    await bob.open(path);
    await playTogether([ann, bob], [1]);
    await bob.open("/me");
    await bob.press("Show private link");
    await expect(bob.sheet.getByRole("textbox")).toHaveValue(`${bob.origin}/me#key=${token}`);
    expect(await cookie(bob)).toMatchObject({ httpOnly: true, secure: false, sameSite: "Strict", path: "/" });
  });

  test("it follows a revocation, a change of player and an erasure, and never overrides storage", async ({ person }) => {
    const [ann, bob] = [await named(person, "Ann"), await named(person, "Bob")];
    const expectRestored = async (name) => {
      await expect.poll(() => cookieToken(ann)).toBe(await storedToken(ann));
      await wipeStorage(ann);
      await expectStill(ann, name);
    };
    await ann.press("Show private link");
    await ann.press("Revoke this link");
    await expect(ann.toast).toHaveText("The old link no longer works.");
    await expectRestored("Ann");

    const stale = await cookie(ann);
    await continueAs(ann, await storedToken(bob), "Bob");
    await ann.page.context().addCookies([stale]);
    await expectStill(ann, "Bob");
    await expectRestored("Bob");

    await ann.press("Erase my data");
    await ann.press("Erase for good");
    await expect(nameField(ann)).toHaveValue("Ann");
    await expectRestored("Ann");
  });

  test("a failure to read it makes no new player", async ({ person }) => {
    const ann = await named(person, "Ann");
    await wipeStorage(ann);
    await ann.page.route("**/session/restore", (route) => route.fulfill({ status: 503 }), { times: 2 });
    await expectStill(ann, "Ann");
  });

  test("with storage blocked, it carries the player to another tab", async ({ person }) => {
    const ann = await person();
    await ann.page.context().addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new DOMException("", "SecurityError"); } }));
    await ann.rename("Ann");
    await expect(nameField(await ann.newTab("/me"))).toHaveValue("Ann");
  });

  test("behind a proxy it is Secure, and stays within the sub-path", async ({ person, server }) => {
    const proxy = await new Nginx(server, { subPath: true }).start();
    try {
      const ann = Object.assign(await person(), { origin: proxy.url });
      await ann.rename("Ann");
      await expect.poll(() => cookie(ann)).toMatchObject({ secure: true, path: new URL(proxy.url).pathname });
      await wipeStorage(ann);
      await expectStill(ann, "Ann");
      expect(server.log).not.toContain(await cookieToken(ann));
    } finally {
      await proxy.stop();
    }
  });
});

test("persistent storage is asked for once, after a first online game", async ({ person }) => {
  const [ann, bob] = [await person({ host: "localhost" }), await person()];
  await ann.page.addInitScript(() => {
    window.asked = 0;
    navigator.storage.persist = async () => Boolean((window.asked += 1));
  });
  await bob.join(await (await ann.open()).host());
  const asked = [];
  for (let round = 1; round <= 2; round += 1) {
    await playTogether([ann, bob], [0, 1]);
    asked.push(await ann.page.evaluate(() => window.asked));
    await bob.press("Resign");
    await bob.press("Yes, resign");
    for (const player of [ann, bob]) await player.press("Rematch");
  }
  expect([...asked, await ann.page.evaluate(() => window.asked)]).toEqual([0, 1, 1]);
});

test("a private link is marked, and cannot be shared as an invitation", async ({ person }) => {
  const ann = await person();
  await ann.page.addInitScript(() => (navigator.share = async () => {}));
  const expectMarked = async () => {
    await expect(ann.sheet.getByText(/^Private: show this to nobody/)).toBeVisible();
    await expect(ann.sheet.getByRole("button", { name: /Share/ })).toHaveCount(0);
  };
  await (await person()).join(await (await ann.open()).host());
  await ann.press("Players");
  await ann.hit(ann.sheet.getByText("Continue on another device"));
  await expectMarked();
  await (await ann.open("/me")).press("Show private link");
  await expectMarked();
  await (await ann.open("/events")).press("Create event");
  await ann.press("Continue on another device");
  await expectMarked();
});
