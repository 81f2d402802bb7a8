import { expect, playTogether, range, test } from "./support/fixtures.js";
import { translateAsChrome, translateAsFirefox } from "./support/translation.js";

for (const [browser, translate] of Object.entries({ Chrome: translateAsChrome, Firefox: translateAsFirefox })) {
  test.describe(`translated as by ${browser}`, () => {
    const reader = async (person) => {
      const someone = await person();
      await someone.page.addInitScript(translate);
      return someone;
    };

    test("Confirm works under a finger, and the scores, status and counters go on changing", async ({ person }) => {
      const ann = await (await reader(person)).open();
      await ann.restore({ moves: [0, 3, 12] });
      await expect(ann.status).toHaveText("«Red's turn»");
      await ann.drawAll([13, 1]);
      await expect(ann.page.locator(".score")).toHaveText(["0", "1"]);
      await expect(ann.status).toHaveText("«Blue's turn»");
      await expect(ann.page.locator(".counter.chain b")).toHaveText("«1»");
    });

    test("a timed game keeps its names and clocks, and its sheets and toasts go on working", async ({ person }) => {
      const [ann, bob] = [await reader(person), await reader(person)];
      await (await ann.open("/me")).page.getByLabel("Your name").fill("Rose");
      await ann.press("«Save»");
      await expect(ann.toast).toHaveText("«Name saved.»");
      for (const seeker of [ann, bob]) {
        await (await seeker.open()).press("«Play online»");
        await seeker.hit(seeker.sheet.locator(".pool").first());
      }
      for (const { connection } of [ann, bob]) await expect(connection).toHaveText("«Connected»");
      await expect(bob.page.locator(".card .name").filter({ hasText: "Rose" })).toHaveText("Rose");
      await playTogether([ann, bob], range(0, 2));
      const seconds = await ann.clock(0);
      await expect.poll(() => ann.clock(0)).toBeLessThan(seconds);

      // A seat's tag is empty text beside other text, which is what Firefox merges.
      await bob.page.close();
      await expect(ann.page.locator(".card.offline .tag")).toHaveText(/^«offline»$/i);
      await ann.press("«Resign»");
      await ann.press("«Yes, resign»");
      await expect(ann.status).toHaveText(/^«.* wins»$/);
    });

    test("a group's result shows each place beside its tag", async ({ person }) => {
      const ann = await (await reader(person)).open();
      await ann.restore({ mode: { group: [null, null, null] }, side: 2, moves: range(0, 11) });
      await ann.draw(11);
      await expect(ann.page.locator(".card .place")).toHaveText([/^«\d\w\w»$/, /^«\d\w\w»$/, /^«\d\w\w»$/]);
    });
  });
}
