-- Each day from $1 and before $2 on which revenue:fees moved.
select iso_day(utc_day(t.posted_at)),
       count(*) filter (where t.pot_id is not null),
       coalesce(sum(e.change) filter (where t.pot_id is not null), 0),
       coalesce(sum(e.change) filter (where t.pot_id is null), 0),
       sum(e.change)
from entries e join transactions t on t.id = e.transaction_id
where e.kind = 'fees' and t.posted_at >= $1 and t.posted_at < $2
group by utc_day(t.posted_at)
order by utc_day(t.posted_at)
