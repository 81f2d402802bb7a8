import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const BINARY = process.env.SERVER_BINARY ?? join(process.env.CARGO_TARGET_DIR ?? "target", "release/dots-and-boxes");

/** The real binary, on a free loopback port, with a data folder of its own. */
export class Server {
  port = 0;
  log = "";
  data = mkdtempSync(join(tmpdir(), "dots-"));

  /** Settings are named as in the environment, less the DOTS_. */
  constructor(settings = {}, binary = BINARY) {
    Object.assign(this, { settings, binary });
  }

  /** After a kill, this starts again at the same port. */
  async start() {
    const settings = { LISTEN: `127.0.0.1:${this.port}`, DATA_DIR: this.data, ...this.settings };
    const env = Object.fromEntries(Object.entries(settings).map(([name, value]) => [`DOTS_${name}`, value]));
    this.process = spawn(resolve(this.binary), ["serve"], { env, cwd: this.data, stdio: ["ignore", "pipe", "pipe"] });
    this.exited = once(this.process, "exit");
    this.banner = once(this.process.stdout, "data").then(String);
    await new Promise((listening, failed) => {
      this.exited.then(() => failed(new Error(`the server exited: ${this.log}`)), failed);
      createInterface(this.process.stderr).on("line", (line) => {
        this.log += `${line}\n`;
        const port = line.match(/listening address=.*:(\d+)$/)?.[1];
        if (port) listening((this.port = Number(port)));
      });
    });
    return this;
  }

  /** Gives an order through the admin listener, and returns the answer. */
  async admin(...order) {
    const [, address] = this.log.match(/admin listener open address=(\S+)/);
    const options = { env: { DOTS_ADMIN_LISTEN: address }, cwd: this.data };
    return (await promisify(execFile)(resolve(this.binary), ["admin", ...order], options)).stdout;
  }

  async kill(signal = "SIGKILL") {
    this.process.kill(signal);
    await this.exited;
  }

  async remove() {
    await this.kill();
    rmSync(this.data, { recursive: true });
  }
}
