import { DESKTOP, INSECURE_HOST, PHONE } from "../../browser/support/browser.js";
import { Network } from "../../browser/support/network.js";
import { Tab } from "./tab.js";

/** Names for loopback. Only a secure origin has the service worker. */
export const HOSTS = { insecure: INSECURE_HOST, secure: "dots.localhost" };

/** Runs in the page. Writes items in stored format 1, which every release reads, on the first visit only. */
function seedStorage(items) {
  if (location.protocol !== "http:" || localStorage.getItem("walk-seeded")) return;
  localStorage.setItem("walk-seeded", "yes");
  for (const [name, data] of Object.entries(items)) localStorage.setItem(`dots:/${name}`, JSON.stringify({ version: 1, data }));
}

/** One person, with a browser profile and a network of their own. */
export class Walker {
  /** The open tabs. The last is in front. */
  tabs = [];
  isOnline = true;
  /** Whether it has opened a private link or been signed out, and so has had a choice of players. */
  hasMetAnotherPlayer = false;
  /** Whether it has chosen to give up the way back to an earlier player. */
  hasForgottenPlayer = false;
  #tabsOpened = 0;

  /** `startPath` is the link that this person came by, and `storage` what an earlier visit left. */
  constructor(walk, { name, startPath, storage = {} }) {
    Object.assign(this, { walk, name, startPath, storage });
  }

  /** Picks a device, and opens the start path on it. */
  async start(browser, random) {
    const device = random.chance(0.7) ? PHONE : DESKTOP;
    const host = random.chance(0.1) ? HOSTS.secure : HOSTS.insecure;
    const reducedMotion = random.chance(0.1) ? "no-preference" : "reduce";
    this.hasTouch = device.hasTouch;
    this.network = await new Network().start(this.walk.server);
    this.network.delayMs = random.pick([10, 30, 60, 100]);
    this.origin = `http://${host}:${this.network.port}`;
    this.walk.note(`${this.name} opens ${this.startPath} on a ${this.hasTouch ? "phone" : "desktop"} at ${host}, ${this.network.delayMs} ms each way`);

    this.context = await browser.newContext({ ...device, reducedMotion, acceptDownloads: false });
    this.context.on("page", (page) => this.tabs.push(new Tab(this, page, `${this.name}/${(this.#tabsOpened += 1)}`)));
    this.context.on("weberror", (error) => this.walk.faults.add(`${this.name}'s page threw ${error.error().stack}`));
    this.context.on("console", (message) => {
      if (/Content Security Policy|panicked/.test(message.text())) this.walk.faults.add(`${this.name}'s page logged ${message.text()}`);
    });
    await this.context.addInitScript(seedStorage, this.storage);
    await this.openTab(this.startPath);
  }

  /** The tab in front. */
  get tab() {
    return this.tabs.at(-1);
  }

  async openTab(path) {
    await this.context.newPage();
    await this.tab.open(path);
  }

  async closeTab(tab) {
    this.tabs = this.tabs.filter((other) => other !== tab);
    await tab.page.close();
  }

  bringToFront(tab) {
    this.tabs = [...this.tabs.filter((other) => other !== tab), tab];
  }

  /** Notes that a page which is loading just now may not finish. */
  disturbLoads() {
    for (const tab of this.tabs) tab.loadWasDisturbed = true;
  }

  /** Loses the network: "refused" tells both ends, "silent" tells neither, and "one-way" loses only the answers. */
  goOffline(how) {
    this.isOnline = false;
    this.disturbLoads();
    if (how === "refused") return this.network.goDown();
    this.network.mode = "swallow";
    this.network.blackhole({ up: how === "one-way" });
  }

  /** Connections that have lost bytes cannot go on, so they are closed. */
  goOnline() {
    this.isOnline = true;
    this.disturbLoads();
    this.network.mode = "pass";
    this.network.cut();
  }

  async stop() {
    await this.context?.close();
    this.network?.stop();
  }
}
