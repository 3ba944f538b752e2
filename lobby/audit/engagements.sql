-- An account is engaged exactly where it holds a seat, and is still in, in a live lobby or match.
with sides as (
    select s.player_id, m.id as match_id, case when m.stake = 0 then 1 else count(*) end as seats,
           0 as engagements
    from matches m, unnest(m.players) with ordinality s (player_id, place)
    where m.status in ('open', 'readying', 'playing') and s.player_id > 0
      and not exists (select from match_events e
                      where e.match_id = m.id and e.kind = 'eliminated' and e.seat = s.place - 1)
    group by s.player_id, m.id
    union all
    select player_id, match_id, 0, 1 from engagements where match_id is not null
)
select 'p_' || player_id, format(case
    when sum(seats) = 0 then 'the account is engaged in m_%s, but holds no live seat there'
    when sum(engagements) = 0 then 'the account holds a seat in m_%s, but is not engaged there'
    else 'the account holds more than one seat in m_%s' end, match_id)
from sides
group by player_id, match_id
having sum(seats) <> sum(engagements)
order by player_id, match_id
