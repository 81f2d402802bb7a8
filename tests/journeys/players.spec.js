import { test } from "./support/fixtures.js";

test("a host whose storage is erased keeps their seat", async ({ user }) => {
  const [host, guest] = [await user(), await user()];
  await (await host.open()).press("Play a friend");
  const path = await host.invitation();
  await (await guest.open(path)).press("Join");
  await host.sees(".status", "Your turn");

  await host.open("/learn");
  await host.tab.evaluate(() => localStorage.clear());
  await host.open(path);
  await host.draw(0);
  await guest.seesLines(1);
});
