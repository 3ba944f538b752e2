-- Each closed period's frozen totals, beside what its postings give now.
select iso_day(p.first_day), iso_day(p.through), c.account,
       coalesce(f.debits, 0), coalesce(f.credits, 0), coalesce(f.balance, 0), r.debits, r.credits, r.balance,
       case when (coalesce(f.debits, 0), coalesce(f.credits, 0), coalesce(f.balance, 0))
                 = (r.debits, r.credits, r.balance) then 'same' else 'differs' end,
       rfc3339(p.closed_at), p.closed_by,
       'Not ' || array_to_string(p.failed_checks, ', not ') || ': ' || p.override
from (select *, lag(through) over (order by through) + 1 as first_day from periods) p
join recomputed_totals r using (through)
join chart c using (kind)
left join period_totals f using (through, kind)
-- An optional account is listed once it has moved.
where not c.optional or (r.debits, r.credits, r.balance) <> (0, 0, 0)
   or (f.debits, f.credits, f.balance) <> (0, 0, 0)
order by p.through, c.place
