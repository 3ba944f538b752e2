/** @file The same load twice, beside a few public matches: unwatched, and watched by a crowd. */
import { once } from 'node:events';

import WebSocket from 'ws';

import { inTurn, Match } from '../../e2e/support/match.js';
import { Player } from '../../e2e/support/player.js';
import { request } from '../../e2e/support/rest.js';
import { Socket } from '../../e2e/support/socket.js';
import { sleep } from '../../e2e/support/wait.js';
import { drive } from '../rig/drive.js';
import { startBarricade } from '../rig/servers.js';
import * as out from '../rig/terminal.js';

const SOCKETS_PER_ACCOUNT = 50;
const MOVE_EVERY_MS = 500;
const PLAN = { matches: 500, rate: 500, 'warm-up': 3, seconds: 15 };
const STROLL = inTurn(
  'd1 c1 b1 a1 a2 b2 c2 d2 e2 f2 g2 h2 i2 i3 h3',
  'd9 c9 b9 a9 a8 b8 c8 d8 e8 f8 g8 h8 i8 i7 h7',
);

const options = out.readOptions({
  spectators: [2000, 'sockets that watch'],
  watched: [4, 'matches that they share'],
  ...out.SERVER_OPTIONS,
});

function nodeOf({ url }) {
  const { host } = new URL(url);
  const socketUrl = `ws://${host}/v1/ws`;
  return {
    socketUrl,
    request: (...args) => request(host, ...args),
    open: () => Socket.open(socketUrl),
  };
}

async function startWatched(node) {
  const matches = [];
  while (matches.length < options.watched) {
    const names = ['one', 'two'].map((name) => `${name}_${matches.length}`);
    const players = await Promise.all(names.map((name) => Player.signIn(node, name)));
    matches.push(await Match.start(players, { stake: 0 }));
  }
  return matches;
}

/** Bare sockets, since checking each message would load the machine more than serving it. */
async function gather(node, matches, count) {
  const crowd = { sockets: [], moves: 0 };
  for (let index = 0, token; index < count; index++) {
    if (index % SOCKETS_PER_ACCOUNT === 0) {
      ({ token } = await Player.signIn(node, `watcher_${index}`));
    }
    const ws = new WebSocket(node.socketUrl);
    await once(ws, 'open');
    ws.on('message', (data) => (crowd.moves += data.includes('"moved"')));
    ws.send(JSON.stringify({ type: 'auth', token }));
    ws.send(JSON.stringify({ type: 'attach', id: matches[index % matches.length].id }));
    crowd.sockets.push(ws);
  }
  return crowd;
}

async function stroll(match) {
  for (const move of STROLL) {
    await Promise.all([match.play(move), sleep(MOVE_EVERY_MS)]);
  }
}

out.printMachine();
out.heading('Spectators', 'Moves sent to them', 'Move p50 ms', 'Move p99 ms');
for (const count of [0, options.spectators]) {
  const server = await startBarricade(out.settingsOf(options));
  const node = nodeOf(server);
  const matches = await startWatched(node);
  const crowd = await gather(node, matches, count);
  let strolls;
  const onPhase = (phase) => phase === 'measuring' && (strolls = matches.map(stroll));
  const { latency_ms } = await drive(server, PLAN, { during: options.during, onPhase });
  await Promise.all(strolls);
  await server.stop();
  out.row(String(count), crowd.moves, latency_ms.p50, latency_ms.p99);
}
