-- The postings of each closed period still come to the totals that were frozen at its close.
select 'books',
       format('%s closed on %s with debits %s, credits %s and balance %s, but its postings now give %s, %s and %s',
              account_name(r.kind), iso_day(r.through), f.debits, f.credits, f.balance,
              r.debits, r.credits, r.balance)
from recomputed_totals r left join period_totals f using (through, kind)
where (f.debits, f.credits, f.balance) is distinct from (r.debits, r.credits, r.balance)
order by r.through, r.kind
