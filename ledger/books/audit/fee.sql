-- A payout bears floor(pot x fee_bps / 10000), and a refund nothing.
with booked as (
    select t.pot_id, max(t.id) filter (where t.kind <> 'stake') as settlement_id,
           bool_or(t.kind = 'payout') as paid_out,
           coalesce(sum(x.amount) filter (where t.kind = 'stake'), 0) as pot,
           coalesce(sum(x.amount) filter (where x.credit_kind = 'fees'), 0) as fee
    from transactions t join transfers x on x.transaction_id = t.id
    where t.pot_id is not null
    group by t.pot_id
)
select 't_' || b.settlement_id, case
    when b.paid_out then format('the fee of m_%s is %s, but %s bps of %s is %s',
                                p.id, b.fee, p.fee_bps, b.pot, div(b.pot * p.fee_bps, 10000))
    else format('the refund of m_%s bears a fee of %s', p.id, b.fee) end
from booked b join pots p on p.id = b.pot_id
where b.settlement_id is not null
  and b.fee <> case when b.paid_out then div(b.pot * p.fee_bps, 10000) else 0 end
order by b.settlement_id
