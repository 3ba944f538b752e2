/** @file A `barricade dev` whose books hold real matches, deposits and withdrawals. */
import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

import { Webhook } from 'standardwebhooks';

import { scratchFolder } from '../support/cluster.js';
import { Database } from '../support/database.js';
import { Match, WIN_FOR_SEAT_0 } from '../support/match.js';
import { NO_INCIDENTS, Node } from '../support/node.js';
import { Player } from '../support/player.js';
import { barricade, flags, launch, listening } from '../support/program.js';
import { bodyOf } from '../support/rest.js';
import { NO_TIMEOUTS } from '../support/sandbox.js';

export const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>&amp;';

/** Seat 0 wins, with two walls from each side on the way. */
export const WALLED_WIN = ['b3h', 'g6v', 'a7h', 'g2h', ...WIN_FOR_SEAT_0];

const NAMES = ['ada', 'bram', 'chen', 'dara', 'emil', 'femi', 'gita', 'hugo'];
const ROUNDS = 7;
const SECRET = `whsec_${randomBytes(32).toString('base64')}`;
const SETTINGS = {
  ...NO_INCIDENTS,
  ...NO_TIMEOUTS,
  'payments-secret': SECRET,
  'large-withdrawal': 2000,
};

export class BusyDev {
  /** The one that `dev` printed. */
  link;
  token;
  /** @type {Player[]} */
  players;
  /** @type {Match} the last to end, by WALLED_WIN */
  lastMatch;

  async start(settings = SETTINGS) {
    if (this.dir === undefined) {
      const parent = scratchFolder();
      fs.chmodSync(parent, 0o755);
      this.dir = path.join(parent, 'dev');
    }
    this.child = launch(['dev', ...flags({ ...settings, dir: this.dir })]);
    this.node = Object.assign(new Node(), await listening(this.child));
    [this.link, this.token] = await this.child.printed(/http\S+\/staff\/#token=(\S+)(?=\n)/);
    this.database = new Database((await this.child.printed(/psql (\S+)/))[1]);
    return this;
  }

  async stop() {
    this.node.sockets.forEach(({ ws }) => ws.terminate());
    this.child.signal('SIGTERM');
    assert.equal((await this.child.ended()).code, 0, String(this.child));
  }

  async command(...args) {
    const { code, stdout, stderr } = await barricade([...args, '--dir', this.dir]);
    assert.equal(code, 0, stdout + stderr);
    return stdout.trim();
  }

  /** The link that `dev` printed for a role. */
  async linkOf(role) {
    return (await this.child.printed(new RegExp(`^  ${role} +(http\\S+)\n`, 'm')))[1];
  }

  /** The link of a new member. */
  async linkFor(name, role) {
    const token = await this.command('staff', 'add', name, '--role', role);
    return this.link.replace(this.token, token);
  }

  async read(target) {
    return bodyOf(await this.node.request('GET', target, { token: this.token }));
  }

  async deposit(player_id, amount, reference) {
    const data = { player_id, amount, reference, currency: 'USD' };
    const body = JSON.stringify({ type: 'deposit.succeeded', data });
    const [id, at] = [randomUUID(), new Date()];
    const headers = {
      'webhook-id': id,
      'webhook-timestamp': Math.floor(at / 1000),
      'webhook-signature': new Webhook(SECRET).sign(id, at, body),
    };
    bodyOf(await this.node.request('POST', '/v1/webhooks/payments', { body, headers }));
  }

  /** Leaves two withdrawals held, two deposits in suspense and one match running. */
  async fill() {
    const players = await Promise.all(NAMES.map((name) => Player.signIn(this.node, name)));
    await Promise.all(players.map(({ id }, i) => this.deposit(id, 25_000 + 1250 * i, `pay_${i}`)));
    for (let round = 1; round <= ROUNDS; round++) {
      const duel = async (host, i) => {
        const guest = players[4 + ((i + round) % 4)];
        await (await Match.start([host, guest], { stake: 99 * round + 25 * i })).resign(i % 2);
      };
      await Promise.all(players.slice(0, 4).map(duel));
    }
    this.lastMatch = await Match.start(players.slice(0, 2), { stake: 500 });
    await this.lastMatch.play(...WALLED_WIN);
    await this.lastMatch.ended();
    await Match.start(players.slice(2, 4), { stake: 750 });

    await this.deposit('p_404', 4200, MARKUP);
    await this.deposit('nobody', 1500, 'pay_stray');
    bodyOf(await players[0].post('/v1/withdrawals', { amount: 12_345 }));
    bodyOf(await players[1].post('/v1/withdrawals', { amount: 2500 }));
    this.players = players;
    return this;
  }
}
