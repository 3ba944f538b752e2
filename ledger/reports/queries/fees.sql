-- Each day from $1 and before $2 on which revenue:fees moved.
select iso_day(day), count(*) filter (where pot_id is not null),
       coalesce(sum(change) filter (where pot_id is not null), 0),
       coalesce(sum(change) filter (where pot_id is null), 0),
       sum(change)
from (select day, pot_id, case credit_kind when 'fees' then amount else -amount end as change
      from transfers_between($1, $2) where credit_kind = 'fees' or debit_kind = 'fees') x
group by day
order by day
