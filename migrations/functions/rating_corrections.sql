-- Taking back what some games did to ratings. The games stay on record, with their results.

create trigger append_only before update or delete or truncate on rating_corrections
    execute function refuse_change('ratings follow from their record');

-- What undoes `games` for each of their players, by the season of play. A free game that is lost can
-- still lift the staked rating to the public one, and that stays.
create function rating_reversals(games bigint[])
returns table (player_id bigint, season date, change bigint, staked_change bigint)
language plpgsql stable as $$
begin
    return query
    select c.player_id, season_of(c.at), sum(c.before - c.after),
           sum(greatest(c.staked_before - c.staked_after, case c.result when 'loss' then 0 end))
    from rating_changes c where c.match_id = any (games) group by 1, 2;
end $$;

-- The caller has locked the players' ratings. A gain counts in the season of its game, so that a
-- past season's standings are corrected and the present one's are not moved.
create function reverse_ratings(proposal bigint, games bigint[]) returns void language plpgsql as $$
begin
    with reversals as materialized (
        select * from rating_reversals(games)
    ), totals as materialized (
        select player_id, sum(change) as change, sum(staked_change) as staked_change
        from reversals group by player_id
    ), rated as (
        update ratings r set rating = rating + change, staked_rating = staked_rating + staked_change
        from totals t where r.player_id = t.player_id
        returning r.*, change, staked_change
    ), recorded as (
        insert into rating_corrections (player_id, proposal_id, game, before, after, staked_before, staked_after)
        select player_id, proposal,
               (select max(game) from rating_changes c where c.player_id = rated.player_id),
               rating - change, rating, staked_rating - staked_change, staked_rating
        from rated
    ), moves as (
        select e.player_id, e.season, sum(change) as change,
               coalesce(sum(change) filter (where e.season in (r.season, all_time())), 0) as gain
        from reversals r, lateral (select * from board_entries
                                   where player_id = r.player_id and season >= r.season offset 0) e
        group by 1, 2
    )
    update board_entries e
    set score = score + gain, rating = rating + change,
        peak = case e.season when all_time() then greatest(peak, rating + change) else peak end
    from moves m
    where e.player_id = m.player_id and e.season = m.season;
end $$;
