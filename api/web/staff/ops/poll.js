/** @file Reads a route again and again, one request at a time, while its view can be seen. */
import { get, messageOf } from '../../common/api.js';

/** @import { Query } from '../../common/place.js' */

const ANSWER_MAX_MS = 8000;

/** A slow answer earns a longer rest, so that a database in trouble is asked less. */
const REST_PER_ANSWER = 10;
const REST_MAX_MS = 4000;

/**
 * Gives a function that reads at once, and disowns the request under way.
 * @param {object} source
 * @param {string} source.path
 * @param {() => Query} source.query
 * @param {number} source.restMs the least time between an answer and the next request
 * @param {() => boolean} source.wanted while it says no, only that function reads
 * @param {(reply: any) => void} source.show
 * @param {(why: string) => void} source.fail
 * @param {AbortSignal} source.left
 */
export function poll({ path, query, restMs, wanted, show, fail, left }) {
  let timer = 0;
  let round = 0;

  /** @param {() => boolean} stillWanted */
  async function read(stillWanted) {
    const mine = ++round;
    const askedAt = performance.now();
    clearTimeout(timer);
    const report = await get(path, query(), ANSWER_MAX_MS).then(
      (reply) => () => show(reply),
      (error) => () => fail(messageOf(error)),
    );
    if (mine === round && !left.aborted && stillWanted()) {
      const earnedMs = Math.min(REST_MAX_MS, REST_PER_ANSWER * (performance.now() - askedAt));
      timer = setTimeout(readIfSeen, Math.max(restMs, earnedMs));
      report();
    }
  }

  function readIfSeen() {
    if (!document.hidden && wanted()) {
      read(wanted);
    }
  }

  document.addEventListener('visibilitychange', readIfSeen, { signal: left });
  left.addEventListener('abort', () => clearTimeout(timer));
  const readNow = () => read(() => true);
  readNow();
  return readNow;
}
