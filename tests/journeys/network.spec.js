import { expect } from "../browser/support/fixtures.js";
import { test } from "./support/fixtures.js";
import { eventually } from "./support/user.js";

test("a first visit downloads its module once", async ({ user }) => {
  const ann = await (await user()).open();
  const beforeOfflineCopy = ann.network.requests.join(" ").split("/service-worker.js")[0];
  expect(beforeOfflineCopy.match(/page(_bg)?\.\w+\.(js|wasm)/g).toSorted()).toEqual([expect.stringMatching(/\.js$/), expect.stringMatching(/\.wasm$/)]);
});

// Firefox holds back each socket for longer than the last that failed, up to a minute.
test("an outage is waited out over HTTP, and not with failing sockets", async ({ user }) => {
  const ann = await (await user()).open();
  await ann.press("Play a friend");
  await ann.sees(".link", "Connected");
  // Counted in the page, since a browser repeats a failed request by itself.
  await ann.tab.evaluate(() => {
    window.tries = { WebSocket: 0, XMLHttpRequest: 0 };
    for (const way of Object.keys(window.tries)) {
      const construct = (Real, parameters) => {
        window.tries[way] += 1;
        return new Real(...parameters);
      };
      window[way] = new Proxy(window[way], { construct });
    }
  });
  const tries = () => ann.tab.evaluate(() => window.tries);
  ann.network.goDown();
  await eventually(async () => expect((await tries()).XMLHttpRequest).toBeGreaterThanOrEqual(3));
  expect((await tries()).WebSocket).toBeLessThanOrEqual(1);
  ann.network.mode = "pass";
  await ann.sees(".link", "Connected");
});
