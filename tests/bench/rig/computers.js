/** @file Free games against the top level, whose people answer at once, so that it always thinks. */
import { Match } from '../../e2e/support/match.js';
import { Player } from '../../e2e/support/player.js';
import { request } from '../../e2e/support/rest.js';
import { awaitTurn, step } from '../../e2e/support/play-computer.js';
import { Socket } from '../../e2e/support/socket.js';

const TERMS = { stake: 0, computers: [5], seat: 0 };

async function keepPlaying(player, first, state) {
  for (let match = first; ; match = await Match.start([player], TERMS)) {
    do {
      await step(player, match.id);
    } while ((await awaitTurn(player, match.id, 0)).type !== 'ended' && !state.stopping);
    await player.socket.close();
    if (state.stopping) {
      return;
    }
  }
}

async function readMetrics(server) {
  const text = await (await fetch(`${server.opsUrl}/metrics`)).text();
  const value = (name) => Number(text.split(`\nbarricade_computer_${name} `)[1].split('\n')[0]);
  return {
    searched: value('moves_total{by="search"}'),
    glanced: value('moves_total{by="glance"}'),
    seconds: value('move_duration_seconds_sum'),
  };
}

/**
 * Starts `count` games, and a new one for each that ends.
 * @param {import('./servers.js').Server} server
 * @param {number} count
 * @returns {Promise<() => Promise<{searched: number, glanced: number, seconds: number}>>} stops
 *   them, and tells of the computer's moves
 */
export async function startComputerGames(server, count) {
  const address = new URL(server.url).host;
  const node = {
    request: (...call) => request(address, ...call),
    open: (options) => Socket.open(`ws://${address}/v1/ws`, options),
  };
  const state = { stopping: false };
  const games = [];
  while (games.length < count) {
    const player = await Player.signIn(node, `computer_foe_${games.length}`);
    games.push(keepPlaying(player, await Match.start([player], TERMS), state));
  }
  return async () => {
    state.stopping = true;
    await Promise.all(games);
    return readMetrics(server);
  };
}
