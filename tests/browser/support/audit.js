import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect } from "@playwright/test";

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export async function audit({ page }, screen) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe);
  const { violations } = await page.evaluate(() => window.axe.run());
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} ${target} ${failureSummary}`));
  expect.soft(found, screen).toEqual([]);
}

export async function auditSheet(person, opener) {
  await person.hit(opener);
  await audit(person, await person.sheet.getByRole("heading").first().textContent());
  await person.press("Close");
}
