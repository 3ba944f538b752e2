/** @file The review of a duel, by command and by route. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { rowId } from '../support/database.js';
import { barricade } from '../support/program.js';
import { problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { PATIENCE_MS, until } from '../support/wait.js';

async function reviewed(input, ...flags) {
  const { code, stdout, stderr } = await barricade(['rules', 'review', ...flags], { input });
  assert.equal(code, 0, stderr);
  return stdout.trimEnd().split('\n');
}

describe('barricade rules review', () => {
  it('finds the move that threw a game away, the same each time', async () => {
    const THROWN = 'e2 e8 e3 e7 e4 e6 e5 e4 e6 e3 e7 e2 e8 e1';
    const [first, empty, illegal, again] = await reviewed(
      `${THROWN}\n\ne2 e2\n${THROWN} 0-1\n`,
      '--ms',
      '2',
    );
    assert.deepEqual([empty, illegal, again], ['[]', 'illegal 1 unreachable', first]);
    const moves = JSON.parse(first);
    assert.deepEqual(
      moves.map(({ move }) => move),
      THROWN.split(' '),
    );
    const [last, winning] = moves.slice(-2);
    assert.match(last.best, /^[de]1h$/);
    assert(last.loss > 0.05 && last.loss === last.chance, JSON.stringify(last));
    assert.deepEqual(winning, { ply: 13, seat: 1, move: 'e1', best: 'e1', chance: 1, loss: 0 });
  });

  it('takes every mode, and only duels', async () => {
    for (const mode of ['center', 'flag', 'fog', 'hammer', 'shifting']) {
      const moves = JSON.parse((await reviewed('e2 e8 a1h\n', '--ms', '1', '--mode', mode))[0]);
      assert(moves[2].loss > 0 && moves.every(({ chance }) => chance > 0 && chance < 1), mode);
    }
    const { code, stderr } = await barricade(['rules', 'review', '--format', 'four']);
    assert.deepEqual([code, /only a duel/.test(stderr)], [2, true]);
  });
});

describe('GET /v1/matches/{id}/review', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const pathOf = ({ id }) => `/v1/matches/${id}/review`;

  /** It is made in the time that nothing else wants. */
  async function read(player, match) {
    const made = async () => {
      const reply = await player.get(pathOf(match));
      return reply.status !== 503 && reply;
    };
    return until('the review', made, 10 * PATIENCE_MS);
  }

  it("is the command's, made once for all who ask, and only after the end", async () => {
    const far = await sandbox.addNode();
    const match = await sandbox.match({ stake: 0 });
    const moves = ['e2', 'd9', 'e3', 'a1h'];
    await match.play(...moves);
    problemOf(await match.seats[0].get(pathOf(match)), 409, 'not_reviewable');
    await match.resign(1);
    const askers = [...match.seats, await sandbox.player({ node: far })];
    const replies = await Promise.all(askers.map((player) => read(player, match)));
    const expected = JSON.parse((await reviewed(`${moves.join(' ')}\n`))[0]);
    assert.deepEqual(
      replies.map(({ body }) => body),
      Array(3).fill(expected),
    );
    assert.equal(await sandbox.database.value('select count(*) from reviews'), 1);
  });

  it('leaves out moves that were taken back, private games of others, and games of four', async () => {
    const match = await sandbox.match({ stake: 0, one_device: true });
    const [player] = match.players;
    await match.play('e2', 'e8');
    player.socket.send({ type: 'undo', id: match.id });
    match.ply = (await player.socket.next('undone')).ply;
    match.send('d9', { ply: 1 });
    await player.socket.next('moved', { move: 'd9' });
    await match.resign(0);
    assert.deepEqual(
      (await read(player, match)).body.map(({ move }) => move),
      ['e2', 'd9'],
    );

    const hidden = await sandbox.match({ stake: 0, private: true });
    await hidden.resign(0);
    problemOf(await player.get(pathOf(hidden)), 404, 'not_found');
    const teams = await sandbox.match({ stake: 0, format: 'teams' });
    await teams.resign(0);
    problemOf(await teams.seats[0].get(pathOf(teams)), 409, 'not_reviewable');
  });

  it('counts only new reviews against an account', async () => {
    const match = await sandbox.match({ stake: 0 });
    await match.resign(0);
    const [keen, other] = match.seats;
    await sandbox.database.run(`insert into reviews (match_id, asker_id, claimed_until, moves)
                                select -n, ${rowId(keen.id)}, null, '[]' from generate_series(1, 20) n`);
    problemOf(await keen.get(pathOf(match)), 409, 'reviews_spent');
    assert.deepEqual((await read(other, match)).body, []);
    assert.equal((await keen.get(pathOf(match))).status, 200);
  });
});
