// The main ways through the product, in each of the three engines.

import { readFileSync } from "node:fs";
import { DESKTOP, PHONE } from "../browser/support/browser.js";
import { expect, range } from "../browser/support/fixtures.js";
import { test } from "./support/fixtures.js";
import { eventually, playTogether } from "./support/user.js";

/** A whole 3x3 game, which its opener loses 4–5. */
const GAME = JSON.parse(readFileSync("tests/data/games.jsonl", "utf8").split("\n")[1]).moves;
/** A 3x3 game that line 17 decides, by taking a whole chain. */
const GREEDY = [0, 1, 2, 5, 7, 8, 9, 10, 11, 13, 15, 16, 17, 20, 14, 4, 18, 19, 12, 3, 6, 21, 22, 23];

const allSee = (users, selector, ...texts) => Promise.all(users.map((user) => user.sees(selector, ...texts)));

test("a first visit: the computer answers, a line is taken back, and the round outlasts a reload", async ({ user }) => {
  const ann = await (await user()).open();
  await ann.look("home-phone");
  await ann.draw(4);
  await ann.seesLines(2);
  await ann.press("Take back");
  await ann.seesLines(0);
  await ann.draw(7);
  await ann.seesLines(2);
  await ann.reload();
  await ann.seesLines(2);
  await ann.press("Play online");
  await ann.waitFor(".pools");
  await ann.look("play-online-phone");
});

test("two people share a computer, and review their game", async ({ user }) => {
  const pair = await (await user(DESKTOP)).open();
  await pair.hit("button.chip");
  await pair.hit(".choice", "Two players");
  await pair.look("choose-desktop");
  await pair.press("Start");
  for (const line of GREEDY) await pair.draw(line);
  await pair.sees(".score", "4", "5");
  await pair.look("result-desktop");

  await pair.press("Review");
  await pair.sees(".status", "Line 17 decided the game");
  await pair.look("review-desktop");
  await pair.press("Try again from here");
  await pair.seesLines(16);
  await pair.draw(18);
  await pair.sees(".coach", /Proven: .* 5–4/);
});

test("a guest follows an invite and plays two rounds through a reload and a crash, watched from another engine", async ({ user, otherEngine, server }) => {
  test.slow();
  const [host, guest, watcher] = [await user(), await user(), await user(DESKTOP, otherEngine)];
  const [players, everyone] = [[host, guest], [host, guest, watcher]];
  await (await host.open()).press("Play a friend");
  const path = await host.invitation();
  await host.look("invite-phone");
  await host.press("Copy link");
  await host.sees(".invite button", "Copied");

  await (await watcher.open(path)).press("Watch");
  await watcher.waitFor(".surface");
  await guest.open(path);
  await guest.sees(".cover h2", /invites you to play/);
  await guest.look("invited-phone");
  await guest.press("Join");
  await host.sees(".crowd", "1 watching");

  await playTogether(players, GAME.slice(0, 8));
  await guest.reload();
  await guest.seesLines(8);
  await playTogether(players, GAME.slice(8, 17));
  await watcher.seesLines(17);
  await guest.look("game-phone");
  await watcher.look("watching-desktop");

  await server.kill("SIGKILL");
  await allSee(everyone, ".link", "No connection");
  await server.start();
  await allSee(everyone, ".link", "Connected");
  await playTogether(players, GAME.slice(17));
  await guest.sees(".status", "You win");
  await allSee(everyone, ".score", "4", "5");
  await guest.look("result-phone");

  for (const player of players) await player.press("Rematch");
  await guest.sees(".remark", "Round 2 · You open");
  await watcher.seesLines(0);
  await playTogether(players, GAME);
  await host.sees(".status", "You win");
  await allSee(everyone, ".score", "5", "4");
  await guest.press("Review");
  await guest.waitFor(".story");
  await guest.look("review-phone");
});

test("strangers are paired, are found in Live games, and one who loses the network comes back", async ({ user }) => {
  const [ann, bob, watcher] = [await user(), await user(), await user(DESKTOP)];
  await watcher.open("/watch");
  for (const seeker of [ann, bob]) {
    await (await seeker.open()).press("Play online");
    await seeker.hit(".pool", "3×3");
  }
  await allSee([ann, bob], ".link", "Connected");
  await playTogether([ann, bob], range(0, 3));
  await watcher.waitFor(".game.featured");
  await watcher.look("live-games-desktop");
  await watcher.hit(".game.featured");
  await watcher.seesLines(3);
  await ann.look("timed-phone");

  bob.network.goDown();
  await bob.sees(".link", "No connection");
  await ann.waitFor(".card.offline");
  bob.network.mode = "pass";
  await bob.sees(".link", "Connected");
  await playTogether([ann, bob], range(3, 5));
  await bob.press("Resign");
  await bob.press("Yes, resign");
  await ann.sees(".status", "You win");
  await watcher.sees(".status", /wins/);
});

test("a seek outlasts a tour of a room, its review and My games, all in one document and on one socket", async ({ user }) => {
  const [host, ann] = [await user(), await user(DESKTOP)];
  await (await host.open()).press("Play a friend");
  const path = await host.invitation();
  await host.press("Options");
  await host.hit(".choice", "Rookie");
  await host.press("Apply");
  await host.draw(0);
  await host.seesLines(2);
  await host.press("Resign");
  await host.press("Yes, resign");

  await ann.open();
  await ann.tab.evaluate(() => (window.isFirstDocument = true));
  await ann.press("Play online");
  await ann.hit(".pool", "3×3");
  await ann.press("Play online");
  await ann.fill("dialog .field", path.slice(-6));
  await ann.press("Open");
  await ann.seesLines(2);
  await ann.press("Review");
  await ann.waitFor(".story");
  await ann.look("review-while-seeking-desktop");
  await ann.press("My games");
  await ann.waitFor(".ask");
  await ann.look("my-games-while-seeking-desktop");
  for (const shown of [".story", ".link.up", "button.chip"]) {
    await ann.tab.evaluate(() => history.back());
    await ann.waitFor(shown);
    await ann.sees(".seeking b", "Finding a 3×3 opponent…");
  }

  await host.press("Leave");
  await host.press("Play online");
  await host.hit(".pool", "3×3");
  // Until the match opens, the board on the home screen is playable too.
  await allSee([ann, host], ".link", "Connected");
  await playTogether([ann, host], [0, 1]);
  expect([await ann.tab.evaluate(() => window.isFirstDocument), ann.network.upgrades]).toEqual([true, 1]);
});

test("a teacher runs an event on a projector, from the first name to the podium", async ({ user }) => {
  const [teacher, wall, ann, bob] = [await user(DESKTOP), await user(DESKTOP), await user(PHONE), await user(PHONE)];
  await (await teacher.open("/events")).fill(".planner .field", "Class 5B");
  await teacher.look("new-event-desktop");
  await teacher.press("Create event");
  const path = await teacher.invitation();
  await wall.open(`${path}/screen`);
  await wall.sees("h1", "Class 5B");
  // WebKit keeps a screen on only after a click, and until then the projector asks for one here.
  await wall.hit("h1");
  await wall.sees(".names > .hint", /^(?!.*keep this screen on)/);

  for (const [pupil, name] of [[ann, "Ann"], [bob, "Bob"]]) {
    await (await pupil.open(path)).fill(".entrance .field", name);
    await pupil.press("Join");
    await pupil.sees(".headline h3", "You're in");
  }
  await wall.sees(".entrant .name", "Ann", "Bob");
  await ann.look("entered-phone");
  await teacher.look("organiser-desktop");
  await wall.look("projector-waiting");

  await teacher.press("Start");
  await playTogether([ann, bob], range(0, 2));
  await eventually(async () => expect(await wall.count(".game .line.drawn")).toBe(2));
  await ann.look("event-game-phone");
  await wall.look("projector-running");

  await teacher.press("End");
  await teacher.press("Yes, end it");
  await bob.press("Resign");
  await bob.press("Yes, resign");
  await wall.sees(".podium li", /^Ann1st2 points/, /^Bob2nd0 points/);
  await ann.sees(".headline h3", "Final result");
  await wall.look("projector-podium");
});
