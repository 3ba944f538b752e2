-- Every deposit, chargeback, withdrawal and approved proposal is booked for its amount, and nothing
-- of those kinds is booked without one.
with due (key, kind, amount) as (
    select 'deposit:' || reference, 'deposit', amount from deposits
    union all select 'chargeback:' || reference, 'chargeback', amount from chargebacks where booked
    union all select 'reversal:' || reference, 'chargeback_reversal', amount from chargebacks where reversed
    union all select 'withdraw:' || id, 'withdrawal', amount from withdrawals
    union all select 'withdrawn:' || id,
                     case status when 'paid' then 'withdrawal_paid' else 'withdrawal_returned' end, amount
              from withdrawals where ended_at is not null
    union all select 'proposal:' || id, case kind when 'goodwill' then 'goodwill' else 'manual' end, amount
              from proposals where transaction_id is not null and kind <> 'withdrawal_outcome'
), booked as (
    select t.id, t.key, t.kind::text, sum(x.amount) as amount
    from transactions t left join transfers x on x.transaction_id = t.id
    where t.kind >= 'deposit' group by t.id
)
select coalesce('t_' || b.id, 'books'),
       case when b.id is null then format('%s of %s is on record, but not booked', to_json(d.key), d.amount)
            when d.key is null then format('a %s of %s is booked, but not on record', b.kind, b.amount)
            else format('a %s of %s is booked, but the record has a %s of %s', b.kind, b.amount, d.kind, d.amount)
       end
from due d full join booked b on b.key = d.key
where (b.kind, b.amount) is distinct from (d.kind, d.amount::numeric)
order by b.id
