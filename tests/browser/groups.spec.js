import { audit, auditSheet } from "./support/audit.js";
import { DESKTOP, expect, playTogether, range, test } from "./support/fixtures.js";

const SMALL = { viewport: { width: 320, height: 568 } };
/** With three seats on 2x2, the third takes two boxes and then the first takes two. */
const TWO_TIE = [0, 1, 2, 3, 4, 5, 6, 8, 7, 9, 10, 11];

const names = ({ page }) => page.locator(".card .name");
const places = ({ page }) => page.locator(".card .place");
const roster = ({ page }) => page.locator(".roster");

async function named(person, list, device) {
  const people = [];
  for (const name of list) {
    people.push(await person(device));
    await people.at(-1).rename(name);
  }
  return people;
}

async function sitDown(guest, path) {
  await guest.open(path);
  await guest.press("Join");
  await expect(guest.page.locator(".card .tag", { hasText: "you" })).toHaveCount(1);
}

/** The first makes a room with a seat for each, and the rest join in order. */
async function gather(people, pace) {
  const [host] = people;
  const path = await (await host.open()).host(people.length);
  if (pace) {
    await host.press("Options");
    await host.pick(pace);
    await host.press("Apply");
    await expect(host.card(0).getByRole("timer")).toBeVisible();
  }
  for (const guest of people.slice(1)) await sitDown(guest, path);
  return path;
}

/** Each draws whenever it is their turn, until the round ends. */
const playOut = (people) => Promise.all(people.map((player) => player.playOut()));

async function leave(player) {
  await player.press("Leave");
  await player.press("Give up my seat");
  await player.button("Play a friend").waitFor();
}

test("on one device, people and computers share four seats, through a reload and into the next round", async ({ visitor }) => {
  await visitor.hit(visitor.page.locator("button.chip"));
  await visitor.pickFrom("Players", "4");
  await expect(visitor.sheet.getByLabel("Red").getByRole("option")).toHaveText(["Person", /Rookie/, /Classic/, /Steady/]);
  for (const colour of ["Blue", "Red", "Green", "Purple"]) await visitor.sheet.getByLabel(colour).selectOption("Steady (computer)");
  await expect(visitor.button("Start")).toBeDisabled();
  for (const colour of ["Blue", "Green"]) await visitor.sheet.getByLabel(colour).selectOption("Person");
  await visitor.press("Start");

  await visitor.drawAny();
  await expect(visitor.status).toHaveText("Green's turn");
  await visitor.drawAny();
  await expect(visitor.status).toHaveText("Blue's turn");
  const lines = await visitor.drawnLines();
  expect(lines).toHaveLength(4);
  for (const seat of [1, 2, 3]) await expect(visitor.page.locator(`.halo.seat-${seat}`)).toHaveAttribute("d", /^M[^M]+$/);
  await expect(visitor.page.locator(".halo.seat-0")).toHaveAttribute("d", "");

  await visitor.reload();
  expect(await visitor.drawnLines()).toEqual(lines);
  await expect(visitor.page.locator(".card .tag")).toHaveText(["", "Steady", "", "Steady"]);
  await visitor.playOut();
  await expect(places(visitor)).toHaveText(Array(4).fill(/^\d(st|nd|rd|th)$/));
  await expect(visitor.button("Review").or(visitor.button("Take back"))).toHaveCount(0);
  await visitor.press("Rematch");
  await expect(visitor.remark).toHaveText("Round 2 · Red opens");
});

test("a tie shares a place, is read out, and a gift names who gets it", async ({ visitor }) => {
  await visitor.restore({ mode: { group: [null, null, null] }, side: 2, moves: TWO_TIE.slice(0, 6) });
  await visitor.hit(visitor.line(6));
  await expect(visitor.remark).toHaveText("Gives away 2 boxes to Red");
  await visitor.drawAll(TWO_TIE.slice(6));
  await expect(visitor.status).toHaveText("Tie: Blue and Green");
  await expect(places(visitor)).toHaveText(["1st", "3rd", "1st"]);
  await expect(visitor.page.locator(".card.lit")).toHaveCount(2);
  await expect(visitor.page.getByRole("log")).toContainText("1st Blue, 1st Green, 3rd Red.");
});

test("alone against computers, a take-back undoes all their replies", async ({ visitor }) => {
  await visitor.restore({ mode: { group: [null, "rookie", "steady"] } });
  await visitor.draw(0);
  await expect(visitor.drawn).toHaveCount(3);
  await visitor.press("Take back");
  await expect(visitor.drawn).toHaveCount(0);
});

test("four browsers play two rounds at one board, one leaves midway, and a watcher takes the seat", async ({ person }) => {
  test.slow();
  const four = await named(person, ["Ann", "Bob", "Cy", "Di"]);
  const [ann, bob, cy, di] = four;
  const path = await gather(four);
  const watcher = await (await person()).open(path);
  await expect(watcher.remark).toHaveText("All seats are taken, so you are watching");
  await expect(watcher.button("Who's winning")).toHaveCount(0);

  await playTogether(four, [...range(3, 24), 0, 1, 2]);
  for (const player of four) await expect(places(player)).toHaveText(["3rd", "3rd", "2nd", "1st"]);
  await expect(ann.remark).toHaveText("You came joint 3rd of 4");
  await expect(ann.button("Review")).toHaveCount(0);
  for (const player of [ann, cy]) await player.press("Rematch");
  await expect(ann.remark).toHaveText("Rematch: waiting for Bob and Di");
  await expect(di.remark).toHaveText("Rematch: waiting for you and Bob");
  for (const player of [bob, di]) await player.press("Rematch");
  await expect(ann.remark).toHaveText("Round 2 · Bob opens");
  await expect(ann.page.locator(".series")).toHaveText("Series 0 0 0 1");

  await playTogether(four, range(0, 6));
  await cy.press("Leave");
  await cy.press("Stay");
  await leave(cy);
  await expect(cy.button("Resume")).toHaveCount(0);
  await expect(ann.toast).toHaveText("Cy left. A computer has taken over.");
  await expect(names(ann)).toHaveText(["Ann", "Bob", "Steady", "Di"]);
  await playOut([ann, bob, di]);
  await expect(watcher.drawn).toHaveCount(24);

  await expect(watcher.remark).toHaveText("A seat is free, and you can take it");
  await ann.press("Invite");
  await expect(ann.sheet).toContainText("can take the free seat");
  await watcher.press("Take a seat");
  await expect(watcher.remark).toHaveText("You have a seat for the next round");
  await expect(ann.sheet).toContainText("this link is for watching");
  await ann.press("Close");
  for (const player of [ann, bob, di, watcher]) await player.press("Rematch");
  await expect(watcher.remark).toHaveText("Round 3 · You open");
});

test.describe("with a short wait for a stand-in", () => {
  test.use({ settings: { STAND_IN_WAIT: "3s" } });

  test("four browsers play two timed rounds though one page is closed midway, and its player can come back", async ({ person }) => {
    test.slow();
    const four = await named(person, ["Ann", "Bob", "Cy", "Di"]);
    const [ann, bob, cy, di] = four;
    const path = await gather(four, "Relaxed");
    await playTogether(four, range(0, 6));

    const later = await cy.newTab("/me");
    await cy.page.close();
    await expect(ann.page.getByRole("log")).toContainText("s until a computer plays for Cy");
    await expect(ann.card(2)).toContainText("Cystand-in");
    await expect(ann.button("Claim the win")).toHaveCount(0);
    await playOut([ann, bob, di]);
    for (const player of [ann, bob, di]) await player.press("Rematch");
    await expect(bob.remark).toHaveText("Round 2 · You open");

    await later.open(path);
    await expect(ann.toast).toHaveText("Cy is back.");
    await playTogether([ann, bob, later, di], range(0, 24));
    await expect(later.remark).toHaveText(/^You came/);
  });

  test("an untimed game that is put down keeps every seat, until someone asks for a stand-in", async ({ person }) => {
    const three = await named(person, ["Ann", "Bob", "Cy"]);
    const [ann, bob, cy] = three;
    await gather(three);
    await playTogether(three, [0]);
    for (const player of [bob, cy]) {
      await player.press("Leave");
      await player.press("Leave, and keep my seat");
    }
    await expect(ann.remark).toHaveText(/is offline; their seat is kept/);
    await ann.press("Stand-in");
    await expect(ann.sheet).toContainText("A computer plays for Bob until they are back");
    await ann.press("Use a computer");
    await expect(ann.status).toHaveText("Cy's turn");
    await expect(ann.page.locator(".card .tag")).toHaveText(["you", "stand-in", "offline"]);

    await bob.press("Resume");
    await expect(ann.toast).toHaveText("Bob is back.");
  });
});

test("a result names its winner, whoever leaves or sits down afterwards", async ({ person }) => {
  const [ann, bob, cy, di] = await named(person, ["Ann", "Bob", "Cy", "Di"]);
  const path = await gather([ann, bob, cy]);
  await playTogether([ann, bob, cy], [...range(3, 24), 0, 1, 2]);
  const results = await Promise.all([ann, bob, cy].map(({ status }) => status.textContent()));
  const winner = [ann, bob, cy][results.indexOf("You win")];
  const other = winner === ann ? bob : ann;
  const result = await other.status.textContent();

  await winner.press("Leave");
  await winner.press("Give up my seat");
  await expect(other.toast).toHaveText(/left/);
  await expect(other.status).toHaveText(result);
  await (await di.open(path)).press("Take a seat");
  await expect(other.toast).toHaveText("Di has taken the free seat.");
  for (const player of [other, di]) {
    await expect(player.status).toHaveText(result);
    await expect(names(player)).toHaveText(["Ann", "Bob", "Cy"]);
  }
});

test("the host picks seats and computers on the waiting card, and the game starts when the people are there", async ({ person }) => {
  const [ann, bob] = await named(person, ["Ann", "Bob"]);
  const path = await (await ann.open()).host(4);
  await ann.pickFrom("Computers", "2");
  await ann.pickFrom("Computer level", "Rookie");
  await ann.press("Options");
  await ann.pick("5×5");
  await ann.press("Apply");
  await expect(ann.page.locator("[data-box]")).toHaveCount(25);
  await expect(names(ann)).toHaveText(["Ann", "Free seat", "Rookie", /^Rookie/]);

  await expect(roster(await bob.open(path))).toHaveText("Here: Ann. 1 seat is free.");
  await bob.press("Join");
  await playTogether([ann, bob], [0, 1]);
  await expect(bob.drawn).toHaveCount(4);
});

test("while a room waits, a guest can leave, and the host can free a seat and start with those who are there", async ({ person }) => {
  const [ann, bob, cy] = await named(person, ["Ann", "Bob", "Cy"]);
  const path = await (await ann.open()).host(4);
  for (const guest of [bob, cy]) await sitDown(guest, path);
  await expect(roster(cy)).toHaveText("Here: you, Ann and Bob. 1 seat is free.");
  await expect(cy.button("Start now")).toHaveCount(0);

  await ann.press("Players");
  await ann.hit(ann.sheet.getByRole("group", { name: "Cy" }).getByRole("button"));
  await expect(cy.toast).toHaveText(/no longer have a seat/);
  await cy.press("Join");
  await expect(ann.card(2)).toContainText("Cy");
  await leave(bob);
  await expect(roster(ann)).toHaveText("Here: you and Cy. 2 seats are free.");

  await ann.press("Start now");
  await ann.press("Play with just these 2");
  await expect(names(cy)).toHaveText(["Ann", "Cy"]);
  await playTogether([ann, cy], [0, 1, 2]);
});

test("computers fill the free seats, one plays on for whoever resigns, and every list shows all the seats", async ({ person }) => {
  const [ann, bob] = await named(person, ["Ann", "Bob"]);
  const path = await (await ann.open()).host(3);
  await ann.press("Options");
  await ann.hit(ann.sheet.getByRole("switch", { name: "List this room" }));
  await ann.press("Apply");
  await sitDown(bob, path);
  await ann.press("Start now");
  await expect(ann.sheet.locator(".pool .label")).toHaveText(["Rookie", "Classic", "Steady"]);
  await ann.hit(ann.sheet.getByRole("button", { name: "Classic" }));

  const seated = ["Ann", "Bob", "Classic"];
  const watcher = await (await person()).open("/watch");
  await expect(watcher.page.locator(".game .name")).toHaveText(seated);
  await bob.press("Resign");
  await expect(bob.sheet).toContainText("A computer finishes this round for you");
  await bob.press("Yes, resign");
  await expect(bob.remark).toHaveText("You are back in for the next round");
  await expect(bob.button("Resign")).toHaveCount(0);
  await ann.playOut();
  await ann.press("Rematch");
  await expect(ann.remark).toHaveText("Rematch: waiting for Bob");

  const finish = await places(bob).allTextContents();
  await bob.follow("Replay");
  await bob.button("Next line").waitFor();
  await expect(places(bob)).toHaveText(finish);
  await expect(bob.button("Review")).toHaveCount(0);
  await expect((await bob.open("/me")).page.locator(".game").last().locator(".name")).toHaveText(seated);
});

test("an event's game, opened at its room's address, leads back to the event and offers no rematch", async ({ person }) => {
  const [teacher, ann] = [await person(), await person()];
  await (await teacher.open("/events")).press("Create event");
  await teacher.page.waitForURL(/\/e\/\w+$/);
  const event = new URL(teacher.page.url()).pathname;
  const room = ann.page.waitForEvent("websocket").then((socket) => socket.waitForEvent("framereceived", ({ payload }) => payload.startsWith('{"room"')));
  await (await ann.open(event)).page.getByLabel("Your name").fill("Ann");
  await ann.press("Join");
  await teacher.press("Start");

  await ann.open(`/r/${JSON.parse((await room).payload).room.code}`);
  await ann.press("Abort");
  await expect(ann.page.getByRole("link", { name: "Back to the event" })).toBeVisible();
  await expect(ann.button("Rematch").or(ann.button("Invite"))).toHaveCount(0);
  await ann.follow("Back to the event");
  await ann.page.waitForURL(ann.origin + event);
});

for (const [width, height] of [[320, 568], [568, 320], [820, 500], [1024, 700]]) {
  test(`at ${width}x${height}, four cards with clocks and long names fit, and leave the board its room`, async ({ person }) => {
    const [ann] = await named(person, ["Wilhelmina Wollstone"], { viewport: { width, height } });
    await (await ann.open()).host(4);
    await expect(ann.button("Copy link")).toBeInViewport({ ratio: 0.999 });
    await ann.press("Options");
    await ann.pick("Relaxed");
    await ann.press("Apply");
    await ann.press("Start now");
    await ann.hit(ann.sheet.getByRole("button", { name: "Steady" }));
    await expect(ann.status).toHaveText("Your turn");

    for (const part of await ann.page.locator(".card, .clock, .surface, .status, #confirm, .tool").all()) {
      await expect(part).toBeInViewport({ ratio: 0.999 });
    }
    const spills = (cards) => cards.filter((card) => card.scrollWidth > card.clientWidth || card.scrollHeight > card.clientHeight).length;
    expect(await ann.page.locator(".card").evaluateAll(spills)).toBe(0);
    const board = await ann.page.locator(".paper").boundingBox();
    expect(Math.min(board.width, board.height)).toBeGreaterThan(215);
  });
}

for (const [colorScheme, device] of [["light", SMALL], ["dark", DESKTOP]]) {
  test(`axe finds no violation in a group's screens, in the ${colorScheme} theme`, async ({ person }) => {
    const [ann, bob] = [await (await person({ colorScheme, ...device })).open(), await person({ colorScheme, ...device })];
    for (const first of range(0, 4)) {
      await ann.restore({ mode: { group: [null, null, null, null] }, moves: range(0, 24), first });
      await audit(ann, `a result, opened by seat ${first}`);
    }
    await auditSheet(ann, ann.page.locator("button.chip"));

    const path = await ann.host(4);
    await ann.pickFrom("Computers", "1");
    await audit(ann, "the host's choices");
    await sitDown(bob, path);
    await audit(bob, "a guest's wait");
    for (const name of ["Players", "Start now"]) await auditSheet(ann, ann.button(name));
    await auditSheet(bob, bob.button("Leave"));
  });
}
