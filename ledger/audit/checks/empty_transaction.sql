-- Every transaction moves money.
select 't_' || t.id, 'the transaction has no transfers'
from transactions t
where not exists (select from transfers x where x.transaction_id = t.id)
order by t.id
