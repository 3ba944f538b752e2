-- Each change starts where the one before it ended, and the last ends at the player's ratings. The
-- first starts at 1000, unless this is a sandbox, where a player may be set up at any strength.
with steps as (
    select player_id, game, before, staked_before, after, staked_after from rating_changes
    union all
    select id, null, rating, staked_rating, null, null from players join ratings on player_id = id
), linked as (
    select *, lag(after, 1, 1000) over own as due, lag(staked_after, 1, 1000) over own as staked_due,
           row_number() over own as number
    from steps window own as (partition by player_id order by game nulls last)
)
select 'p_' || player_id,
       case when game <> number then format('rated game %s is numbered %s', number, game)
            else format('the rating and staked rating %s are %s and %s, but should be %s and %s',
                        coalesce('before game ' || game, 'now'), before, staked_before, due,
                        staked_due) end
from linked
where game <> number
   or ((before, staked_before) <> (due, staked_due)
       and (number > 1 or not exists (select from installation where sandbox)))
order by player_id, number
