// The page's budgets, on a slow phone with a cold cache. Run by `make bench`; exits with 1 if one is missed.
import { setTimeout as pause } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { INSECURE_HOST, PHONE, launchOptions } from "../browser/support/browser.js";
import { Person } from "../browser/support/person.js";
import { Server } from "../browser/support/server.js";

const RUNS = 5;
const NETWORK = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
const CPU_SLOWDOWN = 4;
const TAP_SPACING_MS = 200;
const LOOK_AROUND_MS = 3000;

const server = await new Server().start();
const browser = await chromium.launch(launchOptions);

async function slowPhone(host) {
  const page = await (await browser.newContext(PHONE)).newPage();
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", NETWORK);
  await session.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
  return { session, person: new Person(page, { origin: `http://${host}:${server.port}`, touch: true }) };
}

async function load(host, path) {
  const { session, person } = await slowPhone(host);
  const arrivals = [];
  // The font is part of the HTML, and the browser reports its data URL as a request too.
  const inlined = new Set();
  session.on("Network.requestWillBeSent", ({ requestId, request }) => request.url.startsWith("data:") && inlined.add(requestId));
  session.on("Network.loadingFinished", (arrival) => inlined.has(arrival.requestId) || arrivals.push(arrival));
  await session.send("Performance.enable");
  await person.page.addInitScript(() => {
    const painted = () => requestAnimationFrame(() => setTimeout(() => (window.playableAt = performance.now())));
    new MutationObserver(painted).observe(document, { subtree: true, attributeFilter: ["inert"] });
  });
  await person.open(path);
  const playable = await (await person.page.waitForFunction(() => window.playableAt)).jsonValue();
  // By the browser's own clock, since the page goes on to fetch more while this script is being told.
  const { metrics } = await session.send("Performance.getMetrics");
  const playableAt = metrics.find(({ name }) => name === "NavigationStart").value + playable / 1000;
  const needed = arrivals.filter(({ timestamp }) => timestamp <= playableAt);
  const kilobytes = needed.map(({ encodedDataLength }) => encodedDataLength).reduce((sum, bytes) => sum + bytes) / 1000;
  const painted = await person.page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0].startTime);
  await person.page.context().close();
  return { painted, playable, kilobytes };
}

/** Makes a room a few seconds into a first visit, and times that from the tap to its invite on screen. */
async function invite() {
  const { person } = await slowPhone(INSECURE_HOST);
  await person.open();
  await pause(LOOK_AROUND_MS);
  await person.page.evaluate(() => {
    addEventListener("pointerup", ({ timeStamp }) => {
      new MutationObserver(() => document.querySelector(".qr") && (window.waited ??= performance.now() - timeStamp)).observe(document, { subtree: true, childList: true });
    });
  });
  const path = await person.host();
  const waited = await (await person.page.waitForFunction(() => window.waited)).jsonValue();
  await person.page.context().close();
  return { path, waited };
}

/** From each touch to the end of the frame that shows it, over a whole 9x9 round played at a brisk human pace. */
async function taps() {
  const { person } = await slowPhone(INSECURE_HOST);
  await (await person.open()).restore({ side: 9 });
  const places = await person.page.evaluate(() => {
    window.delays = { pointerdown: [], pointerup: [] };
    const time = ({ type, timeStamp }) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => window.delays[type].push(performance.now() - timeStamp);
        port2.postMessage(0);
      });
    document.querySelector(".surface").addEventListener("pointerdown", time);
    document.querySelector(".dock").addEventListener("pointerup", time);
    const frames = [...document.querySelectorAll("[data-line], #confirm")].map((target) => target.getBoundingClientRect());
    return frames.map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }));
  });
  for (let ply = 0; ply < 180; ply += 1) {
    for (const place of [places[(ply * 77) % 180], places[180]]) {
      await person.hitAt(place);
      await pause(TAP_SPACING_MS);
    }
  }
  await person.button("Rematch").waitFor();
  const { pointerdown, pointerup } = await person.page.evaluate(() => window.delays);
  return { line: pointerdown, Confirm: pointerup };
}

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
const rows = [];
const invites = [];
while (invites.length < RUNS) invites.push(await invite());
for (const [host, encoding] of [["localhost", "Brotli"], [INSECURE_HOST, "gzip"]]) {
  const [runs, guests] = [[], []];
  while (runs.length < RUNS) runs.push(await load(host, "/"));
  for (const { path } of invites) guests.push(await load(host, path));
  const median = (loads, measure) => percentile(loads.map((run) => run[measure]), 0.5);
  rows.push(
    [`board painted, ms (${encoding})`, median(runs, "painted"), 800],
    [`playable, ms (${encoding})`, median(runs, "playable"), 1500],
    [`KB until playable (${encoding})`, median(runs, "kilobytes"), 175],
    [`invite link live, ms (${encoding})`, median(guests, "playable"), 1500],
    [`KB until an invite link is live (${encoding})`, median(guests, "kilobytes"), 175],
  );
}
rows.push(["Play a friend to its invite, ms", percentile(invites.map(({ waited }) => waited), 0.5), 1000]);
for (const [target, delays] of Object.entries(await taps())) {
  rows.push([`9x9 tap on ${target}, median ms`, percentile(delays, 0.5), 50], [`9x9 tap on ${target}, p95 ms`, percentile(delays, 0.95), 50]);
}

await browser.close();
await server.remove();
console.table(Object.fromEntries(rows.map(([name, value, budget]) => [name, { measured: Math.round(value), budget }])));
process.exitCode = rows.some(([, value, budget]) => value > budget) ? 1 : 0;
