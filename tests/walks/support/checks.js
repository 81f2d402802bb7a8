import { compareEvent, compareTable } from "./agreement.js";
import { PATIENCE_MS, poll } from "./waiting.js";

/** Heals the networks, and throws if anything is wrong. `patienceFor` says how long a problem may last, in milliseconds. */
export async function checkWalk(walk, patienceFor = () => PATIENCE_MS) {
  const forEachTab = async (check) => {
    await Promise.all(walk.tabs.map((tab) => expectToPass(tab, check(tab), patienceFor)));
    throwFaults(walk);
  };
  throwFaults(walk);
  walk.note("Every network is healed, and the checks begin");
  for (const walker of walk.walkers.filter((walker) => !walker.isOnline)) walker.goOnline();
  await Promise.all(walk.tabs.map((tab) => tab.setHidden(false)));

  await forEachTab(hasLoaded);
  await forEachTab(agreesWithServer);
  await forEachTab(sheetCloses);
  await forEachTab(turnCanBePlayed);
  await forEachTab(agreesWithServer);
  await checkReplays(walk);
  await checkPlayers(walk);
  for (const line of walk.server.log.match(/.*(panicked|\bERROR\b).*/g) ?? []) walk.faults.add(`the server logged ${line}`);
  throwFaults(walk);
}

function throwFaults(walk) {
  if (walk.faults.size > 0) throw new Error([...walk.faults].join("\n"));
}

/** Looks at a tab until `findProblem` finds none, since screens lag behind the server and games move on. */
async function expectToPass(tab, findProblem, patienceFor) {
  const { faults } = tab.walk;
  const startedAt = Date.now();
  const isSettled = async () => {
    const screen = await tab.look();
    const problem = screen ? await findProblem(screen) : "does not answer";
    if (problem && Date.now() - startedAt > patienceFor(problem)) faults.add(`${tab.name} at ${tab.page.url()} ${problem}`);
    return !problem || faults.size > 0;
  };
  await poll(isSettled, Infinity);
}

/** A page whose loading the walk broke is reloaded once, as its reader would. */
function hasLoaded(tab) {
  return async (screen) => {
    if (screen.isReady || tab.page.url() === "about:blank") return undefined;
    // Back and Forward can return to the browser's own error page, from when the network was out.
    if (tab.loadWasDisturbed || tab.page.url().startsWith("chrome-error:")) await tab.navigate("reload");
    return screen.failure ? `says "${screen.failure}"` : "has not loaded";
  };
}

/** Asks on a new socket, so that the answer cannot be an older message. */
async function askServer(walk, message, kind, hello) {
  const client = await walk.connect(hello);
  const answer = await client.ask(message, kind);
  client.close();
  return answer;
}

/** The screen is connected, shows what the server has, and waits for no computer that never moves. */
function agreesWithServer(tab) {
  let linesAtFirst;
  return async (screen) => {
    if (screen.waitsFor) return `is stuck at "${screen.waitsFor}"`;
    const { room, problem } = await compareWithServer(tab, screen);
    if (problem) return problem;

    const { table, path } = screen;
    const isComputersTurn = room
      ? room.phase === "playing" && room.players[room.next].computer
      : path === "/" && table && !table.isPlayable && !table.result;
    linesAtFirst ??= table?.drawn.length;
    return isComputersTurn && table.drawn.length === linesAtFirst ? `waits for a computer that does not move: "${table.status}"` : undefined;
  };
}

/** Returns the room that the screen should show, if any, and how the screen differs from the server. */
async function compareWithServer(tab, screen) {
  const [, place, code, isProjector] = screen.path.match(/^\/([re])\/(\w+)(\/screen)?$/) ?? [];
  if (place === "r") return compareRoom(tab, screen, code);
  if (place !== "e") return {};

  const event = await askServer(tab.walk, { watch_event: { code } }, "event");
  if (event.error) return { problem: screen.event && `shows an event, but the server says ${event.error.code}` };
  const problem = compareEvent(screen.event, event);
  if (problem || isProjector) return { problem };
  const game = event.leaders.find(({ number }) => number === tab.entrant)?.room;
  if (game) return compareRoom(tab, screen, game);
  // A result stays on screen for a moment after the event has let go of its game.
  if (screen.table?.result) return compareRoom(tab, screen, tab.lastRoom.code);
  return { problem: screen.table && "shows a game, but the event has none for this entrant" };
}

async function compareRoom(tab, screen, code) {
  const room = await askServer(tab.walk, { watch: { code } }, "room");
  if (room.error) return { problem: screen.table?.isCovered === false && `shows a board, but the server says ${room.error.code}` };
  if (room.result) tab.walk.results.noteMessage(room.code, room.result);
  const token = tab.lastRoom?.socket.token;
  const mine = room.phase === "playing" && token && (await askServer(tab.walk, { my_games: {} }, "my_games", { token }));
  const seat = mine?.in_progress?.find((listing) => listing.code === room.code)?.seat;
  return { room, problem: compareTable(screen.table, room, seat) };
}

function sheetCloses(tab) {
  return async ({ sheet }) => {
    if (!sheet) return undefined;
    await tab.tap(sheet.close);
    return `cannot close the sheet "${sheet.title}"`;
  };
}

/** Whoever is on move in a game can draw a line, and the line stays. Exercises may take a wrong one back. */
function turnCanBePlayed(tab) {
  let linesAtFirst;
  return async ({ table, path }) => {
    if (!table || table.isCovered || !/^\/($|r\/|e\/)/.test(path)) return undefined;
    if (table.unconfirmed.length > 0) return "has a line that is never confirmed";
    linesAtFirst ??= table.drawn.length;
    if (!table.isPlayable || table.drawn.length !== linesAtFirst) return undefined;
    await tab.draw(table, table.open[0]);
    return `says "${table.status}", but line ${table.open[0].number} cannot be drawn`;
  };
}

/** The server still has every result that it announced. */
async function checkReplays(walk) {
  const client = await walk.connect();
  for (const [round, { game, winner, reason }] of walk.results.sent) {
    if (!game) continue;
    const replay = await client.ask({ replay: { id: game } }, "replay");
    // A replay may go with the last of its players.
    if (replay.error && walk.players.namesMayChange) continue;
    if (replay.winner !== winner || replay.reason !== reason) {
      walk.faults.add(`${round} ended with winner ${winner} (${reason}), but its replay is ${JSON.stringify(replay)}`);
    }
  }
}

/** Everyone is still their own player, unless they chose another. Then the way back must be in their browser. */
async function checkPlayers(walk) {
  const players = walk.players.worthKeeping();
  const owners = walk.walkers.filter((walker) => players.some((player) => player.owners.has(walker)));
  const profiles = new Map(await Promise.all(owners.map(async (walker) => [walker, await readProfile(walker)])));
  throwFaults(walk);

  const client = await walk.connect();
  const holdsToken = async (walker, player) => {
    for (const token of player.tokens.filter((token) => profiles.get(walker)?.stored.includes(token))) {
      if (!(await client.ask({ whois: { token } }, "player")).error) return true;
    }
    return false;
  };
  for (const player of players) {
    for (const owner of player.owners) {
      const wasSignedOut = [...player.revokers].some((revoker) => revoker !== owner);
      const { current } = profiles.get(owner);
      if (wasSignedOut || current === player) continue;
      const hasWayBack = owner.hasMetAnotherPlayer && (await holdsToken(owner, player));
      if (!hasWayBack && !owner.hasForgottenPlayer) walk.faults.add(`${owner.name} has lost the player ${player.name}, and is now ${current.name}`);
    }
  }
}

/** Who a browser is on a fresh visit to My games, and all that it has stored. */
async function readProfile({ tab, context }) {
  tab.playerInMyGames = undefined;
  await (tab.page.url().endsWith("/me") ? tab.navigate("reload") : tab.open("/me"));
  if (!(await poll(() => tab.playerInMyGames, PATIENCE_MS))) tab.walk.faults.add(`${tab.name} cannot open My games`);
  const stored = [await tab.attempt(tab.page.evaluate(() => ({ ...localStorage }))), await context.cookies()];
  return { current: tab.playerInMyGames, stored: JSON.stringify(stored) };
}
