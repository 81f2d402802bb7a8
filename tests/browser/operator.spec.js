import { audit } from "./support/audit.js";
import { expect, playTogether, test } from "./support/fixtures.js";

test.use({ settings: { ADMIN_LISTEN: "127.0.0.1:0" } });

test("a notice is plain text, and stays until it is closed", async ({ friends: { ann, bob }, server }) => {
  const notice = ({ page }) => page.locator(".notice");
  await server.admin("notice", "Back at <b>six</b>");
  for (const person of [ann, bob]) await expect(notice(person)).toHaveText("Back at <b>six</b>");
  await audit(ann);

  await notice(ann).getByRole("button", { name: "Close" }).click();
  await ann.page.reload();
  await playTogether([ann, bob], [0]);
  await expect(notice(ann)).toHaveCount(0);
  await server.admin("notice");
  await expect(notice(bob)).toHaveCount(0);
});

test("a banned player is told so, and a closed room explains itself", async ({ friends: { ann, bob, path }, server }) => {
  const [id] = (await server.admin("rooms")).match(/[0-9a-f]{16}/);
  await server.admin("ban", id);
  await expect(ann.status).toHaveText("You are banned here");
  await expect(bob.page.getByText(/Former player/).first()).toBeVisible();

  await server.admin("close", path.split("/").at(-1));
  await expect(bob.page.getByText(/expired or been closed/)).toBeVisible();
});

test("a restart by SIGTERM is a short pause in the middle of a game", async ({ friends: { ann, bob }, server }) => {
  await playTogether([ann, bob], [0, 5]);
  await server.kill("SIGTERM");
  expect(server.process.exitCode).toBe(0);
  await server.start();
  await playTogether([ann, bob], [9, 11]);
});
