/** @file What the database holds once the run is over, read without the server's help. */
import { barricade } from '../support/program.js';

const MATCHES = `
  select 'm_' || id as id, status, coalesce((select held from pots where id = m.id), 0) as held,
         array(select json_strip_nulls(json_build_object(
                   'seq', seq, 'type', kind, 'ply', ply, 'move', move,
                   'outcome', outcome, 'reason', reason, 'winners', winners))
               from match_events where match_id = m.id order by seq) as events
  from matches m`;

/** The first event that each new owner wrote. */
const ADOPTIONS = `
  select (extract(epoch from at) * 1000)::bigint
  from (select at, epoch, lag(epoch) over (partition by match_id order by seq) as before
        from match_events) e
  where epoch > before`;

const byId = (rows) => Object.fromEntries(rows.map(({ id, ...row }) => [id, row]));

/** @returns {Promise<import('./check.js').Books>} */
export async function readBooks(database) {
  const audit = await barricade(['ledger', 'audit', '--database-url', database.url], {
    patienceMs: 300_000,
  });
  return {
    matches: byId(await database.rows(MATCHES)),
    wallets: byId(await database.rows("select 'p_' || id as id, available from wallets")),
    audit: audit.code === 0 ? null : audit.stdout + audit.stderr,
  };
}

/** When each started match was taken up by a new owner, in milliseconds since 1970. */
export function readAdoptions(database) {
  return database.value(`array(${ADOPTIONS})`);
}
