-- Each balance that statements count back from equals the postings up to it.
with lines as (
    select account_id as wallet_id, transaction_id, change, null::bigint as shown
    from entries where kind = 'wallet'
    union all
    select wallet_id, transaction_id, 0, available from wallet_checkpoints
)
select distinct on (wallet_id) 'p_' || wallet_id,
       format('the statement shows %s after t_%s, but the postings come to %s', shown,
              transaction_id, available)
from (select *, sum(change) over (partition by wallet_id order by transaction_id) as available
      from lines) balances
where shown <> available
order by wallet_id, transaction_id
