// WebKitGTK, through its own WebDriver server. It has no headless mode and no touch input, so it gets Xvfb and a mouse.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import { findProgram } from "../../browser/support/browser.js";
import { freePort } from "../../browser/support/ports.js";

const ANSWER_MS = 30_000;
/** A start takes a few seconds, but now and then the driver never answers. Waiting longer does not help, and a new driver does. */
const START_MS = 15_000;
const START_TRIES = 5;

/** @returns {Promise<import("./engines.js").Engine>} */
export async function launchWebKit(proxyPort) {
  const missing = ["Xvfb", "WebKitWebDriver"].find((program) => !findProgram(program));
  if (missing) throw new Error(`${missing} is missing: run \`scripts/setup engines\``);
  // It picks a free display, and prints its number.
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp", "-noreset"], { stdio: ["ignore", "pipe", "ignore"] });
  const display = `:${parseInt(await once(xvfb.stdout, "data"))}`;
  return { newTab: (device) => newTab(device, display, proxyPort), close: async () => xvfb.kill() };
}

async function newTab(device, display, proxyPort) {
  for (let tries = 1; ; tries++) {
    try {
      return await startBrowser(device, display, proxyPort);
    } catch (error) {
      if (tries === START_TRIES) throw error;
      console.warn(`WebKit did not start, so it is started again: ${error.message}`);
    }
  }
}

/** A driver has one session at a time, so each tab has a driver and a browser of its own. */
async function startBrowser({ viewport }, display, proxyPort) {
  const port = await freePort();
  const env = { ...process.env, DISPLAY: display, GDK_BACKEND: "x11", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });

  async function request(method, path, body, timeout = ANSWER_MS) {
    const options = { method, body: JSON.stringify(body), signal: AbortSignal.timeout(timeout) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, options).catch((cause) => {
      throw new Error(`WebKit did not answer ${path} ${options.body}`, { cause });
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit refused ${path}: ${value.error}: ${value.message}`);
    return value;
  }

  try {
    await expect(() => request("GET", "/status")).toPass({ intervals: [50], timeout: 30_000 });
    const proxy = { proxyType: "manual", httpProxy: `127.0.0.1:${proxyPort}`, sslProxy: `127.0.0.1:${proxyPort}`, noProxy: ["127.0.0.1"] };
    const { sessionId } = await request("POST", "/session", { capabilities: { alwaysMatch: { proxy } } }, START_MS);
    const command = (method, path, body) => request(method, `/session/${sessionId}${path}`, body);
    const tab = tabOf(command, () => driver.kill());
    // The window is larger than the page by its toolbar.
    const frame = await tab.evaluate(() => ({ width: outerWidth - innerWidth, height: outerHeight - innerHeight }));
    await command("POST", "/window/rect", { width: viewport.width + frame.width, height: viewport.height + frame.height });
    return tab;
  } catch (error) {
    driver.kill();
    throw error;
  }
}

/** @returns {import("./engines.js").Tab} */
function tabOf(command, stopDriver) {
  const perform = (source) => command("POST", "/actions", { actions: [source] });
  const click = (x, y) => [
    { type: "pointerMove", x: Math.round(x), y: Math.round(y), duration: 0 },
    { type: "pointerDown", button: 0 },
    { type: "pointerUp", button: 0 },
  ];
  const keystroke = (value) => ["keyDown", "keyUp"].map((type) => ({ type, value }));
  const evaluate = (script, argument = null) => command("POST", "/execute/sync", { script: `return (${script})(arguments[0])`, args: [argument] });
  // The driver waits for the next frame, which a still page never paints. This animation is too faint to see.
  const screenshot = async () => {
    await evaluate(() => void document.body.animate({ opacity: [1, 0.999] }, { duration: 1000, iterations: Infinity }));
    const picture = await command("GET", "/screenshot");
    await evaluate(() => document.body.getAnimations().forEach((animation) => animation.cancel()));
    return Buffer.from(picture, "base64");
  };
  return {
    host: "127.0.0.1",
    goto: (url) => command("POST", "/url", { url }),
    reload: () => command("POST", "/refresh", {}),
    evaluate,
    tap: (x, y) => perform({ type: "pointer", id: "mouse", actions: click(x, y) }),
    type: (text) => perform({ type: "key", id: "keyboard", actions: [...text].flatMap(keystroke) }),
    screenshot,
    close: () => command("DELETE", "").finally(stopDriver),
  };
}
