/** @file What a rematch takes over from the game before, and when its offer ends. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { postOk } from '../accounts/helpers.js';
import { Match } from '../support/match.js';
import { problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

describe('a rematch', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  /** Ends the match, and has its players ask in this order. */
  async function again(match, askers) {
    await match.resign(0);
    let lobby;
    for (const player of askers) {
      lobby = await postOk(player, `/v1/matches/${match.id}/rematch`);
      await player.attach(lobby.id);
    }
    await Promise.all(askers.map(({ socket }) => socket.next('ready_check', { id: lobby.id })));
    return Match.confirm(lobby.id, askers);
  }

  it('swaps who moves first, whoever asks', async () => {
    let match = await sandbox.match({ stake: 100 });
    for (let game = 0; game < 6; game++) {
      const [first, second] = match.seats;
      match = await again(match, game % 3 === 0 ? [second, first] : [first, second]);
      assert.deepEqual(
        match.seats.map(({ id }) => id),
        [second.id, first.id],
      );
    }
  });

  it('keeps partners together, and has the other team begin', async () => {
    const match = await sandbox.match({ stake: 0, format: 'teams' });
    const [a, b, c, d] = match.seats;
    const next = await again(match, [c, a, d, b]);
    assert.deepEqual(
      next.seats.map(({ id }) => id),
      [b.id, c.id, d.id, a.id],
    );
  });

  it('keeps a mute, until it is lifted', async () => {
    let match = await sandbox.match({ stake: 0 });
    const [quiet, loud] = match.seats;
    const chat = (player) => player.read(`/v1/matches/${match.id}/chat`);
    await postOk(quiet, `/v1/matches/${match.id}/chat/mute`);
    for (let game = 0; game < 2; game++) {
      match = await again(match, [loud, quiet]);
      await postOk(loud, `/v1/matches/${match.id}/chat`, { text: 'Again!' });
      const [muted, other] = [await chat(quiet), await chat(loud)];
      assert.deepEqual([muted.muted, muted.lines, other.muted], [true, [], false]);
    }
    await postOk(quiet, `/v1/matches/${match.id}/chat/unmute`);
    match = await again(match, [loud, quiet]);
    assert.equal((await chat(quiet)).muted, false);
    problemOf(
      await loud.post(`/v1/matches/${match.id}/chat`, { text: '\u200b\u2800\u3164\u00a0' }),
      400,
      'bad_field',
    );
  });

  it('is offered no longer once the other starts a game, and can be again after it', async () => {
    const match = await sandbox.match({ stake: 100 });
    const [asker, other] = match.seats;
    const path = `/v1/matches/${match.id}/rematch`;
    await match.resign(0);
    await postOk(asker, path);
    const told = asker.socket;
    const elsewhere = await Match.start([other, await sandbox.player()], { stake: 0 });
    await told.next('rematch', { status: 'none', playing_elsewhere: other.id });
    assert.equal(await asker.seatedAt(), null);
    problemOf(await asker.post(path), 409, 'opponent_playing');
    await elsewhere.resign(0);
    assert.equal((await postOk(asker, path)).status, 'open');
  });
});
