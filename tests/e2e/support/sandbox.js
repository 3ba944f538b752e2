/**
 * @file Where a test starts: a migrated database and a node, torn down with the test. Teardown
 * fails the test unless every node exits cleanly, every message kept to the OpenAPI file, and the
 * ledger audit passes.
 *
 *     const sandbox = await Sandbox.start(t, { 'turn-ms': 2000 });
 *     const match = await sandbox.match({ stake: 500 });
 *     await match.play('e2', 'e8');
 */
import assert from 'node:assert/strict';
import { after, before } from 'node:test';

import { Cluster, TEMPLATE } from './cluster.js';
import { Database } from './database.js';
import { Match } from './match.js';
import { Node } from './node.js';
import { Player } from './player.js';

const HOUR_MS = 3_600_000;

/** Settings under which nothing runs out while a test looks on. */
export const NO_TIMEOUTS = {
  'turn-ms': HOUR_MS,
  'reconnect-ms': HOUR_MS,
  'ready-ms': HOUR_MS,
  'silence-ms': HOUR_MS,
  'lease-ms': 60_000,
};

export const EVERY_FORMAT_STAKED = { 'staked-formats': 'duel,teams,four' };

export class Sandbox {
  /** @type {Cluster} */
  cluster;
  /** @type {Database} */
  database;
  /** @type {Node[]} */
  nodes = [];
  #settings;
  #ownsCluster;
  #signedIn = 0;

  /**
   * @param {import('node:test').TestContext} t
   * @param {object} [settings] flags without their dashes, on top of NO_INCIDENTS in node.js
   * @param {{ownCluster?: boolean}} [options] for a test that stops or freezes PostgreSQL
   */
  static async start(t, settings, options) {
    const sandbox = new this();
    t.after(() => sandbox.close());
    return sandbox.open(settings, options);
  }

  /** One sandbox for all the tests of the enclosing `describe`. */
  static forSuite(settings) {
    const sandbox = new this();
    before(() => sandbox.open(settings));
    after(() => sandbox.close());
    return sandbox;
  }

  /** With `close`, for those who manage its life themselves. */
  async open(settings = {}, { ownCluster = false } = {}) {
    this.#settings = settings;
    this.#ownsCluster = ownCluster;
    this.cluster = await (ownCluster ? Cluster.create() : Cluster.shared());
    this.database = await Database.migrated(this.cluster);
    await this.addNode();
    return this;
  }

  /** Opens it with the clock of the file's shared cluster set to `date`. */
  async openAt(date, settings) {
    const cluster = await Cluster.shared();
    await cluster.restartAt(date);
    // The template was migrated by the true clock, so its jobs might not be due for a long time.
    const server = new Database(cluster.url('postgres'));
    await server.run(`drop database ${TEMPLATE}`);
    await server.run(`create database ${TEMPLATE}`);
    return this.open(settings);
  }

  /** The first node. */
  get node() {
    return this.nodes[0];
  }

  /** Starts another node on the same database. */
  addNode(settings = {}) {
    const node = new Node(this.database.url, { ...this.#settings, ...settings });
    this.nodes.push(node);
    return node.start();
  }

  /** A new player with 10,000. `from` is a local address in 127.0.0.0/8. */
  player({ node = this.node, username = `player_${++this.#signedIn}`, from } = {}) {
    return Player.signIn(node, username, { from });
  }

  /** One by one, so that their ids, which break ties and order locks, are the same in each run. */
  async players(count, options) {
    const players = [];
    while (players.length < count) {
      players.push(await this.player(options));
    }
    return players;
  }

  /** A started match between new players, as many as its terms leave seats for. */
  async match(terms, options) {
    const seats = (terms?.format ?? 'duel') === 'duel' ? 2 : 4;
    const count = terms?.one_device ? 1 : seats - (terms?.computers?.length ?? 0);
    return Match.start(await this.players(count, options), terms);
  }

  /** Runs `act`, and asserts that no row of any table changed meanwhile. */
  async assertUnchangedBy(act) {
    const rows = await this.database.snapshot();
    await act();
    assert.deepEqual(await this.database.snapshot(), rows);
  }

  async close() {
    if (!this.database) {
      return;
    }
    if (this.#ownsCluster) {
      await (this.cluster.running ? this.cluster.signal('SIGCONT') : this.cluster.start());
    }
    await this.database.releaseAll();
    const stops = await Promise.allSettled(this.nodes.map((node) => node.stop()));
    const sockets = this.nodes.flatMap((node) => node.sockets);
    sockets.forEach(({ ws }) => ws.terminate());

    stops.forEach(({ reason }) => assert.ifError(reason));
    sockets.forEach(({ breach }) => assert.ifError(breach));
    await this.database.audit();
    if (this.#ownsCluster) {
      await this.cluster.stop();
    }
  }
}
