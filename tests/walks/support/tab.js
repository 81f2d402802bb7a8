import { setHidden } from "../../browser/support/visibility.js";
import { readScreen, scrollToControl } from "./screen.js";
import { PATIENCE_MS, poll, within } from "./waiting.js";

/** How long a call to the page may take while its network is out. A page that is loading answers nothing. */
const OFFLINE_PATIENCE_MS = 700;
const CONNECT_WAIT_MS = 1500;

/** What the browser says when a page is replaced, closed or unreachable in the middle of a call. Walks cause all three. */
const INTERRUPTED = /context was destroyed|navigat|has been closed|net::ERR_|Not attached|detached/i;

/** One tab of a walker's browser. Its methods return undefined when the page cannot answer just now. */
export class Tab {
  /** The last `room` that it was sent, and the socket that brought it. */
  lastRoom;
  /** Its own entrant number in the event that it follows. */
  entrant;
  messageCount = 0;
  /** Whether a fault that the walk made may have broken the loading of the present page. */
  loadWasDisturbed = false;
  #isHidden = false;

  constructor(walker, page, name) {
    Object.assign(this, { walker, page, name, walk: walker.walk });
    page.on("crash", () => this.walk.faults.add(`${name} crashed`));
    page.on("websocket", (socket) => this.#listen(socket));
  }

  #listen(webSocket) {
    const socket = { walker: this.walker };
    const parse = (direction, payload) => {
      this.walk.messages.push(`${this.walk.time()} ${this.name} ${direction} ${payload}`);
      return JSON.parse(payload);
    };
    webSocket.on("framesent", ({ payload }) => this.walk.players.noteSent(socket, parse("→", payload)));
    webSocket.on("framereceived", ({ payload }) => {
      const message = parse("←", payload);
      this.messageCount += 1;
      this.walk.players.noteReceived(socket, message);
      if (message.room) this.lastRoom = { code: message.room.code, round: message.room.round, seat: message.room.seat, socket };
      if (message.role) this.entrant = message.role.entrant?.number;
      if (message.my_games) this.playerInMyGames = socket.player;
      const result = message.ended ?? message.room?.result;
      if (result) this.walk.results.noteMessage(this.lastRoom.code, result);
    });
  }

  /** Awaits a call to the page, unless it is interrupted or takes too long. */
  async attempt(call) {
    const ignoreInterruption = (error) => {
      if (!INTERRUPTED.test(error.message)) throw error;
    };
    return within(this.walker.isOnline ? PATIENCE_MS : OFFLINE_PATIENCE_MS, call.catch(ignoreInterruption));
  }

  /** Reads the screen, and tells the walk what is on it. */
  async look() {
    const countBefore = this.messageCount;
    const screen = await this.attempt(this.page.evaluate(readScreen));
    if (screen) this.walk.noteScreen(this, screen, this.messageCount === countBefore);
    return screen;
  }

  /** As `look`, but a page that is still starting gets time to finish. */
  async lookWhenLoaded() {
    let screen;
    const hasLoaded = async () => {
      screen = await this.look();
      if (screen?.isReady) this.loadWasDisturbed = false;
      return this.page.isClosed() || this.loadWasDisturbed || (screen && (screen.isReady || screen.failure || screen.isElsewhere));
    };
    await poll(hasLoaded, this.walker.isOnline ? PATIENCE_MS : 0);
    return screen;
  }

  /** As `lookWhenLoaded`, but the page also gets a moment to connect. */
  async lookWhenConnected() {
    let screen;
    await poll(async () => !(screen = await this.lookWhenLoaded())?.waitsFor, this.walker.isOnline ? CONNECT_WAIT_MS : 0);
    return screen;
  }

  /** Runs `goto`, `reload`, `goBack` or `goForward`, without waiting for the new page to load. */
  async navigate(method, ...args) {
    this.loadWasDisturbed = !this.walker.isOnline;
    await this.attempt(this.page[method](...args, { waitUntil: "commit", timeout: 0 }));
  }

  /** Opens a path on this walker's own way to the server. */
  async open(path) {
    await this.navigate("goto", this.walker.origin + path);
  }

  /** Puts the page out of sight, or brings it back. */
  async setHidden(hidden) {
    if (this.#isHidden === hidden) return;
    this.#isHidden = hidden;
    await this.attempt(setHidden(this.page, hidden));
  }

  /** Scrolls to one of the controls that the last look found, and returns its centre. */
  async locate(control) {
    return this.attempt(this.page.evaluate(scrollToControl, control.index));
  }

  /** Taps or clicks whatever is at a point. */
  async tap({ x, y }) {
    await this.attempt(this.walker.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  /** Taps an open line of the table, and Confirm if the table has it. `tapLast` makes the tap that draws the line. */
  async draw(table, line, tapLast = (point) => this.tap(point)) {
    if (table.confirm) await this.tap(line);
    await tapLast(table.confirm ?? line);
  }
}
