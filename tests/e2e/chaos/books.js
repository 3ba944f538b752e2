/** @file What the database holds once the run is over, read without the server's help. */
import { barricade } from '../support/program.js';

const MS = (time) => `(extract(epoch from ${time}) * 1000)::bigint`;

/** The public ones since the fixture was made. The neighbours' own lobbies are private. */
const MATCHES = (since) => `
  select 'm_' || id as id, status, coalesce((select held from pots where id = m.id), 0) as held,
         array(select json_strip_nulls(json_build_object(
                   'seq', seq, 'type', kind, 'ply', ply, 'move', move, 'at', ${MS('at')},
                   'remaining_ms', remaining_ms, 'cause', cause, 'symptom_ms', symptom_ms,
                   'outcome', outcome, 'reason', reason, 'winners', winners))
               from match_events where match_id = m.id order by seq) as events
  from matches m where id > ${since} and code is null`;

/** The first event that each new owner wrote. */
const ADOPTIONS = (since) => `
  select ${MS('at')}
  from (select at, epoch, lag(epoch) over (partition by match_id order by seq) as before
        from match_events where match_id > ${since}) e
  where epoch > before`;

const byId = (rows) => Object.fromEntries(rows.map(({ id, ...row }) => [id, row]));

/**
 * @param {number} since the last match of the fixture
 * @returns {Promise<import('./check.js').Books>}
 */
export async function readBooks(database, since) {
  const audit = await barricade(['ledger', 'audit', '--database-url', database.url], {
    patienceMs: 300_000,
  });
  return {
    matches: byId(await database.rows(MATCHES(since))),
    wallets: byId(await database.rows("select 'p_' || id as id, available from wallets")),
    audit: audit.code === 0 ? null : audit.stdout + audit.stderr,
  };
}

/** When each started match was taken up by a new owner, in milliseconds since 1970. */
export function readAdoptions(database, since) {
  return database.value(`array(${ADOPTIONS(since)})`);
}
