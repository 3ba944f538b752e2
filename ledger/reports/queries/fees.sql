-- Each day from $1 and before $2 on which revenue:fees moved.
select iso_day(posting_day(t.posted_at, t.dated_on)),
       count(*) filter (where t.pot_id is not null),
       coalesce(sum(e.change) filter (where t.pot_id is not null), 0),
       coalesce(sum(e.change) filter (where t.pot_id is null), 0),
       sum(e.change)
from entries e join transactions t on t.id = e.transaction_id
where e.kind = 'fees'
  and posting_time(t.posted_at, t.dated_on) >= $1 and posting_time(t.posted_at, t.dated_on) < $2
group by posting_day(t.posted_at, t.dated_on)
order by posting_day(t.posted_at, t.dated_on)
