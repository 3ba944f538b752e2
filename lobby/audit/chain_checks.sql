-- The audit's checks for what the chain leaves out. The form is that of
-- ledger/audit/book_checks.sql.

-- check: seal_queue
-- What is queued exists, and is not in the chain already.
select coalesce(transaction_public_id(transaction_id), match_public_id(match_id), 'books'), detail
from (
    select q.*, case
        when (select true from seals s where s.transaction_id = q.transaction_id limit 1)
          or (select true from seals s where s.match_id = q.match_id limit 1)
            then 'it is sealed, but has been queued again'
        when (select true from transactions t where t.id = q.transaction_id limit 1) is null
         and (q.transaction_id is not null
              or (select true from matches m where m.id = q.match_id limit 1) is null)
            then 'it is queued for sealing, but does not exist'
        end as detail
    from seal_queue q
) judged
where detail is not null
order by id

-- check: unsealed
-- Every transaction and every ended match is in the chain, or waits in its queue.
with known as not materialized (
    select transaction_id, match_id from seals
    union all
    select transaction_id, match_id from seal_queue
)
select transaction_public_id(id), 'the transaction is neither sealed nor queued'
from transactions t
where not exists (select from known k where k.transaction_id = t.id)
union all
select match_public_id(id), 'the match has ended, but is neither sealed nor queued'
from matches m
where status = 'ended' and not exists (select from known k where k.match_id = m.id)
