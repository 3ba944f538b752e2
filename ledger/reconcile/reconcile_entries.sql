-- What the books say moved at the provider, and what is on record as about to. `source` is enum
-- entry_source. Days count from 1970.
select reference, alias, kind, amount, id, corrects, day - date '1970-01-01',
       provider_day - date '1970-01-01', source, is_fee,
       provider_day is null and day <@ (select range_agg(daterange(first_day, last_day, '[]'))
                                        from reconciliations) as was_missing,
       is_frozen, requested_day - date '1970-01-01'
from (
    -- A correction goes by the reference of what it corrects.
    select coalesce(t.reference, corrected.reference) as reference,
           case when w.id is not null then withdrawal_public_id(w.id) end as alias,
           case t.kind when 'withdrawal_paid' then 'withdrawal' else t.kind::text end as kind,
           cash.amount, t.id, t.corrects, posting_day(t.posted_at, t.dated_on) as day, c.provider_day,
           (t.kind = 'manual')::integer as source, t.kind = 'manual' and cash.is_fee as is_fee,
           coalesce(is_frozen(c, (select max(through) from periods)), false) as is_frozen,
           utc_day(w.requested_at) as requested_day
    from cash_movements cash
    join transactions t on t.id = cash.transaction_id
    left join transactions corrected on corrected.id = t.corrects
    -- The key of a paid withdrawal is `withdrawn:N`.
    left join withdrawals w
        on w.id = case t.kind when 'withdrawal_paid' then substring(t.key from ':(\d+)$')::bigint end
    left join cleared_transactions c on c.transaction_id = t.id
    union all
    select reference, null, kind, amount, 0, null, utc_day(received_at), null, 2, false, false, null
    from (select reference, deposit_reference, 'chargeback' as kind, -amount as amount, received_at
          from chargebacks
          union all
          select reference, deposit_reference, 'chargeback_reversal', reversed, received_at
          from chargebacks where reversed > 0
          union all
          select reference, deposit_reference, 'deposit_refund', -amount, received_at
          from deposit_refunds) taken
    where not exists (select from deposits where reference = deposit_reference)
    union all
    select withdrawal_public_id(id), null, 'withdrawal', -amount, id, null, utc_day(requested_at), null, 3,
           false, false, null
    from withdrawals where awaits_outcome(withdrawals)
    union all
    select reference, null, 'manual', case debit when 'cash' then amount else -amount end, id, null,
           utc_day(proposed_at), null, 4, is_provider_fee(debit, credit), false, null
    from proposals where decided_at is null and 'cash' in (debit, credit)
) entries
order by source > 1, id, reference, kind
