import { once } from "node:events";
import { connect, createServer } from "node:net";

/** One device's way to the server, which a test can break as real networks break. */
export class Network {
  /** How many WebSocket upgrades have been asked for. */
  upgrades = 0;
  /** The path of each GET, in order. */
  requests = [];
  /** What becomes of new connections: "pass", "refuse", "swallow", or "hold" (upgrade, then nothing). */
  mode = "pass";
  delayMs = 0;
  #links = new Set();

  async start(server) {
    this.listener = createServer({ noDelay: true }, (client) => this.#relay(client, server.port)).listen(0, "127.0.0.1");
    await once(this.listener, "listening");
    this.port = this.listener.address().port;
    return this;
  }

  #relay(client, port) {
    const { mode } = this;
    const server = connect({ port, host: "127.0.0.1", noDelay: true });
    const link = { client, server, up: mode !== "swallow", down: true };
    this.#links.add(link);
    const later = (action) => (this.delayMs ? setTimeout(action, this.delayMs) : action());
    client.on("data", (bytes) => {
      if (bytes.includes("Upgrade: websocket")) this.upgrades += 1;
      this.requests.push(...(String(bytes).match(/(?<=^GET )\S+/) ?? []));
      if (mode === "refuse") client.destroy();
      else if (link.up) later(() => server.write(bytes));
    });
    server.on("data", (bytes) => {
      if (link.down) later(() => client.write(bytes));
      if (mode === "hold" && bytes.includes("101 Switching")) link.up = link.down = false;
    });
    client.on("error", () => {}).on("close", () => link.up && later(() => server.end()));
    server.on("error", () => {}).on("close", () => link.up && link.down && later(() => client.end()));
  }

  /** Stops forwarding on the open connections, and leaves both ends believing in them. */
  blackhole({ up = false, down = false } = {}) {
    for (const link of this.#links) Object.assign(link, { up, down });
  }

  /** Closes the open connections, so that both ends know. */
  cut() {
    for (const { client, server } of this.#links) {
      client.destroy();
      server.destroy();
    }
    this.#links.clear();
  }

  goDown() {
    this.mode = "refuse";
    this.cut();
  }

  stop() {
    this.listener.close();
    this.cut();
  }
}
