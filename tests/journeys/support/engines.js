/**
 * The little that a journey needs of a browser, and that all three drivers can do.
 *
 * @typedef {object} Tab A window with storage and cookies of its own.
 * @property {string} host The name by which it reaches this machine.
 * @property {(url: string) => Promise<unknown>} goto
 * @property {() => Promise<unknown>} reload
 * @property {(script: Function, argument?: unknown) => Promise<any>} evaluate
 * @property {(x: number, y: number) => Promise<unknown>} tap By finger or mouse, through the browser's own hit test.
 * @property {(text: string) => Promise<unknown>} type
 * @property {() => Promise<Uint8Array>} screenshot
 * @property {() => Promise<unknown>} close
 *
 * @typedef {{ viewport: { width: number, height: number }, hasTouch: boolean }} Device
 * @typedef {{ newTab: (device: Device) => Promise<Tab>, close: () => Promise<unknown> }} Engine
 */

import { once } from "node:events";
import { createServer } from "node:net";
import { chromium } from "@playwright/test";
import { INSECURE_HOST, findProgram, launchOptions } from "../../browser/support/browser.js";
import { launchWebKit } from "./webkit.js";

const LAUNCHERS = { chromium: launchChromium, firefox: launchFirefox, webkit: launchWebKit };

export const ENGINES = Object.keys(LAUNCHERS);

/** Starts each engine when it is first wanted. */
export class Engines {
  #running = new Map();
  /** The proxy for every host but ours. It hangs up, so that a browser calls nobody. */
  #deadEnd = createServer((socket) => socket.destroy());

  async start() {
    await once(this.#deadEnd.listen(0, "127.0.0.1"), "listening");
    return this;
  }

  /** @returns {Promise<Tab>} */
  async newTab(name, device) {
    if (!this.#running.has(name)) this.#running.set(name, LAUNCHERS[name](this.#deadEnd.address().port));
    return (await this.#running.get(name)).newTab(device);
  }

  async close() {
    await Promise.allSettled([...this.#running.values()].map(async (engine) => (await engine).close()));
    this.#deadEnd.close();
  }
}

/** Playwright's pages and Puppeteer's agree on all of this. @returns {Tab} */
function tabOf(context, page, { hasTouch }) {
  return {
    host: INSECURE_HOST,
    goto: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (script, argument) => page.evaluate(script, argument),
    tap: (x, y) => (hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y)),
    type: (text) => page.keyboard.type(text),
    screenshot: () => page.screenshot(),
    close: () => context.close(),
  };
}

/** @returns {Promise<Engine>} */
async function launchChromium() {
  const browser = await chromium.launch(launchOptions);
  return {
    async newTab(device) {
      const context = await browser.newContext(device);
      return tabOf(context, await context.newPage(), device);
    },
    close: () => browser.close(),
  };
}

/** Puppeteer drives an ordinary Firefox over WebDriver BiDi, where Playwright needs its own build. @returns {Promise<Engine>} */
async function launchFirefox(proxyPort) {
  const { launch } = await import("puppeteer-core");
  const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
  if (!executablePath) throw new Error("Firefox is missing: run `scripts/setup engines`, or set FIREFOX");
  const browser = await launch({
    browser: "firefox",
    executablePath,
    timeout: 0,
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": proxyPort,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": proxyPort,
      "network.proxy.allow_bypass": false,
      "network.proxy.failover_direct": false,
      "network.proxy.no_proxies_on": INSECURE_HOST,
      "network.dns.forceResolve": "127.0.0.1",
      // As users have it. Automation turns it off otherwise.
      "network.websocket.delay-failed-reconnects": true,
      // A touch screen (1), and a mouse (2) that can hover (4).
      "ui.allPointerCapabilities": 1 | 2 | 4,
      "dom.w3c_touch_events.enabled": 1,
      // A finger lands and lifts by two commands. On a busy machine that must not become a long press.
      "ui.click_hold_context_menus.delay": 60_000,
      "apz.max_tap_time": 60_000,
    },
  });
  return {
    async newTab(device) {
      const context = await browser.createBrowserContext();
      // A tab behind another would count as hidden.
      const page = await context.newPage({ type: "window" });
      await page.setViewport(device.viewport);
      return tabOf(context, page, device);
    },
    close: () => browser.close(),
  };
}
