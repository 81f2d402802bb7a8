/** Messages after which a player has something to lose. */
const DEEDS = ["create", "join", "seek", "move", "rename", "create_event", "join_event"];

/**
 * Which player each token stands for, and whose it is. All of it is learnt from the pages' sockets, so it does not
 * depend on how a browser stores its tokens.
 */
export class Players {
  #byToken = new Map();
  /** Whether a rename or an erasure has been asked for, either of which rewords results. */
  namesMayChange = false;

  /** The player with this token, who is new if the token is. */
  withToken(token, name) {
    if (!this.#byToken.has(token)) {
      this.#byToken.set(token, { name, tokens: [token], owners: new Set(), revokers: new Set(), isErased: false });
    }
    return this.#byToken.get(token);
  }

  /** The players that someone has used and nobody has chosen to erase. */
  worthKeeping() {
    return [...new Set(this.#byToken.values())].filter((player) => player.owners.size > 0 && !player.isErased);
  }

  /** Follows a message from a page. `socket` is the same object for all messages of one socket. */
  noteSent(socket, message) {
    const [kind] = Object.keys(message);
    (socket.sent ??= new Set()).add(kind);
    if (kind === "hello") socket.offeredToken = message.hello.token;
    if (kind === "whois") socket.walker.hasMetAnotherPlayer = true;
    if (kind === "rename" || kind === "erase") this.namesMayChange = true;
    this.#update(socket);
  }

  /** Follows a message to a page. */
  noteReceived(socket, { welcome, token }) {
    if (welcome) {
      socket.token = welcome.token;
      socket.player = this.withToken(welcome.token, welcome.name);
      this.#update(socket);
    } else if (token) {
      socket.player.tokens.push(token.token);
      this.#byToken.set(token.token, socket.player);
    }
  }

  /** A page sends without waiting for its welcome, so what it has sent is applied again once the player is known. */
  #update({ walker, player, token, offeredToken, sent }) {
    if (!player) return;
    if (sent.has("erase")) player.isErased = true;
    if (sent.has("new_token")) player.revokers.add(walker);
    // A page may turn down a player that it was given in place of the one that it asked for.
    const isAsAsked = !offeredToken || offeredToken === token;
    if (!isAsAsked) walker.hasMetAnotherPlayer = true;
    if (isAsAsked && DEEDS.some((deed) => sent.has(deed))) player.owners.add(walker);
  }
}
