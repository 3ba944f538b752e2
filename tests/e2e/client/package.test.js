/** @file The client package as its user gets it: packed, and installed in an empty folder. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';

import { COMMAND, declarations, PACKAGE } from '../../client/types.js';
import { Child, output } from '../support/child.js';
import { scratchFolder } from '../support/cluster.js';
import { OPENAPI_TEXT } from '../support/contract.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import { assertCompiles, TOOL_PATIENCE_MS } from './compile.js';

/** The tests' own copy, so that nothing is downloaded. */
const WS = fileURLToPath(new URL('../../node_modules/ws', import.meta.url));
const INSTALLED = 'node_modules/barricade-client';

describe('the packed client', () => {
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, 'lease-ms': 3000 });
  const cwd = scratchFolder();
  const installed = (name) => fs.readFileSync(join(cwd, INSTALLED, name), 'utf8');
  const url = () => `http://${sandbox.node.address}`;
  const bot = (name) =>
    new Child(process.execPath, [`${INSTALLED}/examples/bot.js`, url(), name, '500'], { cwd });

  before(async () => {
    const packed = scratchFolder();
    const npm = (...args) =>
      output('npm', [...args, '--offline', '--cache', join(packed, 'cache')], {
        cwd,
        patienceMs: TOOL_PATIENCE_MS,
      });
    const names = await npm('pack', PACKAGE, WS, '--pack-destination', packed);
    const tarballs = names.match(/\S+\.tgz$/gm).map((name) => join(packed, name));
    await npm('install', '--prefix', cwd, '--no-audit', ...tarballs);
  });

  /** What a bot printed last, once it has exited by itself. */
  async function outcomeOf(child) {
    const { code, stdout } = await child.ended();
    assert.equal(code, 0, String(child));
    return JSON.parse(stdout.trim().split('\n').at(-1));
  }

  it('has the version and the types of the OpenAPI document', async () => {
    const { version } = JSON.parse(installed('package.json'));
    assert.equal(version, JSON.parse(OPENAPI_TEXT).info.version);
    const wanted = await declarations();
    assert.deepEqual(
      fs.readdirSync(join(cwd, INSTALLED, 'types')).sort(),
      Object.keys(wanted).sort(),
    );
    for (const [name, text] of Object.entries(wanted)) {
      assert(installed(`types/${name}`) === text, `${name} is out of date. Run: ${COMMAND}`);
    }
  });

  it('types a strict TypeScript program, and the bot', async () => {
    fs.writeFileSync(join(cwd, 'bot.mjs'), installed('examples/bot.js'));
    fs.writeFileSync(join(cwd, 'process.d.ts'), 'declare const process: { argv: string[] };');
    await assertCompiles('consumer.mts', cwd, 'bot.mjs', 'process.d.ts');
  });

  it('is what the pages are served', async () => {
    const served = (name) => fetch(`${url()}/client/${name}`);
    assert.equal(await (await served('src/connection.js')).text(), installed('src/connection.js'));
    assert.equal((await served('examples/bot.js')).status, 404);
  });

  it("runs the README's example", async () => {
    const [, code] = installed('README.md').match(/```js\n([^]*?)```/);
    fs.writeFileSync(join(cwd, 'readme.mjs'), code.replace('http://127.0.0.1:8080', url()));
    assert.match(await output(process.execPath, ['readme.mjs'], { cwd }), /outcome: '(win|draw)'/);
  });

  it('has a bot that joins an open lobby', async () => {
    const host = await sandbox.player();
    const { id } = await host.host({ stake: 500 });
    await host.attach(id);
    const guest = bot('guest');
    await host.socket.next('ready_check');
    host.socket.send({ type: 'ready', id });
    await host.socket.next('started');
    host.socket.send({ type: 'resign', id });
    assert.equal((await outcomeOf(guest)).result.reason, 'resigned');
  });

  it('has a bot that plays another for a stake, through a kill -9', async () => {
    const { database, node } = sandbox;
    // Bots finish in a moment, so the commit of the seventh move is held up.
    await database.run(`
      create function test_hold() returns trigger language plpgsql as
        $$ begin perform pg_advisory_xact_lock_shared(20); return new; end $$;
      create trigger test_hold before insert on match_events
        for each row when (new.seq = 8) execute function test_hold()`);
    const lock = await database.hold('select pg_advisory_xact_lock(20)');
    const bots = ['bot_a', 'bot_b'].map(bot);
    const players = await Promise.all(
      ['bot_a', 'bot_b'].map((username) => sandbox.player({ username })),
    );
    const waiting =
      "select count(*) from pg_locks where locktype = 'advisory' and objid = 20 and not granted";
    await until('the seventh move', () => database.value(waiting));
    const id = await players[0].seatedAt();
    const { moves: early } = await players[0].read(`/v1/matches/${id}`);
    assert.equal(early.length, 6);

    await node.kill();
    // The move is lost with its transaction, so the bot has to send it again.
    await database.run(`select pg_terminate_backend(pid, 10000) from pg_locks
                        where locktype = 'advisory' and objid = 20 and not granted`);
    await lock.release();
    await database.run('drop function test_hold cascade');
    await node.start();

    const outcomes = await Promise.all(bots.map(outcomeOf));
    const { result, settlement, moves, seats } = await players[0].read(`/v1/matches/${id}`);
    outcomes.forEach((outcome) => assert.deepEqual(outcome, { id, result, settlement }));
    assert.deepEqual([result.reason, moves.slice(0, 6)], ['goal', early]);
    for (const player of players) {
      const won = seats[result.winners[0]].player_id === player.id;
      assert.deepEqual(await player.money(), [won ? 10_420 : 9500, 0]);
    }
  });
});
