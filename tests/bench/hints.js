/**
 * @file Measures the event loop's CPU for one request for hints, in the usual case and the worst.
 *
 *     BARRICADE=build/release/barricade node tests/bench/hints.js
 */
import fs from 'node:fs';

import { Rng } from '../e2e/support/rng.js';
import { Sandbox, NO_TIMEOUTS } from '../e2e/support/sandbox.js';

const REQUESTS = 300;
const LONGEST = 998;
const OPENING = 'e2 e8 e3 e7 e4 e6 e3h d6h c3h f6h d4v b6h';
const TEN_TO_SHIFT = 'a1h d9 c1h c9 g1h b9 a3h a9 c3h a8 e3h b8 g3h c8 a5h d8 c5h e8 e5h f8';

const sandbox = await new Sandbox().open(NO_TIMEOUTS);
const ask = async (body) => (await sandbox.node.request('POST', '/v1/hints', { body })).body;

/** The pawns wander, since a line of pawn moves is the dearest to check for repetition. */
async function longestGame() {
  const rng = new Rng('hints');
  const moves = TEN_TO_SHIFT.split(' ');
  const opening = moves.length;
  while (moves.length <= LONGEST) {
    const { position, result } = await ask({ mode: 'shifting', moves });
    if (result === null) {
      moves.push(rng.pick(position.legal_moves.filter(({ length }) => length === 2)));
    } else {
      moves.splice(Math.max(opening, moves.length - rng.between(1, 20)));
    }
  }
  return moves.slice(0, LONGEST);
}

async function measure(name, request) {
  const file = `/proc/${sandbox.node.child.process.pid}/schedstat`;
  const cpuUs = () => Number(fs.readFileSync(file, 'utf8').split(' ')[0]) / 1000;
  const bytes = JSON.stringify(await request()).length;
  const beforeUs = cpuUs();
  for (let i = 0; i < REQUESTS; i++) {
    await request();
  }
  console.log(`  ${name}: ${((cpuUs() - beforeUs) / REQUESTS).toFixed(0)} µs, ${bytes} bytes`);
}

async function measureGame(mode, moves) {
  console.log(`${mode}, after ${moves.length} moves`);
  const match = await sandbox.match({ stake: 0, mode });
  await match.play(...moves);
  const [player] = match.seats;
  const path = `/v1/matches/${match.id}/hints`;
  await measure('GET /v1/me, to compare', () => player.read('/v1/me'));
  await measure('POST /v1/hints', () => ask({ mode, moves }));
  await measure('on the socket', () => {
    player.socket.send({ type: 'hints', id: match.id });
    return player.socket.next('hints');
  });
  await measure('live', () => player.read(path));
  await match.resign(0);
  await measure('ended, two plies back', () => player.read(`${path}?ply=${moves.length - 2}`));
}

try {
  await measureGame('classic', OPENING.split(' '));
  await measureGame('shifting', await longestGame());
} finally {
  await sandbox.close();
}
