-- The fair-play rules look at the recent screened games that staff have not cleared, at no others,
-- and by the right totals.
with recent as (
    select distinct match_id as id from appearances where started_at > evidence_starts_after()
), due as materialized (
    select e.* from recent, lateral (select * from match_evidence where match_id = recent.id offset 0) e
    where started_at > evidence_starts_after()
      and ended_at > evidence_ends_after(kind, player_id, other_id)
), summed as (
    select player_id, other_id, kind, count(*) as games, count(*) filter (where cited) as cited,
           sum(stake) as staked, sum(stake::numeric * stake) as staked_squares, sum(won) as won
    from evidence group by 1, 2, 3
)
select distinct 'm_' || match_id, 'the fair-play evidence does not follow from the match'
from due d
full join (select e.* from evidence e join recent on id = match_id
           where started_at > evidence_starts_after()) e using (match_id, player_id, other_id, kind)
where (d.stake, d.won, d.cited) is distinct from (e.stake, e.won, e.cited)
  and not exists (select from screening_queue q where q.match_id = coalesce(d.match_id, e.match_id))
union all
select distinct 'p_' || player_id, format('the totals for `%s` do not follow from the evidence', kind)
from summed s full join evidence_totals t using (player_id, other_id, kind)
where (s.games, s.cited, s.staked, s.staked_squares, s.won) is distinct from
      (t.games, t.cited, t.staked, t.staked_squares, t.won)
order by 1, 2
