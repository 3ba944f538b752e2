/** @file Stands between a page and its node's sockets, to cut them and to hold messages up. */

export class SocketProxy {
  /** Every message that the page has sent, and every one that it was given. */
  sent = [];
  received = [];
  /** Gets each message of the page and a function that passes it on. May be replaced. */
  upstream = (_message, pass) => pass();
  /** The same, for each message of the server. */
  downstream = (_message, pass) => pass();
  #links = [];
  #refusing = false;

  /** @param {import('playwright-core').Page} page one that has yet to load */
  insert(page) {
    return page.routeWebSocket(/\/v1\/ws$/, (client) =>
      this.#refusing ? client.close() : this.#link(client),
    );
  }

  #link(client) {
    const link = { client, server: client.connectToServer(), silent: false };
    this.#links.push(link);
    client.onMessage((text) => {
      this.sent.push(JSON.parse(text));
      return link.silent || this.upstream(JSON.parse(text), () => link.server.send(text));
    });
    link.server.onMessage(
      (text) => link.silent || this.downstream(JSON.parse(text), () => this.#give(client, text)),
    );
  }

  #give(client, text) {
    client.send(text);
    this.received.push(JSON.parse(text));
  }

  /** Gives the page a message, as if from the server. */
  tell(message) {
    this.#give(this.#links.at(-1).client, JSON.stringify(message));
  }

  countSent(type) {
    return this.sent.filter((message) => message.type === type).length;
  }

  /** Closes every socket, and each new one until `mend`. */
  cut() {
    this.#refusing = true;
    // Or what the page sends meanwhile would be passed to a socket that is closing.
    this.silence();
    const ends = this.#links.splice(0).flatMap(({ client, server }) => [client, server]);
    return Promise.all(ends.map((end) => end.close()));
  }

  mend() {
    this.#refusing = false;
  }

  /** The open sockets carry nothing from now on, and stay open. New ones work. */
  silence() {
    this.#links.forEach((link) => (link.silent = true));
  }
}
