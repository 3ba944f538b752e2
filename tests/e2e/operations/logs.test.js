/** @file What a node logs, and that it plays on when nobody reads it. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, it } from 'node:test';

import { metricsReach, scrape } from './scrape.js';
import { Child, output } from '../support/child.js';
import { scratchFolder } from '../support/cluster.js';
import { Match, WIN_FOR_SEAT_0 } from '../support/match.js';
import { NO_INCIDENTS } from '../support/node.js';
import { flags } from '../support/program.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

describe('the log', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const line = (fits) => until('a line', () => sandbox.node.log.find(fits));

  async function assertLogged(reply, fields) {
    const id = reply.headers['x-request-id'];
    assert.match(id, /^r_[0-9a-f]{16}$/);
    const found = await line(({ request }) => request === id);
    const { time, took_ms } = found;
    assert(took_ms >= 0);
    assert.deepEqual(found, { time, message: 'request', request: id, took_ms, ...fields });
  }

  it("has each change under the reply's request id, with its match and player", async () => {
    const player = await sandbox.player();
    const headers = { 'x-request-id': 'forged' };
    const opened = await player.post('/v1/lobbies', { stake: 500 }, { headers });
    const { id } = bodyOf(opened, 201);
    const common = { level: 'info', method: 'POST', match: id, player: player.id };
    await assertLogged(opened, { ...common, route: '/v1/lobbies', status: 201 });

    await player.leave({ id });
    const refused = await player.post(`/v1/lobbies/${id}/join`);
    const { status, code } = problemOf(refused, 409, 'lobby_closed');
    await assertLogged(refused, { ...common, route: '/v1/lobbies/{id}/join', status, code });
  });

  it('has the start and the end of a match, and no move, read or stray request', async () => {
    const match = await Match.start(await sandbox.players(2));
    const started = await line((found) => found.match === match.id && found.seq === 1);
    assert.deepEqual([started.message, started.stake], ['match started', 500]);
    await match.read();
    problemOf(await sandbox.node.request('POST', '/nowhere'), 404, 'not_found');
    await match.play(...WIN_FOR_SEAT_0);
    const ended = await line(({ message }) => message === 'match ended');
    assert.deepEqual([ended.match, ended.outcome, ended.reason], [match.id, 'win', 'goal']);
    const { log, child } = sandbox.node;
    assert.deepEqual(log.slice(log.findIndex(({ seq }) => seq === 1)), [started, ended]);
    assert.equal(child.stderr.trimEnd().split('\n').length, log.length);
  });

  it('has those too at the level debug, but no path or query of a client', async () => {
    await sandbox.node.restart({ 'log-level': 'debug' });
    const match = await sandbox.match();
    await match.play('e2');
    await line((found) => found.match === match.id && found.move === 'e2');
    await assertLogged(await sandbox.node.request('GET', '/secret?token=secret'), {
      level: 'debug',
      status: 404,
      code: 'not_found',
    });
  });

  it('loses lines, and no time, while its reader is stuck', async () => {
    const { node } = sandbox;
    const [host, port] = node.address.split(':');
    const dropped = async () => (await scrape(node)).values.barricade_log_lines_dropped_total;
    node.child.process.stderr.pause();
    await until('the pipe and the buffers to fill', async () => {
      const flood = net.connect(port, host).resume();
      const request = (last) => `GET /nowhere HTTP/1.1\r\nHost: a\r\n${last}\r\n`;
      flood.write(request('').repeat(1000) + request('Connection: close\r\n'));
      await once(flood, 'close');
      return (await dropped()) > 0;
    });

    const match = await sandbox.match();
    await match.play(...WIN_FOR_SEAT_0);
    assert.equal((await match.ended()).result.reason, 'goal');

    node.child.process.stderr.resume();
    await line(({ message }) => message === 'log lines dropped');
    const reported = () =>
      node.log.reduce((sum, { message, count }) => sum + (/dropped/.test(message) ? count : 0), 0);
    await metricsReach(node, { log_lines_dropped_total: (count) => count === reported() });
  });

  it('lets a node start on a pipe that is full already', async () => {
    const { node, database } = sandbox;
    await node.stop();
    const fifo = path.join(scratchFolder(), 'output');
    await output('mkfifo', [fifo]);
    const filler = fs.openSync(fifo, fs.constants.O_RDWR | fs.constants.O_NONBLOCK);
    assert.throws(() => fs.writeFileSync(filler, Buffer.alloc(2 ** 21)), { code: 'EAGAIN' });

    const settings = {
      ...NO_INCIDENTS,
      listen: node.address,
      sandbox: 'on',
      'database-url': database.url,
    };
    const serve = [process.env.BARRICADE, 'serve', ...flags(settings)];
    const child = new Child('sh', ['-c', 'exec "$@" >"$0" 2>&1', fifo, ...serve]);
    const isReady = () =>
      node.request('GET', '/readyz').then(
        ({ status }) => status === 200,
        () => false,
      );
    await until('the node to be ready', isReady);
    await sandbox.player();
    child.signal('SIGTERM');
    assert.equal((await child.ended()).code, 0);
    fs.closeSync(filler);
  });
});
