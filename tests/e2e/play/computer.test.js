/** @file Playing the computer. How well it plays is in tests/unit/ai. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, it } from 'node:test';

import { comeBack, SHORT_LEASE } from '../faults/helpers.js';
import { awaitTurn, runToTheEnd, step } from '../support/play-computer.js';
import { Sandbox } from '../support/sandbox.js';

const SCHED_IDLE = 5;

/** The scheduling policy of each of a process's threads that has this name. */
function policiesOf(pid, name) {
  return fs
    .readdirSync(`/proc/${pid}/task`)
    .map((task) => fs.readFileSync(`/proc/${pid}/task/${task}/stat`, 'utf8').split(' '))
    .filter((fields) => fields[1] === `(${name})`)
    .map((fields) => Number(fields[40]));
}

describe('the computer', () => {
  const sandbox = Sandbox.forSuite({ 'computer-ms': 10, 'computer-threads': 2, 'turn-ms': 60_000 });

  it('plays games to their end in every mode and format at once', async () => {
    const tables = [
      { mode: 'classic', computers: [5], seat: 1 },
      { mode: 'flag', computers: [1], seat: 0, clock: '3m' },
      { mode: 'fog', computers: [4], seat: 0 },
      { mode: 'hammer', computers: [2], seat: 1 },
      { mode: 'shifting', computers: [2], seat: 0 },
      { mode: 'center', format: 'teams', computers: [5, 1, 3], seat: 2 },
      { mode: 'fog', format: 'four', computers: [1, 2, 2], seat: 3 },
    ];
    await Promise.all(
      tables.map(async (terms) => {
        const { id, players } = await sandbox.match({ stake: 0, ...terms });
        if (terms.seat > 0) {
          await awaitTurn(players[0], id, terms.seat);
        }
        const { result } = await runToTheEnd(players[0], id, terms.seat);
        assert.match(result.reason, /^(goal|repetition)$/, JSON.stringify(terms));
      }),
    );
    const metrics = await (await fetch(`http://${sandbox.node.opsAddress}/metrics`)).text();
    assert.match(metrics, /^barricade_computer_moves_total\{by="search"\} [1-9]/m);
    assert.match(metrics, /^barricade_computer_queued_moves 0$/m);
  });

  it('moves again after an undo', async () => {
    const match = await sandbox.match({ stake: 0, computers: [2], seat: 0 });
    await match.play('e2');
    await awaitTurn(match.players[0], match.id, 0);
    assert.equal((await match.undo()).ply, 0);
    await match.play('d1');
    assert.equal((await awaitTurn(match.players[0], match.id, 0)).ply, 1);
    const { moves } = await match.read();
    assert.deepEqual([moves[0], moves.length], ['d1', 2]);
  });

  it('thinks only in idle time', () => {
    assert.deepEqual(policiesOf(sandbox.node.child.pid, 'ai'), [SCHED_IDLE, SCHED_IDLE]);
  });
});

describe('a long thought', () => {
  it('is dropped by an undo, and taken up again after kill -9', async (t) => {
    const slow = { ...SHORT_LEASE, 'computer-ms': 60_000, 'turn-ms': 3_600_000 };
    const sandbox = await Sandbox.start(t, slow);
    const match = await sandbox.match({ stake: 0, computers: [5], seat: 0 });
    const [player] = match.players;
    await match.play('d1');
    await match.undo();
    await match.play('e2');

    await sandbox.node.kill();
    await sandbox.node.start({ 'computer-ms': 10 });
    await comeBack({ id: match.id, seats: [player] }, sandbox.node);
    assert.equal((await awaitTurn(player, match.id, 0)).ply, 1);
    await step(player, match.id);
    assert.equal((await awaitTurn(player, match.id, 0)).ply, 3);
    assert.equal((await match.read()).moves[0], 'e2');
  });
});
