/** @file A signed-in player, with the calls that tests make all the time. */
import { bodyOf } from './rest.js';

export class Player {
  /** @type {import('./socket.js').Socket} the one that `attach` opened last */
  socket;

  /**
   * @param {import('./node.js').Node} node where its calls go; may be changed later
   * @param {{from?: string}} [options] a local address in 127.0.0.0/8
   */
  static async signIn(node, username, { from } = {}) {
    const reply = await node.request('POST', '/v1/sandbox/sign-in', { body: { username }, from });
    const { token, player } = bodyOf(reply);
    return Object.assign(new Player(), player, { node, token, from });
  }

  request(method, target, options) {
    return this.node.request(method, target, { token: this.token, from: this.from, ...options });
  }

  get(target) {
    return this.request('GET', target);
  }

  post(target, body, options) {
    return this.request('POST', target, { body, ...options });
  }

  /** The body of a GET that must succeed. */
  async read(target) {
    return bodyOf(await this.get(target));
  }

  /** Every page of a list, each as its items. */
  async pages(path, limit) {
    const pages = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await this.read(`${path}?limit=${limit}&cursor=${encodeURIComponent(cursor)}`);
      pages.push(page.items);
      cursor = page.next;
    }
    return pages;
  }

  /** `[available, in_play]`. */
  async money() {
    const wallet = await this.read('/v1/wallet');
    return [wallet.available, wallet.in_play];
  }

  /** The id of the lobby or match where it holds a seat, or null. */
  async seatedAt() {
    return (await this.read('/v1/me')).match_id;
  }

  /** Opens a lobby, and returns it. */
  async host(terms = { stake: 500 }) {
    return bodyOf(await this.post('/v1/lobbies', terms), 201);
  }

  async join({ id, code }) {
    return bodyOf(await this.post(`/v1/lobbies/${id}/join`, code && { code }));
  }

  async leave({ id }) {
    return bodyOf(await this.post(`/v1/lobbies/${id}/leave`));
  }

  /** A new socket that has been welcomed. Takes the options of `Socket.open`. */
  async connect(options) {
    const socket = await this.node.open({ from: this.from, ...options });
    socket.send({ type: 'auth', token: this.token });
    await socket.next('welcome');
    return socket;
  }

  /**
   * Attaches on a new socket, which becomes `socket`, and returns the answer: `state`, `synced`,
   * `redirect` or `error`. Takes `after`, `hints`, a `socket` to use instead, and the options of
   * `Socket.open`.
   */
  async attach(id, { after, hints, socket, ...options } = {}) {
    this.socket = socket ?? (await this.connect(options));
    this.socket.send({ type: 'attach', id, after, hints });
    return this.socket.next(['state', 'synced', 'redirect', 'error']);
  }
}
