// Where walks start. Rooms and events are made over a socket, since the page offers no boards or clocks this small.

import { PATIENCE_MS, poll } from "./waiting.js";

const NAMES = ["Ann", "Bob", "Cy", "Dee"];
const BOARDS = [{ cols: 2, rows: 1 }, { cols: 2, rows: 2 }, { cols: 2, rows: 2 }, { cols: 3, rows: 2 }];
const CLOCKS = [{ base_ms: 6000, increment_ms: 500 }, { base_ms: 60_000, increment_ms: 1000 }];

/** Makes a room, and opens it for its host. Returns the room's path. */
async function host(walk, setup) {
  const client = await walk.connect({ name: NAMES[0] });
  const { code } = await client.demand({ create: setup }, "room");
  walk.note(`${NAMES[0]} makes a room: ${JSON.stringify(setup)}`);
  await walk.addWalker({ name: NAMES[0], startPath: `/r/${code}`, client });
  return `/r/${code}`;
}

/** Waits for the control with this name, and taps it. */
async function press({ walk, tab }, name) {
  const locate = async () => {
    const control = (await tab.look())?.controls.find((control) => control.name === name);
    return control && tab.locate(control);
  };
  const point = await poll(locate, PATIENCE_MS);
  if (!point) throw new Error(`${tab.name} is never offered "${name}"`);
  walk.note(`${tab.name} taps "${name}"`);
  await tab.tap(point);
}

/** A first visitor follows an invite. */
async function join(walk, name, startPath) {
  await press(await walk.addWalker({ name, startPath }), "Join");
}

/** Ann and Bob in a room of two. */
export async function seatFriends(walk, setup) {
  const path = await host(walk, setup);
  await join(walk, NAMES[1], path);
  return path;
}

async function friends(walk, random, clock) {
  const path = await seatFriends(walk, { ...random.pick(BOARDS), clock, listed: random.chance(0.3) });
  if (random.chance(0.3)) await walk.addWalker({ name: NAMES[2], startPath: path });
}

async function group(walk, random) {
  const [seats, computers] = random.pick([[3, 0], [3, 1], [4, 1], [4, 2]]);
  const computer = computers > 0 ? { computer: "rookie", computers } : {};
  const clock = random.chance(0.4) ? random.pick(CLOCKS) : undefined;
  const path = await host(walk, { ...random.pick(BOARDS.slice(1)), seats, clock, ...computer });
  await Promise.all(NAMES.slice(1, seats - computers).map((name) => join(walk, name, path)));
}

async function quickMatch(walk, random) {
  const seek = { ...random.pick(BOARDS.slice(1)), clock: random.pick(CLOCKS) };
  const arrive = async (name) => {
    const client = await walk.connect({ name });
    const { code } = await client.demand({ seek }, "room");
    await walk.addWalker({ name, startPath: `/r/${code}`, client });
  };
  walk.note(`${NAMES[0]} and ${NAMES[1]} seek ${JSON.stringify(seek)}`);
  await Promise.all(NAMES.slice(0, 2).map(arrive));
  if (random.chance(0.3)) await walk.addWalker({ name: NAMES[2], startPath: "/watch" });
}

/** An organiser with a projector, and some entrants. Returns the organiser. */
export async function hostEvent(walk, setup, { entrants, isStarted }) {
  const organiser = await walk.connect({ name: "Teacher" });
  const { code } = await organiser.demand({ create_event: { length_ms: 60_000, computer: "rookie", ...setup } }, "event");
  walk.note(`Teacher makes an event, ${isStarted ? "started" : "not started"}: ${JSON.stringify(setup)}`);
  const enter = async (name) => {
    const client = await walk.connect({ name });
    await client.demand({ join_event: { code, name } }, "event");
    await walk.addWalker({ name, startPath: `/e/${code}`, client });
  };
  await Promise.all(NAMES.slice(0, entrants).map(enter));
  if (isStarted) await organiser.demand({ start_event: {} }, "event");
  const teacher = await walk.addWalker({ name: "Teacher", startPath: `/e/${code}`, client: organiser });
  await teacher.openTab(`/e/${code}/screen`);
  teacher.bringToFront(teacher.tabs[0]);
  return teacher;
}

async function event(walk, random) {
  const setup = { ...random.pick(BOARDS.slice(0, 3)), clock: random.pick([undefined, ...CLOCKS]) };
  await hostEvent(walk, setup, { entrants: random.pick([1, 2, 2, 3]), isStarted: random.chance(0.8) });
}

/** Two players with a game under way, on their own pages. Each knows the other's private link. */
async function myGames(walk, random) {
  const [ann, bob] = await Promise.all(NAMES.slice(0, 2).map((name) => walk.connect({ name })));
  const { code } = await ann.demand({ create: random.pick(BOARDS) }, "room");
  await bob.demand({ join: { code } }, "room");
  walk.links.add(`/me#key=${ann.token}`).add(`/r/${code}#key=${bob.token}`).add(`/r/${code}`);
  await Promise.all([ann, bob].map((client, index) => walk.addWalker({ name: NAMES[index], startPath: "/me", client })));
  for (const walker of walk.walkers) {
    if (random.chance(0.5)) await press(walker, "Show private link");
  }
}

/** A small round on the home screen, as an earlier visit would have left it. */
export function localRound(mode, grid) {
  const game = { grid, seats: mode.group?.length ?? 2, first: 0, moves: [] };
  return { round: { mode, seed: 1, round: 1, take_backs: 3, game } };
}

async function localPlay(walk, random) {
  const modes = ["two_players", { computer: "rookie" }, { computer: "sharp" }, { group: [null, "rookie", null] }];
  const arrive = (name) => walk.addWalker({ name, startPath: "/", storage: localRound(random.pick(modes), { cols: 2, rows: 2 }) });
  await Promise.all(NAMES.slice(0, 2).map(arrive));
}

/** One person plays the server's computer, while another arrives at one of the other screens. */
async function lookingAround(walk, random) {
  await host(walk, { ...random.pick(BOARDS), computer: random.pick(["rookie", "steady"]), listed: true });
  await walk.addWalker({ name: NAMES[1], startPath: random.pick(["/", "/watch", "/learn", "/events", "/analysis"]) });
}

/** Seeds take these in turn. */
export const SCENES = [
  { name: "friends", setUp: (walk, random) => friends(walk, random) },
  { name: "friends on the clock", setUp: (walk, random) => friends(walk, random, random.pick(CLOCKS)) },
  { name: "a group", setUp: group },
  { name: "a quick match", setUp: quickMatch },
  { name: "an event", setUp: event },
  { name: "My games and private links", setUp: myGames },
  { name: "local play", setUp: localPlay },
  { name: "a computer and a visitor", setUp: lookingAround },
];
