-- Suspense holds exactly the deposits that wait there, and `withdrawals` those that have not ended.
select 'books', format('%s holds %s, but its open items come to %s', o.kind, coalesce(e.sum, 0), o.sum)
from (select 'suspense'::account_kind as kind, coalesce(sum(in_suspense), 0) as sum from deposits
      union all
      select 'withdrawals', coalesce(sum(amount), 0) from withdrawals where ended_at is null) o
left join (select kind, sum(change) from entries where kind in ('suspense', 'withdrawals') group by kind) e
    on e.kind = o.kind
where coalesce(e.sum, 0) <> o.sum
