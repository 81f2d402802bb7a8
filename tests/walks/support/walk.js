import { Server } from "../../browser/support/server.js";
import { Client } from "./client.js";
import { Players } from "./players.js";
import { Random } from "./random.js";
import { Results } from "./results.js";
import { Walker } from "./walker.js";

/** Short enough to run out during a walk. */
const SETTINGS = { FIRST_MOVE_WAIT: "15s", ABSENCE_WAIT: "5s", STAND_IN_WAIT: "3s", HEARTBEAT: "2s" };

/** One walk: its server, its people, and the record of what happened. */
export class Walk {
  server = new Server(SETTINGS);
  walkers = [];
  /** What has been seen to go wrong along the way. */
  faults = new Set();
  players = new Players();
  results = new Results(this.faults);
  /** The paths of the links that pages have offered for sharing, private ones included. */
  links = new Set();
  /** The steps taken, and every message on the pages' sockets. */
  steps = [];
  messages = [];
  /** For the summary. */
  actions = [];
  tapped = [];
  localRounds = new Set();
  #clients = [];
  #startedAt = Date.now();

  constructor(browser, seed) {
    Object.assign(this, { browser, seed });
  }

  /** Each part of a walk has its own choices, so that a difference in timing in one does not shift all that follow. */
  random(part) {
    return new Random(`${this.seed}/${part}`);
  }

  /** Seconds since the walk began, for its logs. */
  time() {
    return ((Date.now() - this.#startedAt) / 1000).toFixed(2).padStart(6);
  }

  /** Adds a line to the steps taken. */
  note(step) {
    this.steps.push(`${this.time()} ${step}`);
  }

  /** A socket of the walk's own, which is closed with the walk at the latest. */
  async connect(hello) {
    const client = await Client.connect(this.server, hello);
    this.#clients.push(client);
    return client;
  }

  /** Adds a person: a first visitor, or the player of a `client`, whose socket is closed. */
  async addWalker({ name, startPath, client, storage = {} }) {
    const identity = client && { identity: { token: client.token, former: null } };
    const walker = new Walker(this, { name, startPath, storage: { ...storage, ...identity } });
    this.walkers.push(walker);
    if (client) this.players.withToken(client.token, name).owners.add(walker);
    await walker.start(this.browser, this.random(name));
    client?.close();
    return walker;
  }

  get tabs() {
    return this.walkers.flatMap((walker) => walker.tabs);
  }

  /** Learns from a screen. `isInStep` says that no message arrived while it was being read. */
  noteScreen(tab, screen, isInStep) {
    for (const link of screen.links) this.links.add(link.slice(new URL(link).origin.length));
    if (screen.failure && screen.isReady) this.faults.add(`${tab.name} says "${screen.failure}"`);
    if (!screen.table?.result) return;

    if (screen.path === "/") this.localRounds.add(`${tab.walker.name} ${screen.table.owners}`);
    const showsLastRoom = isInStep && !screen.waitsFor && screen.path === `/r/${tab.lastRoom?.code}`;
    if (showsLastRoom && !this.players.namesMayChange) {
      this.results.noteWords(tab.lastRoom, tab.lastRoom.socket.player.name, screen.table.status);
    }
  }

  async stop() {
    for (const client of this.#clients) client.close();
    await Promise.all(this.walkers.map((walker) => walker.stop()));
    await this.server.remove();
  }
}
