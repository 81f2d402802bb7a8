import { setTimeout as sleep } from "node:timers/promises";
import { poll } from "./waiting.js";

const DOUBLE_TAP_MS = 120;
/** How long a step waits for a line to arrive, or for a computer to move. */
const TURN_WAIT_MS = 900;
const MOST_TABS = 3;
const TYPED = ["Mia", "Ann", "  ", "Lucía 🎲", "مريم", "<b>x</b>", "A name that is far too long to fit", "K7M2QX", "2x2 a2 b1"];

const canDraw = (screen) => Boolean(screen?.isReady && screen.table?.isPlayable && !screen.table.isCovered && !screen.sheet);

/** Taps a point once or twice. The second tap lands on whatever is there by then. */
async function tapTimes(tab, point, times) {
  if (times === 2) await Promise.all([tab.tap(point), sleep(DOUBLE_TAP_MS)]);
  await tab.tap(point);
}

/** Controls that lead on are likelier than those that lead away, and new ones likelier than those already used. */
function controlWeight(walk, control) {
  const isNew = !walk.tapped.includes(controlName(control));
  const prominence = control.isPrimary ? 2 : control.isNavigation ? 0.15 : 1;
  return (prominence * (isNew ? 3 : 1)) / control.alternatives;
}

/** A control's name without the names and numbers in it, so that it counts once in the summary. */
function controlName({ name, isListItem }) {
  return isListItem ? "(a row of a list)" : name.replace(/\d+/g, "N").replace(/ as .*/, " as …");
}

async function useControl({ walk, tab, screen, random, did }) {
  const control = random.pick(screen.controls, (control) => controlWeight(walk, control));
  const point = control && (await tab.locate(control));
  if (!point) return;
  walk.tapped.push(controlName(control));
  if (/forget/i.test(control.name)) tab.walker.hasForgottenPlayer = true;
  const { keyboard } = tab.page;
  if (control.kind === "field") {
    const wantsLink = /link|code/i.test(control.name) && walk.links.size > 0 && random.chance(0.8);
    const text = wantsLink ? tab.walker.origin + random.pick([...walk.links]) : random.pick(TYPED);
    did("fill", `"${control.name}" with "${text}"`);
    await tab.tap(point);
    await tab.attempt(keyboard.press("ControlOrMeta+a"));
    await tab.attempt(keyboard.insertText(text));
    if (random.chance(0.8)) await tab.attempt(keyboard.press("Enter"));
  } else if (control.kind === "select") {
    did("choose", `in "${control.name}"`);
    await tab.tap(point);
    await tab.attempt(keyboard.press(random.pick(["ArrowUp", "ArrowDown"])));
    await tab.attempt(keyboard.press("Enter"));
  } else {
    const times = random.chance(0.35) ? 2 : 1;
    did(times === 2 ? "double tap" : "tap", `"${control.name}"`);
    await tapTimes(tab, point, times);
  }
}

async function drawLine({ tab, screen, random, did }) {
  const line = random.pick(screen.table.open);
  const times = random.chance(0.1) ? 2 : 1;
  did("draw", `line ${line.number}${times === 2 ? " with a double tap" : ""}`);
  await tab.draw(screen.table, line, (point) => tapTimes(tab, point, times));
}

async function pressEscape({ tab, did }) {
  did("escape");
  await tab.attempt(tab.page.keyboard.press("Escape"));
}

function navigation(name, method, ...args) {
  return ({ tab, did }) => {
    did(name);
    return tab.navigate(method, ...args);
  };
}

async function returnToStart({ tab, walker, did }) {
  did("return", `to ${walker.startPath}`);
  await tab.open(walker.startPath);
}

async function followLink({ walk, tab, random, did }) {
  const path = random.pick([...walk.links]);
  did("follow a link", path);
  await tab.open(path);
}

async function openTab({ walker, screen, random, did }) {
  const path = random.pick([walker.startPath, screen.isElsewhere ? "/" : screen.path, "/", "/me"]);
  did("open a tab", `at ${path}`);
  await walker.openTab(path);
}

function switchTab({ walker, random, did }) {
  walker.bringToFront(random.pick(walker.tabs.slice(0, -1)));
  did("switch tabs", `to ${walker.tab.name}`);
}

async function closeTab({ walker, tab, did }) {
  did("close a tab");
  await walker.closeTab(tab);
}

/** Until this person's next action. */
async function lookAway({ tab, did }) {
  did("look away");
  await tab.setHidden(true);
}

function loseNetwork({ walker, random, did }) {
  const how = random.pick(["refused", "silent", "one-way"]);
  did("go offline", `(${how})`);
  walker.goOffline(how);
}

function regainNetwork({ walker, did }) {
  did("go online");
  walker.goOnline();
}

function cutConnections({ walker, did }) {
  did("cut connections");
  walker.disturbLoads();
  walker.network.cut();
}

async function restartServer({ walk, did }) {
  did("kill the server");
  for (const walker of walk.walkers) walker.disturbLoads();
  await walk.server.kill();
  await walk.server.start();
}

/** Lets clocks and absences run out, and pages notice a silent network. */
async function idle({ random, did }) {
  const seconds = random.pick([1, 3, 8]);
  did("idle", `for ${seconds} s`);
  await sleep(1000 * seconds);
}

/** What a person may do at this screen, each with its weight. */
function choices({ walk, walker, screen }) {
  const isLost = !screen.isReady;
  const isAway = screen.path !== walker.startPath;
  const hasOtherTabs = walker.tabs.length > 1;
  return [
    [useControl, isLost ? 0 : screen.sheet ? 150 : 50],
    [drawLine, canDraw(screen) ? 10 : 0],
    [pressEscape, screen.sheet ? 10 : 0],
    [navigation("reload", "reload"), 3],
    [navigation("back", "goBack"), isAway ? 5 : 1],
    [navigation("forward", "goForward"), isLost ? 5 : 1],
    [navigation("leave", "goto", "about:blank"), isLost ? 0 : 1],
    [returnToStart, isLost ? 30 : isAway ? 15 : 0],
    [followLink, walk.links.size > 0 ? 3 : 0],
    [openTab, walker.tabs.length < MOST_TABS ? 1.5 : 0],
    [switchTab, hasOtherTabs ? 8 : 0],
    [closeTab, hasOtherTabs ? 3 : 0],
    [lookAway, isLost ? 0 : 3],
    [loseNetwork, walker.isOnline ? 4 : 0],
    [regainNetwork, walker.isOnline ? 0 : 30],
    [cutConnections, walker.isOnline ? 2 : 0],
    [restartServer, 1],
    [idle, walker.isOnline ? 1 : 8],
  ];
}

/** Finds a tab in which a line can be drawn. While a round is under way, it waits a moment for one. */
async function findMover(walk, random) {
  let movers;
  const hasMoverOrNoRound = async () => {
    const tabs = walk.walkers.map((walker) => walker.tab);
    const looks = await Promise.all(tabs.map(async (tab) => ({ tab, screen: await tab.look() })));
    movers = looks.filter(({ screen }) => canDraw(screen));
    const isUnderWay = ({ screen }) => screen?.table?.litSeats.length > 0 && !screen.table.result && !screen.table.isPlayable;
    const isHeldUp = ({ screen }) => !screen || screen.table?.isPlayable || screen.waitsFor;
    return movers.length > 0 || !looks.some(isUnderWay) || looks.some(isHeldUp);
  };
  await poll(hasMoverOrNoRound, TURN_WAIT_MS);
  return random.pick(movers, ({ screen }) => (screen.path === "/" ? 1 : 4));
}

/** Does one thing at a tab, and notes it in the walk's steps. */
async function act(action, { walk, tab, screen, random }) {
  const did = (name, detail = "") => {
    walk.actions.push(name);
    walk.note(`${tab.name} at ${screen.path}${screen.sheet ? ` in "${screen.sheet.title}"` : ""}: ${name} ${detail}`);
  };
  const { walker } = tab;
  await tab.setHidden(false);
  await action({ walk, walker, tab, screen, random, did });
  for (const behind of walker.tabs.slice(0, -1)) await behind.setHidden(true);
}

/** Draws a few lines, each wherever it is someone's turn. Without this, few rounds would come to an end. */
async function playOn(walk, random) {
  for (let left = random.pick([1, 2, 4, 8]); left > 0; left -= 1) {
    const mover = await findMover(walk, random);
    if (!mover) return;
    await act(drawLine, { walk, random, ...mover });
  }
}

async function doAnything(walk, { tab }, random) {
  const isHasty = random.chance(0.25);
  const screen = (await (isHasty ? tab.lookWhenLoaded() : tab.lookWhenConnected())) ?? { isElsewhere: true, path: "(loading)" };
  const [action] = random.pick(choices({ walk, walker: tab.walker, screen }), ([, weight]) => weight);
  await act(action, { walk, tab, screen, random });
}

/** Takes random steps, and stops early at a fault. A step is one action of any kind, often after some play. */
export async function takeSteps(walk, count) {
  await Promise.all(walk.tabs.map((tab) => tab.lookWhenConnected()));
  let walker;
  for (let step = 1; step <= count && walk.faults.size === 0; step += 1) {
    const random = walk.random(step);
    // People tend to do several things in a row.
    if (!walker || random.chance(0.35)) walker = random.pick(walk.walkers);
    if (step === 1 || random.chance(0.3)) await playOn(walk, walk.random(`${step}/play`));
    await doAnything(walk, walker, random);
  }
}
