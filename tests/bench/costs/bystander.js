/** @file What other players see while one account sends one entry as fast as it is allowed to. */
import { Caller, Unexpected } from '../../e2e/costliest/caller.js';
import { Match, WIN_FOR_SEAT_0, WIN_FOR_SEAT_1 } from '../../e2e/support/match.js';
import { Player } from '../../e2e/support/player.js';
import { now, sleep } from '../../e2e/support/wait.js';

const IN_FLIGHT = 6;
/** After a refusal. Short, so that the allowance is used as soon as it comes back. */
const RETRY_MS = 20;
const READ_EVERY_MS = 40;
const MATCH_EVERY_MS = 100;
/** While the sender's burst lasts. */
const OWN_LOSS_AFTER_MS = 500;
const TERMS = { stake: 25 };

/** Starts a match, and plays it up to the move with which `winner` wins. Returns that step. */
async function playToTheBrink(winner, loser) {
  const match = await Match.start([winner, loser], TERMS);
  const first = match.seats[0] === winner;
  const moves = first ? WIN_FOR_SEAT_0 : WIN_FOR_SEAT_1;
  await match.play(...moves.slice(0, -1));
  return async () => {
    const sentAt = now();
    match.send(moves.at(-1));
    const ended = await winner.socket.next('ended');
    [winner, loser].forEach(({ socket }) => socket.drop());
    return winner.socket.arrivalOf(ended) - sentAt;
  };
}

/**
 * @param {import('../../e2e/costliest/fixture.js').Account} account
 * @param {import('../../e2e/costliest/table.js').Entry | null} entry null sends nothing
 */
export async function standBy(sandbox, fixture, account, entry, forMs) {
  const seen = { served: 0, refused: 0, calls: 0, errors: [], payoutsMs: [] };
  const [reader, opponent, ...pair] = await Promise.all(
    [1, 2, 3, 4].map((number) => sandbox.player({ from: `127.4.0.${number}` })),
  );
  const sender = Object.assign(new Player(), account, { node: sandbox.node });
  const seated = entry?.by !== 'unseated';
  const finishOwn = seated && (await playToTheBrink(opponent, sender));

  const endsAt = now() + forMs;
  const repeat = async (step, gapMs) => {
    while (now() < endsAt) {
      seen.calls++;
      await step().catch(({ message }) => seen.errors.push(message.split('\n')[0]));
      await sleep(gapMs);
    }
  };
  const send = async () => {
    const caller = new Caller(sandbox.node.address, account);
    while (entry && now() < endsAt) {
      try {
        await entry.send(caller, account, fixture);
        seen.served++;
      } catch (error) {
        if (!(error instanceof Unexpected)) {
          throw error;
        }
        seen.refused++;
        await sleep(RETRY_MS);
      }
    }
    caller.close();
  };
  const playOne = async () => {
    const finish = await playToTheBrink(...pair);
    seen.payoutsMs.push(await finish());
  };
  await Promise.all([
    ...Array.from({ length: seated ? IN_FLIGHT : 1 }, send),
    repeat(() => reader.read('/v1/wallet'), READ_EVERY_MS),
    repeat(playOne, MATCH_EVERY_MS),
    seated && sleep(OWN_LOSS_AFTER_MS).then(async () => (seen.ownLossMs = await finishOwn())),
  ]);
  return seen;
}
