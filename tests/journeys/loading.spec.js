import { expect } from "../browser/support/fixtures.js";
import { test } from "./support/fixtures.js";

test("a first visit downloads its module once", async ({ user }) => {
  const ann = await (await user()).open();
  const beforeOfflineCopy = ann.network.requests.join(" ").split("/service-worker.js")[0];
  expect(beforeOfflineCopy.match(/home(_bg)?\.\w+\.(js|wasm)/g).toSorted()).toEqual([expect.stringMatching(/\.js$/), expect.stringMatching(/\.wasm$/)]);
});
