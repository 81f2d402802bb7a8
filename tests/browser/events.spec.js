import { readFileSync } from "node:fs";
import { audit, auditSheet } from "./support/audit.js";
import { DESKTOP, expect, test } from "./support/fixtures.js";
import { scan } from "./support/qr.js";

const NARROW = { viewport: { width: 320, height: 568 } };

const part = ({ page }, selector) => page.locator(selector);
const headline = (person) => part(person, ".headline h3");
const row = (person, name) => part(person, "main .entrant").filter({ hasText: name });

/** Makes an event with the form's defaults, and returns its path. */
async function host(teacher) {
  await (await teacher.open("/events")).press("Create event");
  await teacher.page.waitForURL(/\/e\/E\w{6}$/);
  return new URL(teacher.page.url()).pathname;
}

async function giveName(pupil, name) {
  await pupil.page.getByLabel("Your name").fill(name);
  await pupil.press("Join");
}

async function enter(pupil, path, name) {
  await giveName(await pupil.open(path), name);
  await part(pupil, ".own-card, .surface").waitFor();
  return pupil;
}

async function resign(pupil) {
  await pupil.press("Resign");
  await pupil.press("Yes, resign");
}

/** A result is on screen only briefly, so each that is shown is kept in `window.results`. */
const recordResults = ({ page }) =>
  page.addInitScript(() => {
    window.results = [];
    const note = () => document.querySelectorAll(".dock.result").forEach((dock) => window.results.push(dock.innerText));
    new MutationObserver(note).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  });

/** Enters these names over sockets of their own, which follow the event and never move. */
async function fill({ page }, path, names) {
  const enterAll = async ([code, names]) => {
    window.pupils = [];
    for (const name of names) {
      const socket = new WebSocket(`ws://${location.host}/ws`);
      window.pupils.push(socket);
      socket.onopen = () => [{ hello: { version: 1 } }, { join_event: { code, name } }].forEach((message) => socket.send(JSON.stringify(message)));
      await new Promise((entered) => (socket.onmessage = ({ data }) => JSON.parse(data).role && entered()));
    }
  };
  await page.evaluate(enterAll, [path.slice("/e/".length), names]);
}

test("a class joins, plays, is paired again, outlasts a restart and ends on a podium", async ({ person, server }) => {
  test.slow();
  const [teacher, ann, bob, cy] = [await person(DESKTOP), await person(), await person(), await person()];
  await (await teacher.open()).press("Play online");
  for (const pupil of [ann, cy]) await recordResults(pupil);
  await teacher.hit(teacher.sheet.getByRole("link", { name: "Host an event" }));
  await teacher.page.getByLabel("Title").fill("Class 5B");
  await teacher.press("Create event");
  const link = await teacher.page.getByLabel("Event link").inputValue();
  const path = new URL(link).pathname;
  const opened = teacher.page.context().waitForEvent("page");
  await teacher.follow("Open projector view");
  const wall = { page: await opened };
  await expect(part(wall, "h1")).toHaveText("Class 5B");
  expect(await scan(part(wall, ".qr"))).toBe(link);

  await enter(ann, path, "Ann");
  await (await bob.open()).press("Play online");
  await bob.sheet.getByRole("textbox").fill(` ${path.slice(3).toLowerCase()} `);
  await bob.page.keyboard.press("Enter");
  await giveName(bob, "ann ");
  await expect(part(bob, ".problem")).toHaveText(/already has that name/);
  await giveName(bob, "=Bob");
  await expect(headline(bob)).toHaveText("You're in");
  await expect(part(wall, ".entrant .name")).toHaveText(["Ann", "=Bob"]);

  const sockets = ann.network.upgrades;
  await teacher.press("Start");
  await Promise.all([ann, bob].map((pupil) => pupil.canMove().then(() => pupil.drawAny())));
  await expect(part(ann, ".herald")).toHaveText(/New game against =Bob/);
  await expect(part(wall, ".game .line.drawn")).toHaveCount(2);
  await resign(bob);
  await ann.page.waitForFunction(() => window.results.some((shown) => /You win.*Next: /s.test(shown) && !shown.includes("Rematch")));
  await expect(row(wall, "Ann").locator(".points")).toHaveText("2 points");

  await expect(ann.status).toHaveText(/turn/, { timeout: 40_000 });
  await expect(part(ann, ".standing p")).toHaveText("1st of 2 · 2 points");
  expect(ann.network.upgrades, "one socket follows the event and its games").toBe(sockets);
  await Promise.all([ann, bob].map((pupil) => pupil.canMove().then(() => pupil.drawAny())));

  await cy.open(path);
  await expect(part(cy, ".entrance")).toContainText("you can still join");
  await giveName(cy, "Cy");
  await expect(part(cy, ".scores")).toContainText("computer", { timeout: 40_000 });
  await cy.canMove();
  await cy.drawAny();

  await teacher.press("Pause");
  await expect(part(wall, ".phase")).toHaveText("Paused");
  const left = await part(wall, ".time").textContent();
  await server.kill();
  await expect(ann.connection).toHaveText("No connection");
  await server.start();
  for (const { connection } of [ann, bob, cy, teacher]) await expect(connection).toHaveText("Connected");
  await expect(ann.drawn).toHaveCount(2);
  await resign(bob);
  await expect(headline(ann)).toHaveText("The event is paused");
  await expect(part(ann, ".last-game")).toHaveText("You beat =Bob");
  await expect(part(wall, ".time")).toHaveText(left);

  await teacher.press("End");
  await expect(teacher.sheet).toContainText("The paused games are called off");
  await teacher.press("Cancel");
  await teacher.press("Resume");
  await expect(teacher.button("Pause")).toBeVisible();
  await teacher.press("End");
  await teacher.press("Yes, end it");
  await expect(headline(ann)).toHaveText("The last games are finishing");
  await teacher.press("End now");
  await teacher.press("Yes, end it");
  await cy.page.waitForFunction(() => window.results.some((shown) => shown.includes("called off")));
  await expect(headline(cy)).toHaveText("Final result");
  await expect(part(wall, ".podium li")).toHaveText([/^Ann1st4 points/, /^=Bob2nd0 points/]);
  await expect(part(bob, ".own-place b")).toHaveText("2nd of 3 · 0 points");

  const download = teacher.page.waitForEvent("download");
  await teacher.follow("Download standings (CSV)");
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(/"Ann",1,4,2,.*\r\n"'=Bob",2,0,2,/);
  await expect(part(await (await person()).open(path), ".panel h3")).toHaveText("This event is over");
});

test("the organiser renames, sits out and removes, and can play too from another device", async ({ person }) => {
  const [teacher, phone] = [await person(DESKTOP), await person()];
  const path = await host(teacher);
  const [rude, gone] = [await enter(await person(), path, "<i>Rude</i>"), await enter(await person(), path, "Gone")];
  await gone.page.close();
  await expect(row(teacher, "Gone")).toContainText("away");

  await teacher.hit(row(teacher, "<i>Rude</i>"));
  await teacher.sheet.getByLabel("Name").fill("Ruth");
  await teacher.press("Rename");
  await expect(teacher.sheet).toBeHidden();
  await expect(part(rude, ".own-place .name")).toHaveText("Ruth");
  await rude.press("Change name");
  await rude.sheet.getByLabel("Your name").fill("Rude");
  await rude.press("Save");
  await expect(rude.toast).toHaveText(/set by the organiser/);
  await rude.press("Close");

  await teacher.hit(row(teacher, "Ruth"));
  await teacher.press("Sit out");
  await expect(row(teacher, "Ruth")).toContainText("sitting out");
  await rude.press("I'm back");
  await expect(row(teacher, "Ruth")).toContainText("ready");

  await teacher.press("Continue on another device");
  await phone.open((await teacher.sheet.getByRole("textbox").inputValue()).slice(teacher.origin.length));
  await teacher.press("Close");
  await phone.hit(phone.sheet.getByRole("button", { name: /^Continue as/ }));
  await phone.press("Play too");
  await giveName(phone, "Miss Lee");
  await expect(phone.sheet).toBeHidden();
  await teacher.page.close();
  await phone.press("Start");
  await expect(part(rude, ".scores")).toContainText("Miss Lee");
  await phone.press("Standings");
  await phone.press("Pause");
  await phone.hit(phone.sheet.locator(".entrant", { hasText: "Ruth" }));
  await phone.press("Remove");
  await phone.press("Yes, remove");
  await expect(part(rude, ".panel h3")).toHaveText("You are out of this event");
  await expect(part(phone, ".roll .name")).toHaveText([/Gone|Miss Lee/, /Gone|Miss Lee/]);
});

test.describe("with a short wait for a first move", () => {
  test.use({ settings: { FIRST_MOVE_WAIT: "3s" } });

  test("someone who misses a game sits out until they say that they are back", async ({ person }) => {
    const teacher = await person(DESKTOP);
    const ann = await enter(await person(), await host(teacher), "Ann");
    await teacher.press("Start");
    await expect(headline(ann)).toHaveText("You missed your game", { timeout: 40_000 });
    await expect(row(teacher, "Ann")).toContainText("sitting out");
    await teacher.press("Pause");
    await ann.press("I'm back");
    await expect(row(teacher, "Ann")).toContainText("ready");
  });
});

test("the home screen and My games lead back to an event until it is over", async ({ person }) => {
  const teacher = await person(DESKTOP);
  const path = await host(teacher);
  const ann = await enter(await person(), path, "Ann");
  await (await ann.open()).press("Resume");
  await expect(part(ann, ".own-place .name")).toHaveText("Ann");

  await teacher.open("/me");
  await teacher.hit(teacher.page.getByRole("link", { name: `${path.slice(3)} Organiser` }));
  await teacher.press("End");
  await teacher.press("Yes, end it");
  await expect(part(ann, ".empty")).toHaveText("No game was finished.");
  await expect((await ann.open()).button("Resume")).toHaveCount(0);

  await ann.open("/e/EK7M2QX");
  await expect(part(ann, "main h2")).toHaveText("No such event");
});

test("someone who has typed only part of the address, or a wrong code, can type the code there", async ({ person }) => {
  const [path, ann] = [await host(await person(DESKTOP)), await person()];
  for (const typed of ["/e/", "/e/EK7M2QX"]) {
    await (await ann.open(typed)).page.getByLabel("code").fill(path.slice(3));
    await ann.press("Open");
    await part(ann, ".entrance").waitFor();
  }
});

test("an entrant asks again for a game, and after a reconnect for the event, when the server first refuses", async ({ person }) => {
  const [teacher, ann] = [await person(DESKTOP), await person()];
  const toRefuse = new Set(["visit"]);
  let hangUp;
  await ann.page.routeWebSocket(/ws$/, (socket) => {
    const server = socket.connectToServer();
    hangUp = () => socket.close();
    socket.onMessage((message) => {
      // A message that the server cannot read is refused in its proper turn.
      server.send(toRefuse.delete(Object.keys(JSON.parse(message))[0]) ? "{}" : message);
    });
    server.onMessage((message) => socket.send(message.replace("bad_message", "unavailable")));
  });
  await enter(ann, await host(teacher), "Ann");
  await teacher.press("Start");
  await expect(ann.status).toHaveText("Your turn");
  await teacher.press("Pause");
  await expect(part(ann, ".phase")).toHaveText("Paused");

  toRefuse.add("visit_event");
  await hangUp();
  await expect.poll(() => toRefuse.size).toBe(0);
  await teacher.press("Resume");
  await expect(part(ann, ".phase")).toHaveText("Running");
});

test("where storage is blocked, an entrant keeps their game through a reload", async ({ person }) => {
  const [teacher, ann] = [await person(DESKTOP), await person()];
  await ann.page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new DOMException("", "SecurityError"); } }));
  await enter(ann, await host(teacher), "Ann");
  await teacher.press("Start");
  await expect(ann.status).toHaveText("Your turn", { timeout: 40_000 });
  await ann.drawAny();
  await ann.reload();
  await ann.playOut();
  await expect(row(teacher, "Ann")).toContainText(/1 won|1 lost/);
});

test("a projector shows all of a class of 35 at once, and the organiser finds one among more than are listed", async ({ person }) => {
  const [teacher, wall] = [await person(DESKTOP), await person(DESKTOP)];
  const path = await host(teacher);
  const names = Array.from({ length: 105 }, (_, index) => `Pupil ${String.fromCodePoint(97 + (index % 5), 97 + Math.floor(index / 5))}`);
  await fill(teacher, path, names.slice(0, 35));
  await wall.open(`${path}/screen`);
  await teacher.press("Start");
  await part(wall, ".game").first().waitFor();
  for (const [width, height] of [[1280, 720], [1024, 768], [1920, 1080]]) {
    await wall.page.setViewportSize({ width, height });
    const fits = (parts) =>
      parts.filter((part) => {
        const { right, bottom, width } = part.getBoundingClientRect();
        return width > 0 && right <= innerWidth && bottom <= innerHeight && part.scrollWidth <= part.clientWidth;
      }).length;
    expect(await part(wall, ".entrant .name").evaluateAll(fits)).toBe(35);
    expect(await part(wall, ".game, .late b, .time").evaluateAll(fits)).toBe(await part(wall, ".game:visible").count() + 2);
    const size = await part(wall, ".entrant .name").first().evaluate((name) => parseFloat(getComputedStyle(name).fontSize));
    expect(size / width, "a name's share of the screen's width").toBeGreaterThan(1 / 56);
  }

  await teacher.press("Pause");
  await fill(await (await person()).open(), path, names.slice(35));
  await expect(part(teacher, ".roll")).toContainText("and 5 more");
  await expect(part(wall, ".names")).toContainText("and 45 more");
  await teacher.page.getByLabel("Find a player").fill(names[104].toUpperCase());
  await expect(part(teacher, ".roll .name")).toHaveText([names[104]]);
  await teacher.hit(row(teacher, names[104]));
  await teacher.press("Sit out");
  await expect(row(teacher, names[104])).toContainText("sitting out");
});

for (const colorScheme of ["light", "dark"]) {
  test(`every screen of an event passes an audit and fits 320 px, in ${colorScheme}`, async ({ person }) => {
    test.slow();
    const [teacher, ann, wall] = [await person({ ...NARROW, colorScheme }), await person({ ...NARROW, colorScheme }), await person({ ...DESKTOP, colorScheme })];
    const check = async (reader, shown) => {
      await part(reader, shown).first().waitFor({ timeout: 40_000 });
      await audit(reader, shown);
      expect(await reader.page.evaluate(() => document.documentElement.scrollWidth), shown).toBe(reader.page.viewportSize().width);
    };
    await check(await teacher.open("/events"), ".planner");
    await expect(teacher.button("Create event")).toBeInViewport();
    const path = await host(teacher);
    await check(await ann.open(path), ".entrance");
    await giveName(ann, "W".repeat(20));
    await check(ann, ".own-card");
    await check(teacher, "button.entrant");
    await auditSheet(teacher, part(teacher, "button.entrant"));
    await check(await wall.open(`${path}/screen`), ".entrant");

    await teacher.press("Start");
    await expect(ann.status).toHaveText("Your turn", { timeout: 40_000 });
    await expect(part(ann, "#arrival")).toBeFocused();
    await ann.drawAny();
    await expect(ann.drawn).toHaveCount(2);
    await check(ann, ".surface");
    for (const control of [ann.button("Confirm"), ann.button("Resign")]) await expect(control).toBeInViewport({ ratio: 0.999 });
    await auditSheet(ann, ann.button("Standings"));
    await check(wall, ".game");
    await teacher.press("End");
    await teacher.press("Yes, end it");
    await resign(ann);
    for (const reader of [ann, teacher, wall]) await check(reader, ".podium");
    await wall.page.setViewportSize(NARROW.viewport);
    await check(wall, ".podium");
  });
}
