import { once } from "node:events";
import { PATIENCE_MS, within } from "./waiting.js";

/** A socket straight to the server, for setting a scene and for asking what is true. */
export class Client {
  #waiting = [];

  /** Connects as a new player, or as the one whose `token` is in the hello. */
  static async connect(server, hello = {}) {
    const client = new Client(new WebSocket(`ws://127.0.0.1:${server.port}/ws`));
    await once(client.socket, "open");
    client.token = (await client.demand({ hello: { version: 1, ...hello } }, "welcome")).token;
    return client;
  }

  constructor(socket) {
    this.socket = socket;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#waiting = this.#waiting.filter((take) => !take(message));
    };
  }

  /** Sends a message, and returns the body of the next one of this kind, or `{ error }` for a refusal. */
  async ask(message, kind) {
    const answer = new Promise((resolve) => {
      this.#waiting.push((heard) => {
        const isMine = heard.error || heard[kind];
        if (isMine) resolve(heard[kind] ?? heard);
        return isMine;
      });
    });
    this.socket.send(JSON.stringify(message));
    const body = await within(PATIENCE_MS, answer);
    if (!body) throw new Error(`the server did not answer ${JSON.stringify(message)}`);
    return body;
  }

  /** As `ask`, but a refusal is an error. */
  async demand(message, kind) {
    const body = await this.ask(message, kind);
    if (body.error) throw new Error(`the server refused ${JSON.stringify(message)}: ${body.error.message}`);
    return body;
  }

  close() {
    this.socket.close();
  }
}
