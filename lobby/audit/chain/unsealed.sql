-- Every transaction and every ended match is in the chain, or waits in its queue.
with known as not materialized (
    select transaction_id, match_id from seals
    union all
    select transaction_id, match_id from seal_queue
)
select 't_' || id, 'the transaction is neither sealed nor queued'
from transactions t
where not exists (select from known k where k.transaction_id = t.id)
union all
select 'm_' || id, 'the match has ended, but is neither sealed nor queued'
from matches m
where status = 'ended' and not exists (select from known k where k.match_id = m.id)
