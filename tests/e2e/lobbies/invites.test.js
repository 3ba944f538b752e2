/** @file Inviting a friend by a code or a link, and playing again. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { postOk } from '../accounts/helpers.js';
import { rowId } from '../support/database.js';
import { Match } from '../support/match.js';
import { bodyOf, problemOf, reasonCodes } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

describe('friends', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let far;
  before(async () => (far = await sandbox.addNode()));

  const afar = (player) => Object.assign(Object.create(player), { node: far });
  const preview = (player, code) => player.get(`/v1/invite?code=${encodeURIComponent(code)}`);

  async function finished(terms = { stake: 500 }) {
    const match = await sandbox.match(terms);
    await match.resign(match.seats.findIndex(Boolean));
    const path = `/v1/matches/${match.id}/rematch`;
    return { match, path, players: match.players };
  }

  async function attachAll({ id, socket_url }, players) {
    for (const player of players) {
      player.node = sandbox.nodes.find(({ socketUrl }) => socketUrl === socket_url);
      await player.attach(id);
    }
    await Promise.all(players.map(({ socket }) => socket.next('ready_check', { id })));
  }

  it('meet by a code, however it is typed, on any node, and play unrated for a stake', async () => {
    const [host, friend, late] = await sandbox.players(3);
    const { id, code, invite_url } = await host.host({ stake: 500, private: true });
    assert.equal(invite_url, `http://${sandbox.node.address}/#/invite/${code}`);
    const typed = ` ${code.slice(0, 5).toLowerCase()}-${code.slice(5)}\n`;
    const shown = bodyOf(await preview(afar(friend), typed));
    assert.deepEqual([shown.id, shown.quote.payout, shown.code], [id, 920, undefined]);

    const lobby = await postOk(afar(friend), '/v1/invite/join', { code: typed });
    problemOf(await late.post('/v1/invite/join', { code }), 409, 'lobby_full');
    await attachAll(lobby, [host, friend]);
    const match = await Match.confirm(id, [host, friend]);
    problemOf(await late.post('/v1/invite/join', { code }), 409, 'already_started');
    assert.equal((await match.resign(0)).settlement.fee, 80);
    assert.equal((await host.read('/v1/me')).rating, 1000);
  });

  it('are told when a code is no code, or is unknown', async () => {
    const player = await sandbox.player();
    await sandbox.assertUnchangedBy(async () => {
      for (const code of ['', 'ABCDE', 'ABCDEFGHJKL', 'ABCDEFGHJ0', "' or true--", 'ÄBCDEFGHJ']) {
        problemOf(await preview(player, code), 400, 'bad_field');
        problemOf(await player.post('/v1/invite/join', { code }), 400, 'bad_field');
      }
      problemOf(await preview(player, 'ABCDEFGHJK'), 404, 'unknown_invite');
    });
  });

  it('play again once all have consented and passed a new ready check', async () => {
    const { match, path, players } = await finished({ stake: 500, mode: 'flag', clock: '5m' });
    const [ada, bob] = players;
    const money = await match.money();
    const lobby = await postOk(ada, path);
    assert.deepEqual(
      [lobby.status, lobby.stake, lobby.mode, lobby.clock, lobby.rated, lobby.rematch_of],
      ['open', 500, 'flag', '5m', false, match.id],
    );
    const offer = await bob.socket.next('rematch');
    assert.deepEqual([offer.status, offer.accepted], ['offered', [ada.id]]);
    assert.deepEqual({ ...(await afar(bob).read(path)), type: 'rematch' }, offer);

    const stranger = await sandbox.player();
    const code = await sandbox.database.value(
      `select code from matches where id = ${rowId(lobby.id)}`,
    );
    problemOf(await stranger.post('/v1/invite/join', { code }), 403, 'wrong_code');
    problemOf(await stranger.post(path), 403, 'not_seated');

    assert.equal((await postOk(afar(bob), path)).id, lobby.id);
    await ada.socket.next('rematch', { status: 'agreed' });
    await attachAll(lobby, players);
    assert.deepEqual(await match.money(), money);
    await Match.confirm(lobby.id, players);
    assert.deepEqual(await ada.money(), [money[0][0] - 500, 500]);
    problemOf(await ada.post(`${path}/decline`), 409, 'already_started');
  });

  it('who ask at the same moment on two nodes share one rematch', async () => {
    const { path, players } = await finished();
    const lobbies = await Promise.all([postOk(players[0], path), postOk(afar(players[1]), path)]);
    assert.equal(lobbies[0].id, lobbies[1].id);
    assert.equal((await players[0].read(path)).status, 'agreed');
  });

  it('cannot be asked again after declining, but can ask themselves', async () => {
    const { path, players } = await finished();
    const [ada, bob] = players;
    await postOk(ada, path);
    assert.equal((await postOk(ada, `${path}/decline`)).status, 'none');
    await postOk(ada, path);
    await postOk(afar(bob), `${path}/decline`);
    await ada.socket.next('rematch', { status: 'declined', declined_by: bob.id });
    assert.equal(await ada.seatedAt(), null);
    problemOf(await ada.post(path), 409, 'rematch_declined');
    await postOk(bob, path);
    assert.equal((await postOk(ada, path)).status, 'readying');
  });

  it('of four all have to consent, and one who leaves calls it off', async () => {
    const { path, players } = await finished({ stake: 0, format: 'teams' });
    let lobby;
    for (const player of players.slice(0, 3)) {
      lobby = await postOk(player, path);
    }
    assert.equal(lobby.status, 'open');
    await players[1].leave(lobby);
    await players[3].socket.next('rematch', { status: 'none' });
    assert.deepEqual(await Promise.all(players.map((one) => one.seatedAt())), Array(4).fill(null));
  });

  it('keep the computer and swap seats with it, or the one device', async () => {
    for (const terms of [{ computers: [2], seat: 1 }, { one_device: true }]) {
      const { match, path, players } = await finished({ stake: 0, ...terms });
      const names = ({ seats }) => seats.map(({ username }) => username);
      const lobby = await postOk(players[0], path);
      assert.deepEqual([lobby.status, names(lobby)], ['readying', names(match.started).reverse()]);
    }
  });

  it('get no rematch during the game, long after it, or across a block', async () => {
    const live = await sandbox.match({ stake: 0 });
    problemOf(await live.seats[0].post(`/v1/matches/${live.id}/rematch`), 409, 'rematch_closed');

    const { match, path, players } = await finished();
    await postOk(players[1], `/v1/players/${players[0].id}/block`);
    const refused = problemOf(await players[0].post(path), 403, 'not_eligible');
    assert.deepEqual(reasonCodes(refused), ['opponent_blocked']);
    const age = (interval) =>
      sandbox.database.run(`set session_replication_role = replica;
        update match_events set at = at - interval '${interval}' where match_id = ${rowId(match.id)}`);
    await age('15 minutes');
    problemOf(await players[0].post(path), 409, 'rematch_closed');
    await age('-15 minutes');
  });
});
