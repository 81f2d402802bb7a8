import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path of the first of these programs that is on PATH. */
export function findProgram(...names) {
  return process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

/** CHROMIUM, else one on PATH. With neither, Playwright uses its own. */
const executablePath = process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

/** A name for loopback that is an insecure origin, just as a LAN address is. */
export const INSECURE_HOST = "phone.test";

/** No other name resolves, so the browser calls nobody. */
const HOST_RULES = [`MAP ${INSECURE_HOST} 127.0.0.1`, "MAP * ~NOTFOUND", "EXCLUDE localhost", "EXCLUDE 127.0.0.1"];

export const launchOptions = {
  executablePath,
  args: [`--host-resolver-rules=${HOST_RULES.join(", ")}`, "--disable-gpu", "--disable-quic"],
};

/** The same engine without the browser around it, if that is installed. It opens a page for half the CPU time. */
export const shellLaunchOptions = {
  executablePath: process.env.CHROMIUM ?? findProgram("chromium-headless-shell") ?? executablePath,
  // Hinting would make text wider than it is on a phone.
  args: [...launchOptions.args, "--font-render-hinting=none"],
};

/** For a proxy whose certificate a test has made. */
export const trustingLaunchOptions = { ...shellLaunchOptions, args: [...shellLaunchOptions.args, "--ignore-certificate-errors"] };

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 }, hasTouch: false, isMobile: false };
