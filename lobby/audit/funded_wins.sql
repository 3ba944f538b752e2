-- Exactly the wins over opponents who had deposited are on record, once their match is screened.
with due as materialized (
    select * from wins_with_funding
)
select 'm_' || match_id, format('what p_%s won from deposits is misrecorded', player_id)
from (select * from due where funded_at is not null) d
full join funded_wins w using (match_id, player_id)
where (d.amount, d.funded_at) is distinct from (w.amount, w.funded_at)
  and not exists (select from screening_queue q where q.match_id = coalesce(d.match_id, w.match_id))
order by match_id, player_id
