/** @file Hints: for any position, and for a match over REST and on the socket. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { WIN_FOR_SEAT_0 } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const words = (text) => text.split(' ');
const steps = ({ position }) => position.legal_moves.filter((move) => move.length === 2);

/** Seat 0 has ten walls to shift. */
const MANY_SHIFTS = {
  mode: 'shifting',
  moves: 'a1h d9 c1h c9 g1h b9 a3h a9 c3h a8 e3h b8 g3h c8 a5h d8 c5h e8 e5h f8',
};

describe('hints', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const ask = (body) => sandbox.node.request('POST', '/v1/hints', { body });
  const hints = async (body) => bodyOf(await ask(body));

  it('give the legal moves, the paths and the effect of every wall', async () => {
    const { ply, turn, seat, result, position, paths, effects } = await hints({ moves: 'e2 d9' });
    assert.deepEqual([ply, turn, seat, result], [2, 0, 0, null]);
    assert.deepEqual(steps({ position }), words('d2 e1 e3 f2'));
    assert.deepEqual(paths, [words('e3 e4 e5 e6 e7 e8 e9'), words('d8 d7 d6 d5 d4 d3 d2 d1')]);
    assert.equal(Object.keys(effects).length, 128);
    assert.deepEqual([effects.a1h, effects.c8h, effects.d5h].flat(), [0, 0, 0, 1, 1, 1]);
    assert.equal((await hints()).ply, 0);
  });

  it('cover flags, smashes and shifts', async () => {
    assert.equal((await hints({ mode: 'flag' })).paths[0].length, 16);
    assert.deepEqual((await hints({ mode: 'hammer', moves: 'e3h' })).effects.xe3h, [-1, -1]);
    const { position, effects } = await hints(MANY_SHIFTS);
    const others = position.legal_moves.filter((move) => move.length > 2);
    assert(others.length > 800);
    assert.deepEqual(Object.keys(effects), others);
  });

  it('take a game however it was pasted', async () => {
    const plain = await hints({ moves: ['e2', 'e8', 'e3h'] });
    for (const moves of ['\ufeff1. E2 e8,\r\n2.\u00a0he3\n', ['E2', 'e8', 'HE3']]) {
      assert.deepEqual(await hints({ moves }), plain);
    }
  });

  it('tell the end of a game', async () => {
    const { turn, seat, result, position, paths, effects } = await hints({ moves: WIN_FOR_SEAT_0 });
    assert.deepEqual(result, { outcome: 'win', reason: 'goal', winners: [0] });
    assert.deepEqual([turn, seat, position.legal_moves, effects], [null, null, [], {}]);
    assert.deepEqual(paths, [[], ['d2', 'd1']]);
    assert.deepEqual((await hints({ position })).result, result);
  });

  it('follow eliminations', async () => {
    const game = { format: 'four', moves: 'e2 e8', eliminated: [{ seat: 1, ply: 1 }] };
    const { turn, position, paths, effects } = await hints(game);
    assert.deepEqual([turn, position.pawns, paths[1]], [3, ['e2', null, 'e8', 'i5'], null]);
    assert.deepEqual(effects.b5v, [0, 0, 0, 1]);
    assert.deepEqual((await hints({ ...game, seat: 1 })).position.legal_moves, []);
  });

  it('show fog as the true board, or as one seat has seen it', async () => {
    const game = { mode: 'fog', moves: 'e2h' };
    assert.equal((await hints(game)).paths[1].length, 9);
    const { position, paths, effects } = await hints({ ...game, seen_by: 1 });
    assert.deepEqual([position.walls, paths[1].length, effects.e2h], [[], 8, [1, 1]]);
  });

  it('take back any position that they gave, and play on from it', async () => {
    const games = [
      [MANY_SHIFTS, 'a1h>a2v'],
      [{ mode: 'flag', moves: WIN_FOR_SEAT_0.join(' ') }, 'd2'],
      [{ mode: 'hammer', moves: 'e3h xe3h c3v' }, 'e8'],
      [{ mode: 'center', format: 'four', moves: 'e2', eliminated: [{ seat: 0, ply: 1 }] }, 'b5'],
    ];
    for (const [game, move] of games) {
      const { position, turn } = await hints(game);
      const played = await hints({ ...game, moves: `${game.moves} ${move}` });
      const { mode, format } = game;
      const set = await hints({ mode, format, position, turn, moves: move });
      assert.deepEqual(set, { ...played, ply: 1 });
    }
  });

  it('name the move that the rules refuse', async () => {
    const refused = [
      ['e2 e8 e4 nonsense', 2, 'unreachable'],
      ['e3h e3v', 1, 'wall_crosses'],
      ['e2 ?', 1, 'bad_move'],
      [['e2', 7], 1, 'bad_move'],
      [['e2 e8'], 0, 'bad_move'],
      ['e3h xe3h', 1, 'wrong_mode'],
      [[...WIN_FOR_SEAT_0, 'd2'], 15, 'not_playing'],
    ];
    for (const [moves, ply, code] of refused) {
      assert.equal(problemOf(await ask({ moves }), 422, code).ply, ply);
    }
  });

  it('refuse what is no position, and say why', async () => {
    const walled = (walls) => ({ walls: words(walls), walls_left: [0, 0] });
    const refused = [
      [{ position: { pawns: ['e5', 'e5'] } }, /one square/],
      [{ position: { pawns: ['e9', 'e1'] } }, /arrived/],
      [{ position: { pawns: ['e5', null] } }, /format four/],
      [{ format: 'four', position: { pawns: [null, null, null, null] } }, /needs two/],
      [{ format: 'four', position: { pawns: [null, 'a5', 'e9', null] }, turn: 0 }, /is out/],
      [{ position: { walls: ['e3h'] } }, /more than 20/],
      [{ position: { walls_left: [11, 0] } }, /more walls/],
      [{ position: walled('e3h f3h') }, /overlap/],
      [{ position: walled('d1v f1v e2h') }, /no route/],
      [{ mode: 'hammer', position: { smashes_left: [2, 0] } }, /more smashes/],
      [{ mode: 'shifting', position: { ...walled('e3h'), own_walls: [['e3h'], ['e3h']] } }, /own/],
    ];
    for (const [body, why] of refused) {
      assert.match(problemOf(await ask(body), 422, 'bad_position').detail, why);
    }
  });

  it('refuse a bad field by its name', async () => {
    const out = (...pairs) => pairs.map(([seat, ply]) => ({ seat, ply }));
    const refused = [
      { mode: 'chess' },
      { moves: 5 },
      { seat: 2 },
      { seen_by: -1 },
      { turn: '0' },
      { position: [] },
      { position: { pawns: ['e1'] } },
      { position: { pawns: ['e1', 'e3h'] } },
      { position: { walls: ['e3h', 'he3'] } },
      { position: { walls_left: [256, -1] } },
      { eliminated: {} },
      { eliminated: out([0, 0]) },
      { eliminated: out([0, 1]), format: 'four' },
      { eliminated: out([0, 0], [0, 0]), format: 'four' },
      { eliminated: out([0, 0], [1, 0], [2, 0]), format: 'four' },
      { eliminated: out([2, 1], [3, 0]), format: 'four', moves: 'e2' },
    ];
    for (const body of refused) {
      const { detail } = problemOf(await ask(body), 400, 'bad_field');
      assert(detail.startsWith(Object.keys(body)[0]), detail);
    }
  });

  it('follow a match, on any node, for either seat and at any ply', async () => {
    const match = await sandbox.match({ stake: 500, mode: 'hammer' });
    const moves = words('e2 e8 e7h xe7h');
    await match.play(...moves);
    const { id } = match;
    const [{ socket }, other] = match.seats;
    const onlooker = await sandbox.player({ node: await sandbox.addNode() });
    const read = (player, wishes) =>
      player.read(`/v1/matches/${id}/hints?${new URLSearchParams(wishes)}`);
    const expected = async ({ ply, seat }) => ({
      ...(await hints({ mode: 'hammer', moves: moves.slice(0, ply), seat })),
      id,
      seq: 5,
    });

    for (const wishes of [{}, { seat: 1 }, { ply: 0 }, { ply: 3 }, { ply: 3, seat: 0 }]) {
      const shown = await expected(wishes);
      assert.deepEqual(await read(other, wishes), shown);
      assert.deepEqual(await read(onlooker, wishes), shown);
      socket.send({ type: 'hints', id, ...wishes });
      assert.deepEqual(await socket.next('hints'), { type: 'hints', ...shown });
    }
    assert.deepEqual(steps(await read(other, { seat: 1 })), words('d8 e7 e9 f8'));
    for (const query of ['ply=5', 'ply=-1', 'ply=', 'ply=1&ply=2', 'seat=2', 'seen_by=x']) {
      problemOf(await other.get(`/v1/matches/${id}/hints?${query}`), 400, 'bad_field');
    }
    await socket.refused({ type: 'hints', id, ply: 5 }, 'bad_field');
    await (await (await sandbox.player()).connect()).refused({ type: 'hints', id }, 'not_live');

    const { result } = await match.resign(0);
    const last = await read(other, {});
    assert.deepEqual([last.seq, last.turn, last.result, last.effects], [6, null, result, {}]);
    assert.deepEqual(await read(other, { ply: 3 }), { ...(await expected({ ply: 3 })), seq: 6 });
    await socket.refused({ type: 'hints', id }, 'not_live');
  });

  it('need the code of a private lobby, and its start', async () => {
    const [host, stranger] = await sandbox.players(2);
    const { id, code } = await host.host({ stake: 0, private: true });
    problemOf(await stranger.get(`/v1/matches/${id}/hints`), 404, 'not_found');
    problemOf(await stranger.get(`/v1/matches/${id}/hints?code=${code}`), 409, 'not_live');
  });

  it('count as several requests when they are dear', async () => {
    const node = await sandbox.addNode({ 'rate-limits': 'on', 'address-rate': 2 });
    let served = 0;
    while ((await node.request('POST', '/v1/hints', { body: MANY_SHIFTS })).status === 200) {
      assert(++served < 20, 'A burst of 20 plain requests is allowed');
    }
    assert(served > 0);
  });
});
