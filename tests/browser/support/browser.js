import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** CHROMIUM, else one on PATH. With neither, Playwright uses its own. */
const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find(existsSync);

/** A name for loopback that is an insecure origin, just as a LAN address is. */
export const INSECURE_HOST = "phone.test";

export const launchOptions = {
  executablePath,
  args: [`--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`, "--disable-gpu", "--disable-quic"],
};

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 }, hasTouch: false, isMobile: false };
