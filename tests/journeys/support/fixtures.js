import { writeFileSync } from "node:fs";
import { PHONE } from "../../browser/support/browser.js";
import { test as base } from "../../browser/support/fixtures.js";
import { Network } from "../../browser/support/network.js";
import { ENGINES, Engines } from "./engines.js";
import { User } from "./user.js";

export const test = base.extend({
  /** The engine under test. Each has a project in playwright.config.js. */
  engine: [ENGINES[0], { option: true, scope: "worker" }],

  /** The next of the three, for someone else in the same game. */
  otherEngine: ({ engine }, use) => use(ENGINES[(ENGINES.indexOf(engine) + 1) % ENGINES.length]),

  engines: [
    async ({}, use) => {
      const engines = await new Engines().start();
      await use(engines);
      await engines.close();
    },
    { scope: "worker" },
  ],

  /** Makes users, each with a browser profile and a network of their own: by default at a phone, in the engine under test. */
  user: async ({ engine: underTest, engines, server }, use, testInfo) => {
    const users = [];
    await use(async (device = PHONE, engine = underTest) => {
      const tab = await engines.newTab(engine, device);
      const user = new User(tab, { engine, network: await new Network().start(server) });
      users.push(user);
      return user;
    });
    const leave = async ({ tab, engine, network }, index) => {
      try {
        if (testInfo.status !== testInfo.expectedStatus) writeFileSync(testInfo.outputPath(`${index}-${engine}.png`), await tab.screenshot());
      } finally {
        network.stop();
        await tab.close();
      }
    };
    await Promise.all(users.map(leave));
  },
});
