-- Each pair's staked matches are on record for the daily cap, and numbered in order.
with played as (
    select a.player_id, other as other_id, count(*) as games
    from appearances a join matches m on m.id = a.match_id, unnest(m.players) other
    where m.stake > 0 and other > a.player_id group by 1, 2
), counted as (
    select player_id, other_id, count(*) as games, bool_and(number = place) as in_order
    from (select *, row_number() over (partition by player_id, other_id order by started_at, number)
                        as place
          from pair_games) numbered
    group by 1, 2
)
select 'p_' || player_id, format('the staked matches with p_%s are miscounted', other_id)
from played p full join counted c using (player_id, other_id)
where p.games is distinct from c.games or not in_order
order by player_id, other_id
