import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.js";

const FORMAT_1 = JSON.parse(readFileSync("tests/fixtures/format-1/browser/local-storage.json", "utf8"));

const items = ({ page }) => page.evaluate(() => ({ ...localStorage }));
const data = async (person, name) => JSON.parse((await items(person))[`dots:/${name}`]).data;
const nameField = ({ page }) => page.getByLabel("Your name");

/** Writes items while none of our pages is running. */
async function store({ page, origin }, items) {
  await page.goto(`${origin}/healthz`);
  await page.evaluate((items) => Object.assign(localStorage, items), items);
}

async function tokenOf(person, name) {
  const someone = await person();
  await someone.rename(name);
  return (await data(someone, "identity")).token;
}

test.use({ settings: { ADMIN_LISTEN: "127.0.0.1:0" } });

test("format 1 opens whole, and its round plays on", async ({ person }) => {
  const bob = await person();
  await bob.page.clock.setFixedTime("2027-01-05T12:00");
  await store(bob, FORMAT_1);
  await bob.open("/learn");
  await expect(bob.page.locator(".topic").filter({ hasText: "Done" })).toHaveText([/^Daily/, /^Safe lines/]);
  await expect(bob.page.getByRole("link", { name: "1 solved" })).toHaveAttribute("href", "learn/easy-2");

  await bob.open();
  await expect(bob.page.locator(".banner")).toContainText("Unfinished game with Cat");
  await expect(bob.page.locator(".card .name")).toHaveText(["You", "Steady"]);
  await expect(bob.button("Take back")).toHaveAccessibleDescription("2 left");
  expect(await bob.drawnLines()).toEqual([0, 1, 2, 8, 13]);
  expect(await items(bob), "opening changes nothing").toMatchObject(FORMAT_1);

  // A small change to an item has the page write all of it again.
  const old = (name) => JSON.parse(FORMAT_1[`dots:/${name}`]).data;
  await bob.hit(bob.page.locator(".banner .round"));
  expect(await data(bob, "rooms")).toEqual(old("rooms").filter(({ opponent }) => !opponent));
  await bob.press("Settings");
  await bob.pick("Light");
  await bob.press("Close");
  expect(await data(bob, "prefs")).toEqual({ ...old("prefs"), theme: "light" });

  await bob.playOut();
  const [round, totals] = [await data(bob, "round"), await data(bob, "totals")];
  expect(round).toEqual({ ...old("round"), game: { ...old("round").game, moves: round.game.moves } });
  expect(round.game.moves.slice(0, 5)).toEqual(old("round").game.moves);
  expect(totals.counted).toEqual([round.seed, ...old("totals").counted]);
  expect(totals.tallies.slice(0, 3)).toEqual(old("totals").tallies.slice(0, 3));
  expect(totals.tallies[3].wins[0] + totals.tallies[3].wins[1]).toBe(2);
});

test("format 1 keeps its player, the former one and the closed notice", async ({ person, server }) => {
  // This server has other tokens for them.
  const { token, former } = JSON.parse(FORMAT_1["dots:/identity"]).data;
  const [ann, bob] = [await tokenOf(person, "Ann"), await tokenOf(person, "Bob")];
  const identity = FORMAT_1["dots:/identity"].replace(token, bob).replace(former, ann);
  await server.admin("notice", "Back at six");

  const browser = await person();
  await store(browser, { ...FORMAT_1, "dots:/identity": identity });
  await browser.open("/me");
  await expect(nameField(browser)).toHaveValue("Bob");
  await expect(browser.page.locator(".notice")).toHaveCount(0);
  await browser.press("Go back to the previous player");
  await browser.press("Continue as Ann");
  await expect(nameField(browser)).toHaveValue("Ann");
  const stored = JSON.parse((await items(browser))["dots:/identity"]);
  expect(stored, "the first release can read it").toMatchObject({ version: 1, data: { token: ann, former: bob } });
});

test("the way back outlasts a page of the first release that wipes the identity", async ({ person }) => {
  const [ann, bob] = [await person(), await tokenOf(person, "Bob")];
  await ann.rename("Ann");
  await store(ann, { "dots:/identity": JSON.stringify({ version: 1, data: { token: bob } }) });
  await ann.open("/me");
  await expect(nameField(ann)).toHaveValue("Bob");
  await ann.press("Earlier players");
  await ann.press("Ann");
  await ann.press("Continue as Ann");
  await expect(nameField(ann)).toHaveValue("Ann");
});

test("items from a later release are left alone, whatever their shape, and the player is kept", async ({ person }) => {
  const ann = await person();
  await ann.rename("Ann");
  const names = [...Object.keys(FORMAT_1), "dots:/players", "dots:/cleared"];
  const later = Object.fromEntries(names.map((name) => [name, '{"version":2,"value":[]}']));
  await store(ann, later);

  await (await ann.open()).draw(0);
  await ann.press("New game");
  await ann.host();
  await ann.open("/me");
  await expect(nameField(ann)).toHaveValue("Ann");
  expect(await items(ann)).toEqual(later);
});
