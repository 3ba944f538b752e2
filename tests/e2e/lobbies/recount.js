/** @file Standings, worked out afresh from the matches as any client can read them. */

const ENDS = `select 'm_' || m.id as id, rfc3339(e.at) as at
              from matches m join match_events e on e.match_id = m.id
              where m.origin = 'arena' and e.kind = 'ended' order by e.at, m.id`;

function score(line, { result }, seat, at) {
  const won = result.winners.includes(seat);
  const onFire = line.results.slice(-2).join() === 'win,win';
  const points = won ? (onFire ? 4 : 2) : Number(result.outcome === 'draw');
  line.results.push(won ? 'win' : 'other');
  line.sheet.push(points);
  line.score += points;
  line.wins += won;
  line.scoredMs = points > 0 ? Date.parse(at) : line.scoredMs;
}

/** `players` are in the order in which they joined. Gives a line for each, best first. */
export async function recount({ database }, players) {
  const blank = () => ({ score: 0, wins: 0, sheet: [], results: [], scoredMs: 0 });
  const lines = new Map(players.map(({ id }) => [id, { id, ...blank() }]));
  for (const { id, at } of await database.rows(ENDS)) {
    const match = await players[0].read(`/v1/matches/${id}`);
    for (const { seat, player_id } of match.result.outcome === 'void' ? [] : match.seats) {
      score(lines.get(player_id), match, seat, at);
    }
  }
  const order = (a, b) => b.score - a.score || b.wins - a.wins || a.scoredMs - b.scoredMs;
  return [...lines.values()].sort(order);
}
