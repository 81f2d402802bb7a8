import { test as base, expect } from "@playwright/test";
import { DESKTOP, INSECURE_HOST, PHONE } from "./browser.js";
import { Network } from "./network.js";
import { Person } from "./person.js";
import { Server } from "./server.js";

export { DESKTOP, expect };

export const test = base.extend({
  settings: [{}, { option: true }],

  server: async ({ settings }, use) => {
    const server = await new Server(settings).start();
    await use(server);
    await server.remove();
  },

  /** Makes people, each with a browser profile and a network of their own: by default a phone on plain http. */
  person: async ({ browser, server }, use) => {
    const [people, faults] = [[], []];
    await use(async ({ host = INSECURE_HOST, ...device } = {}) => {
      const options = { ...PHONE, reducedMotion: "reduce", ...device };
      const [context, network] = [await browser.newContext(options), await new Network().start(server)];
      context.on("weberror", (error) => faults.push(error.error().stack));
      context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
      const origin = `http://${host}:${network.port}`;
      people.push(new Person(await context.newPage(), { origin, network, touch: options.hasTouch }));
      return people.at(-1);
    });
    for (const { page, network } of people) {
      await page.context().close();
      network.stop();
    }
    expect(faults).toEqual([]);
  },

  /** A first visit, on a phone. */
  visitor: async ({ person }, use) => use(await (await person()).open()),

  /** Ann and Bob, at the start of a 3x3 round that Ann opens. */
  friends: async ({ person }, use) => {
    const [ann, bob] = [await (await person()).open(), await person()];
    const path = await ann.host();
    await bob.join(path);
    await use({ ann, bob, path });
  },
});

/** Draws the lines in order, each by whichever of the people is to move, and waits for all to see it. */
export async function playTogether(people, lines) {
  for (const line of lines) {
    let mover;
    const findMover = async () => {
      const turns = await Promise.all(people.map(({ page }) => page.locator(".surface.playable").count()));
      return (mover = people[turns.indexOf(1)]) !== undefined;
    };
    await expect.poll(findMover, { intervals: [20] }).toBe(true);
    await mover.draw(line);
    for (const person of people) await expect(person.line(line)).toHaveAttribute("data-state", "drawn");
  }
}

/** Has two people meet by quick match, and returns them by seat. */
export async function pair(...people) {
  for (const person of people) await (await person.open()).seek();
  for (const { connection } of people) await expect(connection).toHaveText("Connected");
  return (await people[0].status.textContent()) === "Your turn" ? people : people.toReversed();
}

export const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

/** The kind of each message that this person's page sends, on the sockets that it opens from now on. */
export function recordSent({ page }) {
  const kinds = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => kinds.push(...Object.keys(JSON.parse(payload)))));
  return kinds;
}
