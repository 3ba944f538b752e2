-- Every transfer belongs to a transaction.
select 't_' || x.transaction_id,
       format('line %s moves %s, but the transaction does not exist', x.line, x.amount)
from transfers x
where not exists (select from transactions t where t.id = x.transaction_id)
order by x.transaction_id, x.line
