-- What moved at the provider, and what is on record as about to. `kind` is enum entry_kind.
select t.reference,
       -- The key of a paid withdrawal is `withdrawn:N`.
       case when t.kind = 'withdrawal_paid'
            then withdrawal_public_id(substring(t.key from ':(\d+)$')::bigint) end as alias,
       cash.amount, t.id, t.posted_at::date - date '1970-01-01' as day,
       case t.kind when 'deposit' then 0 when 'chargeback' then 1 when 'chargeback_reversal' then 2
                   when 'withdrawal_paid' then 3 when 'deposit_refund' then 3 else 4 end as kind,
       true as booked
from transactions t
join (select transaction_id, sum(case when debit_kind = 'cash' then amount else -amount end) as amount
      from transfers where (debit_kind = 'cash') <> (credit_kind = 'cash')
      group by transaction_id) cash on cash.transaction_id = t.id
where t.reference is not null
union all
select reference, null, -amount, 0, received_at::date - date '1970-01-01', 1, false
from (select reference, deposit_reference, amount, received_at from chargebacks
      union all
      select reference, deposit_reference, amount, received_at from deposit_refunds) taken
where not exists (select from deposits where reference = deposit_reference)
union all
select reference, null, reversed, 0, received_at::date - date '1970-01-01', 2, false
from chargebacks where reversed > 0 and not exists (select from deposits where reference = deposit_reference)
union all
select withdrawal_public_id(id), null, -amount, id, requested_at::date - date '1970-01-01', 3, false
from withdrawals where awaits_outcome(withdrawals)
order by day, id, reference, kind
