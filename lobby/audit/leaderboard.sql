-- Each board adds up the changes of rating, and its places count the players on it.
with summed as (
    select player_id, season, sum(after - before) as gain, max(greatest(before, after)) as peak,
           (max(array[game, after]))[2] as rating,
           count(*) filter (where result = 'win') as wins,
           count(*) filter (where result = 'draw') as draws,
           count(*) filter (where result = 'loss') as losses
    from rating_changes, lateral (values (all_time()), (season_of(at))) boards (season)
    group by player_id, season
), findings (subject, season, detail) as (
    select 'p_' || player_id, season, 'the entry in %s does not follow from the rated games'
    from summed s
    full join board_entries e using (player_id, season)
    left join players p on p.id = player_id
    where (e.score, e.rating, e.peak, e.wins, e.draws, e.losses, e.listed) is distinct from
          (case season when all_time() then s.rating else s.gain end, s.rating, s.peak, s.wins,
           s.draws, s.losses, p.closed_at is null and not p.suspended)
    union all
    select 'score ' || score, season, 'the players with this score in %s are miscounted'
    from (select season, score, players from score_counts
          union all select season, score, -1 from board_entries where listed) sides
    group by season, score having sum(players) <> 0
)
select subject, format(detail, coalesce('season ' || season_name(season), 'the board of ratings'))
from findings order by subject, season
