-- Exactly the rated duels that were won or drawn changed ratings, and by what Elo gives.
with due as (
    select m.id as match_id, m.players[side + 1] as player_id, m.players[2 - side] as other_id,
           m.stake, e.at,
           case when e.outcome = 'draw' then 0.5 when side = any (e.winners) then 1 else 0 end as score
    from matches m join match_events e on e.match_id = m.id, generate_series(0, 1) side
    where m.rated and e.kind = 'ended' and e.outcome <> 'void'
), judged as (
    select match_id, player_id, case
        when own.game is null then 'the rating of p_%s did not change, but should have'
        when due.at is null then 'the rating of p_%s changed, but should not have'
        when own.at <> due.at
          or own.result <> case score when 1 then 'win' when 0 then 'loss' else 'draw' end
            then 'the change for p_%s has another result or time than the ending'
        when own.after <> own.before + elo_change(own.before, other.before, score)
            then 'the rating of p_%s changed by the wrong amount'
        when own.staked_after <> case when stake = 0 then greatest(own.staked_before, own.after)
            else own.staked_before + elo_change(own.staked_before, other.staked_before, score) end
            then 'the staked rating of p_%s changed by the wrong amount'
        end as detail
    from due
    left join (select match_id, player_id as other_id, before, staked_before from rating_changes) other
        using (match_id, other_id)
    full join rating_changes own using (match_id, player_id)
)
select 'm_' || match_id, format(detail, player_id) from judged where detail is not null
order by match_id, player_id
