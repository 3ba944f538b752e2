-- A deposit, chargeback, withdrawal or proposal moves the money of its own player and of no other,
-- and a posting by hand is what two members agreed on.
with due (key, player_id, debit, credit) as (
    select 'deposit:' || reference, case when suspense_cause is null then player_id end,
           null::account_kind, null::account_kind
    from deposits
    union all
    select prefix || c.reference, case when d.suspense_cause is null then d.player_id end, null, null
    from chargebacks c join deposits d on d.reference = c.deposit_reference,
         unnest(array['chargeback:', 'reversal:']) prefix
    union all
    select prefix || id, player_id, null, null
    from withdrawals, unnest(array['withdraw:', 'withdrawn:']) prefix
    union all
    select 'proposal:' || id, player_id, debit, credit from proposals
), findings (transaction_id, detail) as (
    select t.id, format('line %s moves %s from %s to %s, but the record is of %s', x.line, x.amount,
                        concat_ws(' ', x.debit_kind, x.debit_id),
                        concat_ws(' ', x.credit_kind, x.credit_id),
                        concat_ws(' for ', d.debit || ' to ' || d.credit,
                                  coalesce('p_' || d.player_id, 'no player')))
    from due d join transactions t on t.key = d.key join transfers x on x.transaction_id = t.id
    where x.debit_id <> coalesce(d.player_id, 0) or x.credit_id <> coalesce(d.player_id, 0)
       or (x.debit_kind, x.credit_kind) <> (d.debit, d.credit)
       or d.player_id is not null and 'suspense' in (x.debit_kind, x.credit_kind)
    union all
    select p.transaction_id, format('a_%s has no approver but its proposer', p.id)
    from proposals p left join staff a on a.id = p.proposer left join staff b on b.id = p.decider
    where p.transaction_id is not null and (lower(a.name) <> lower(b.name)) is not true
)
select 't_' || transaction_id, detail from findings order by transaction_id, detail
