/** @file Holds a reply to the one that a release gave. Later versions may add fields. */

/** What differs from one reading to the next: a target, and the path of a field in its reply. */
const RUNNING = [
  [/\/timeline$/, /^\.now$/],
  [/\/chat$/, /^\.closes_in_ms$/],
  [/\/queue$/, /^\.ticket\.waited_ms$/],
  [/\/arenas/, /\.remaining_ms$/],
  // An absent player's time to come back. The turn's clock is paused, and is compared.
  [/\/matches/, /\.seats\[\d\]\.remaining_ms$/],
  [/\/overview$/, /^\.(at|totals\.ended_last_minute)$/],
  // Each process is a new node.
  [/\/overview$/, /^\.(nodes|matches\.items\[\d+\]\.node)$/],
];

/** The same, but only for a player who is in a live match. */
const RUNNING_IN_PLAY = [[/\/activity$/, /\.played_ms$/]];

const isObject = (value) => value?.constructor === Object;

/** A line for each value in the `body` of a saved reply that `foundBody` does not have. */
export function differences({ live }, { caller, target, body }, foundBody) {
  const inPlay = live.some(({ seats, out }) =>
    seats.some((name, seat) => name === caller && !out.includes(seat)),
  );
  const running = [...RUNNING, ...(inPlay ? RUNNING_IN_PLAY : [])]
    .filter(([targets]) => targets.test(target))
    .map(([, paths]) => paths);

  function compare(saved, found, path) {
    if (running.some((paths) => paths.test(path)) && saved?.constructor === found?.constructor) {
      return [];
    }
    // A report, or a line of CSV, may gain columns at its end.
    const sameLength = path === '.columns' || saved?.length === found?.length;
    if (Array.isArray(saved) && Array.isArray(found) && sameLength) {
      return saved.flatMap((item, index) => compare(item, found[index], `${path}[${index}]`));
    }
    if (isObject(saved) && isObject(found)) {
      return Object.keys(saved).flatMap((key) => compare(saved[key], found[key], `${path}.${key}`));
    }
    if (/format[= ]csv$/.test(target) && saved && found?.startsWith?.(`${saved.trimEnd()},`)) {
      return [];
    }
    const [was, is] = [saved, found].map((value) => JSON.stringify(value));
    return saved === found ? [] : [`${caller}: ${target} ${path} was ${was}, and is ${is}`];
  }
  return compare(body, foundBody, '');
}
