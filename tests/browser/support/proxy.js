import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { expect } from "@playwright/test";
import { INSECURE_HOST as HOST } from "./browser.js";
import { freePort } from "./ports.js";

/** scripts/setup unpacks a missing proxy into target/tools. */
const PATH = [resolve("target/tools"), process.env.PATH, "/usr/sbin"].join(delimiter);
const SUB_PATH = "/games/dots";

/** A file from deploy/, with each of these edits made. An edit that finds nothing is an error. */
function shipped(name, edits) {
  return edits.reduce((text, [before, after]) => {
    const edited = text.replaceAll(before, after);
    if (edited === text) throw new Error(`deploy/${name} has no ${before}`);
    return edited;
  }, readFileSync(join("deploy", name), "utf8"));
}

/** A real proxy with TLS on a free loopback port, run from the configuration that is shipped. */
class Proxy {
  folder = mkdtempSync(join(tmpdir(), "dots-proxy-"));
  log = "";

  /** `edits` change the directives that pass requests on. */
  constructor(server, { subPath = false, edits = [] } = {}) {
    Object.assign(this, { subPath, edits: [["127.0.0.1:8080", `127.0.0.1:${server.port}`], ...edits] });
  }

  async start() {
    [this.port, this.plainPort] = [await freePort(), await freePort()];
    this.url = `https://${HOST}:${this.port}${this.subPath ? SUB_PATH : ""}`;
    const [program, ...args] = this.configure();
    this.process = spawn(program, args, { env: { PATH, HOME: this.folder }, stdio: ["ignore", "ignore", "pipe"] });
    this.exited = once(this.process, "exit");
    this.process.stderr.on("data", (text) => (this.log += text));
    await expect.poll(() => this.status("/healthz").catch(() => this.log), { intervals: [50] }).toBe(200);
    return this;
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  /** The status of a GET, which may come `from` any loopback address. */
  async status(path, { from, headers } = {}) {
    const lookup = (host, options, found) => found(null, "127.0.0.1", 4);
    const request = get(this.url + path, { lookup, family: 4, localAddress: from, headers, agent: false, rejectUnauthorized: false });
    const [response] = await once(request, "response");
    return response.resume().statusCode;
  }

  async stop() {
    this.process?.kill();
    await this.exited;
    rmSync(this.folder, { recursive: true });
  }
}

export class Nginx extends Proxy {
  configure() {
    const certify = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${HOST} -keyout privkey.pem -out fullchain.pem`;
    execFileSync("openssl", certify.split(" "), { cwd: this.folder, stdio: "pipe" });
    mkdirSync(join(this.folder, "snippets"));
    this.write("snippets/dots-and-boxes.conf", shipped("nginx/proxy.conf", this.edits));
    const site = shipped("nginx/site.conf", [
      ["/etc/letsencrypt/live/dots.example.com", this.folder],
      ["dots.example.com", HOST],
      [/listen \[::\].*/g, ""],
      ["listen 80", `listen 127.0.0.1:${this.plainPort}`],
      ["listen 443", `listen 127.0.0.1:${this.port}`],
      ...(this.subPath ? [["location / ", `location ${SUB_PATH}/ `]] : []),
    ]);
    const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ");
    const main = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${scratch}\n${site} }`;
    return ["nginx", "-p", this.folder, "-e", "stderr", "-c", this.write("nginx.conf", main)];
  }
}

export class Caddy extends Proxy {
  configure() {
    const site = shipped(this.subPath ? "caddy/sub-path.Caddyfile" : "caddy/Caddyfile", [["dots.example.com", HOST], ...this.edits]);
    // It signs its own certificate, and touches nothing beyond its folder and two loopback ports.
    const options = ["admin off", "local_certs", "skip_install_trust", "ocsp_stapling off", "default_bind 127.0.0.1"];
    options.push(`https_port ${this.port}`, `http_port ${this.plainPort}`);
    return ["caddy", "run", "--adapter", "caddyfile", "--config", this.write("Caddyfile", `{\n${options.join("\n")}\n}\n${site}`)];
  }
}
