/** @file Watching a public match. What a spectator learns in fog is in fog.test.js. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { Match, WIN_FOR_SEAT_0 } from '../support/match.js';
import { problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const FREE = { stake: 0 };

/** Without the clock, which runs on while an event waits for its turn. */
const timeless = (events) => events.map((event) => ({ ...event, remaining_ms: null }));

describe('a spectator', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let far;
  before(async () => (far = await sandbox.addNode()));

  async function watch(match, { node, ...options } = {}) {
    const spectator = await sandbox.player({ node });
    spectator.answer = await spectator.attach(match.id, options);
    return spectator;
  }

  it("gets the state and then the players' events, on any node", async () => {
    const match = await sandbox.match({ stake: 500 });
    await match.play(...WIN_FOR_SEAT_0.slice(0, 2));
    const spectators = [await watch(match), await watch(match, { node: far })];
    await match.play(...WIN_FOR_SEAT_0.slice(2));
    await match.ended();

    for (const { answer, socket } of spectators) {
      assert.deepEqual([answer.type, answer.match.moves], ['state', ['e2', 'd9']]);
      await socket.next('ended');
      assert.deepEqual(
        timeless(socket.events()),
        timeless(match.seats[0].socket.events().slice(3)),
      );
    }
    assert.equal((await watch(match)).answer.match.status, 'ended');
  });

  it('resumes after a seq, also through a crash of their own node', async () => {
    const match = await sandbox.match(FREE);
    const spectator = await watch(match, { node: far });
    await far.kill();
    await match.play('e2', 'e8');
    await far.start();
    assert.equal((await spectator.attach(match.id, { after: 1 })).type, 'synced');
    await match.play('e3');
    await spectator.socket.next('moved', { ply: 2 });
    assert.deepEqual(
      spectator.socket.all('moved').map(({ seq }) => seq),
      [2, 3, 4],
    );
  });

  it('can do nothing to the match, and its players hear nothing of them', async () => {
    const match = await sandbox.match(FREE);
    const { id, seats } = match;
    const heard = () => seats.map(({ socket }) => socket.messages.filter((m) => m.type !== 'ping'));
    const spectator = await sandbox.player();
    const was = heard();
    await sandbox.assertUnchangedBy(async () => {
      await spectator.attach(id);
      for (const type of ['ready', 'move', 'resign', 'undo']) {
        await spectator.socket.refused({ type, id, ply: 0, move: 'e2' }, 'not_seated');
      }
      problemOf(await spectator.post(`/v1/matches/${id}/chat`, { text: 'e2' }), 403, 'not_seated');
    });
    await Promise.all(seats.map(({ socket }) => socket.roundTrip()));
    assert.deepEqual(heard(), was);
  });

  it('who reads nothing holds up no move', async () => {
    const match = await sandbox.match(FREE);
    const { socket } = await watch(match);
    socket.ws.pause();
    await match.play(...WIN_FOR_SEAT_0);
    await match.ended();
    socket.ws.resume();
    await socket.next('ended');
  });

  it('is kept out of a lobby and of a private match', async () => {
    const lobby = await (await sandbox.player()).host(FREE);
    for (const match of [lobby, await sandbox.match({ ...FREE, private: true })]) {
      for (const node of [sandbox.node, far]) {
        assert.equal((await watch(match, { node })).answer.code, 'not_seated');
      }
    }
  });

  it('hears no more after detaching, and a player cannot detach', async () => {
    const match = await sandbox.match(FREE);
    const [leaver, stayer] = [await watch(match), await watch(match)];
    leaver.socket.send({ type: 'detach', id: match.id });
    await leaver.socket.next('detached');
    await match.seats[0].socket.refused({ type: 'detach', id: match.id }, 'forbidden');
    await match.play('e2');
    await stayer.socket.next('moved');
    await leaver.socket.roundTrip();
    assert.deepEqual(leaver.socket.all('moved'), []);
  });

  it('watches 16 matches at most on a socket, and can play on it meanwhile', async () => {
    const [extra, ...matches] = await Promise.all(
      Array.from({ length: 17 }, () => sandbox.match(FREE)),
    );
    const [spectator, opponent] = await sandbox.players(2);
    const own = await Match.start([spectator, opponent], FREE);
    const { socket } = spectator;
    socket.skipUnread();
    for (const { id } of matches) {
      assert.equal((await spectator.attach(id, { socket })).id, id);
    }
    await socket.refused({ type: 'attach', id: extra.id }, 'watching_too_many');
    await own.play('e2');
    await matches[0].resign(0);
    await socket.next('ended', { id: matches[0].id });
    assert.equal((await spectator.attach(extra.id, { socket })).type, 'state');
  });

  it('finds the public matches in play', async () => {
    const shown = await sandbox.match({ stake: 500, mode: 'flag' });
    await shown.play('e2');
    await sandbox.match({ ...FREE, private: true });
    await sandbox.match({ ...FREE, one_device: true });
    await (await sandbox.match(FREE)).resign(0);
    const spectator = await sandbox.player({ node: far });
    const [newest] = (await spectator.read('/v1/matches')).items;
    assert.deepEqual(
      [newest.id, newest.mode, newest.ply, newest.seats.map(({ rating }) => rating)],
      [shown.id, 'flag', 1, [1000, 1000]],
    );
  });
});
