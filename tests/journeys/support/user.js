import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { TapPace } from "../../browser/support/taps.js";
import { findFlaws, findTarget, isStill, readTexts, untilPainted } from "./in-page.js";

/** Repeats a check until it passes. A script also fails while its page is being replaced, and is then tried again. */
export const eventually = (check) => expect(check).toPass({ intervals: [20, 50, 100], timeout: 30_000 });

/** Someone at a browser of any engine, who acts only by pointer and keyboard. */
export class User {
  #pace = new TapPace();

  /** @param {import("./engines.js").Tab} tab */
  constructor(tab, { engine, network }) {
    Object.assign(this, { tab, engine, network });
  }

  async open(path = "/") {
    await this.tab.goto(`http://${this.tab.host}:${this.network.port}${path}`);
    await this.#ready();
    return this;
  }

  async reload() {
    await this.tab.reload();
    await this.#ready();
  }

  async #ready() {
    await this.waitFor("#app:not([inert])");
    await this.tab.evaluate(untilPainted);
  }

  texts(selector) {
    return this.tab.evaluate(readTexts, selector);
  }

  async count(selector) {
    return (await this.texts(selector)).length;
  }

  waitFor(selector) {
    return eventually(async () => expect(await this.count(selector), `${this.engine} shows ${selector}`).toBeGreaterThan(0));
  }

  /** Waits until the matching elements have these texts, each a string or a pattern. */
  sees(selector, ...texts) {
    const expected = texts.map((text) => (text instanceof RegExp ? expect.stringMatching(text) : text));
    return eventually(async () => expect(await this.texts(selector), `${selector} in ${this.engine}`).toEqual(expected));
  }

  seesLines(count) {
    return eventually(async () => expect(await this.count('[data-state="drawn"]'), `lines in ${this.engine}`).toBe(count));
  }

  /** Taps the middle of the first match whose name starts with `label`, once nothing lies over it. */
  async hit(selector, label) {
    const aim = async () => {
      let target;
      await eventually(async () => {
        target = await this.tab.evaluate(findTarget, { selector, label });
        expect(target.problem, `${label ?? selector} in ${this.engine}`).toBeUndefined();
      });
      return target;
    };
    await aim();
    await this.#pace.run(await this.tab.evaluate(() => location.href), async () => {
      // Again, since the screen may have moved meanwhile.
      const { x, y } = await aim();
      await this.tab.tap(x, y);
    });
  }

  press(label) {
    return this.hit("button, a", label);
  }

  async fill(selector, text) {
    await this.hit(selector);
    await this.tab.evaluate(() => document.activeElement.select());
    await this.tab.type(text);
  }

  /** Waits for the turn, taps the line, and confirms it if that is asked for. */
  async draw(number) {
    const line = `[data-line="${number}"]`;
    await this.waitFor(".surface.playable");
    await this.hit(line);
    if (await this.count("#confirm")) await this.hit("#confirm:enabled");
    await this.waitFor(`${line}[data-state="drawn"]`);
  }

  /** The path of the link that the waiting card offers. */
  async invitation() {
    await this.waitFor(".invite input");
    return new URL(await this.tab.evaluate(() => document.querySelector(".invite input").value)).pathname;
  }

  /** Checks the screen as a whole, and saves its picture if SCREENSHOTS names a folder. */
  async look(name) {
    await eventually(async () => expect(await this.tab.evaluate(findFlaws), `${name} in ${this.engine}`).toEqual([]));
    const folder = process.env.SCREENSHOTS;
    if (!folder) return;
    await eventually(async () => expect(await this.tab.evaluate(isStill)).toBe(true));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${name}-${this.engine}.png`), await this.tab.screenshot());
  }
}

/** Draws the lines in order, each by whichever of the users is to move, and waits for them to see it. */
export async function playTogether(users, lines) {
  for (const line of lines) {
    let mover;
    await eventually(async () => {
      const turns = await Promise.all(users.map((user) => user.count(".surface.playable")));
      mover = users[turns.indexOf(1)];
      expect(mover, `someone to draw line ${line}`).toBeDefined();
    });
    await mover.draw(line);
    await Promise.all(users.map((user) => user.waitFor(`[data-line="${line}"][data-state="drawn"]`)));
  }
}
