import { expect } from "@playwright/test";
import { TapPace } from "./taps.js";

/** Someone at one tab. */
export class Person {
  #pace = new TapPace();

  constructor(page, { origin, network, touch }) {
    Object.assign(this, { page, origin, network, touch });
    this.status = page.locator(".status");
    this.remark = page.locator(".remark");
    this.toast = page.locator("#app .toast:not(:empty)");
    this.connection = page.locator(".link");
    this.drawn = page.locator('[data-state="drawn"]');
    this.preview = page.locator('[data-state="preview"]');
    this.sheet = page.getByRole("dialog");
  }

  async open(path = "/") {
    await this.page.goto(this.origin + path);
    await this.ready();
    return this;
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  async ready() {
    await this.page.locator("#app:not([inert])").waitFor();
  }

  /** Another tab of the same browser. */
  async newTab(path) {
    return new Person(await this.page.context().newPage(), this).open(path);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  line(number) {
    return this.page.locator(`[data-line="${number}"]`);
  }

  box(number) {
    return this.page.locator(`[data-box="${number}"]`);
  }

  card(seat) {
    return this.page.locator(".card").nth(seat);
  }

  async hit(target) {
    await target.waitFor();
    await this.#pace.run(this.page.url(), () => (this.touch ? target.tap() : target.click()));
  }

  async press(name) {
    await this.hit(this.button(name));
  }

  async follow(name) {
    await this.hit(this.page.getByRole("link", { name, exact: true }));
  }

  /** From the home screen, asks for a fast 3x3 game against a stranger. */
  async seek() {
    await this.press("Play online");
    await this.hit(this.sheet.getByRole("button", { name: "3×3 Fast" }));
  }

  async rename(name) {
    await this.open("/me");
    await this.page.getByLabel("Your name").fill(name);
    await this.press("Save");
    await expect(this.toast).toHaveText(/Name saved|visible character/);
  }

  /** A seat's clock as shown, in seconds. */
  async clock(seat) {
    return (await this.card(seat).getByRole("timer").textContent()).split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
  }

  async centre(target) {
    const { x, y, width, height } = await target.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  }

  async hitAt({ x, y }) {
    await (this.touch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  /** Waits for the turn, taps the line, and confirms it if that is asked for. */
  async draw(number) {
    await this.page.locator(".surface.playable").waitFor();
    await this.hitAt(await this.centre(this.line(number)));
    await expect(this.line(number)).not.toHaveAttribute("data-state", "open");
    if (await this.preview.count()) await this.hitAt(await this.centre(this.page.locator("#confirm")));
    await expect(this.line(number)).toHaveAttribute("data-state", "drawn");
  }

  async drawAll(lines) {
    for (const line of lines) await this.draw(line);
  }

  /** Waits for this person's turn or the round's end, and says whether it is the turn. */
  async canMove() {
    await this.page.locator(".surface.playable, .dock.result").first().waitFor();
    return (await this.page.locator(".dock.result").count()) === 0;
  }

  async drawAny() {
    await this.draw(await this.page.locator('[data-state="open"]').first().getAttribute("data-line"));
  }

  async playOut() {
    while (await this.canMove()) await this.drawAny();
  }

  drawnLines() {
    return this.drawn.evaluateAll((lines) => lines.map((line) => Number(line.dataset.line)));
  }

  async pick(label) {
    await this.hit(this.sheet.getByRole("radio", { name: label }));
  }

  /** Picks from a named group of radio buttons. */
  async pickFrom(group, label) {
    const radio = this.page.getByRole("group", { name: group, exact: true }).getByRole("radio", { name: label, exact: true });
    await this.hit(radio);
    await expect(radio).toBeChecked();
  }

  /** Starts a local game from the set-up sheet. */
  async choose(opponent, board) {
    await this.hit(this.page.locator("button.chip"));
    await this.pick(opponent);
    if (board) await this.pick(board);
    await this.press("Start");
  }

  /** Makes a room, and returns its path. */
  async host(seats = 2) {
    await this.press("Play a friend");
    await this.page.waitForURL(/\/r\/\w{6}$/);
    if (seats > 2) await this.pickFrom("Players", String(seats));
    await expect(this.page.locator(".card")).toHaveCount(seats);
    return new URL(this.page.url()).pathname;
  }

  async join(path) {
    await this.open(path);
    await this.press("Join");
    await expect(this.page.locator(".cover")).toBeHidden();
  }

  /** As when a phone is unlocked. */
  async wake() {
    await this.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));
  }

  /** Needs `page.clock.install()` first. From here on, timers fire only as the test runs them. */
  async pauseTime() {
    await this.page.clock.pauseAt((await this.page.evaluate(() => Date.now())) + 1500);
  }

  /** Puts a round into storage, as an earlier visit would have. */
  async restore({ mode = "two_players", side = 3, moves = [], first = 0, seed = 1, take_backs = 3 }) {
    const game = { grid: { cols: side, rows: side }, seats: mode.group?.length ?? 2, first, moves };
    const item = JSON.stringify({ version: 1, data: { mode, seed, round: first + 1, take_backs, game } });
    await this.page.evaluate((item) => localStorage.setItem("dots:/round", item), item);
    await this.reload();
  }
}
