-- An account is engaged exactly where it holds a seat in a live lobby or match.
with sides as (
    select unnest(players) as player_id, id as match_id, 1 as seats, 0 as engagements
    from matches where status in ('open', 'readying', 'playing')
    union all
    select player_id, match_id, 0, 1 from engagements
)
select 'p_' || player_id, format(case
    when sum(seats) = 0 then 'the account is engaged in m_%s, but holds no live seat there'
    when sum(engagements) = 0 then 'the account holds a seat in m_%s, but is not engaged there'
    else 'the account holds more than one seat in m_%s' end, match_id)
from sides
group by player_id, match_id
having sum(seats) <> sum(engagements)
order by player_id, match_id
