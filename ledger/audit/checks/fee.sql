-- A payout bears floor(pot x fee_bps / 10000). A refund bears that only on the stakes of those who
-- get nothing back, having gone out of a game of four.
with booked as (
    select t.pot_id, max(t.id) filter (where t.kind <> 'stake') as settlement_id,
           bool_or(t.kind = 'payout') as paid_out,
           coalesce(sum(x.amount) filter (where t.kind = 'stake'), 0) as pot,
           count(*) filter (where t.kind = 'stake') as stakers,
           count(*) filter (where x.credit_kind = 'wallet') as payees,
           coalesce(sum(x.amount) filter (where x.credit_kind = 'fees'), 0) as fee
    from transactions t join transfers x on x.transaction_id = t.id
    where t.pot_id is not null
    group by t.pot_id
), judged as (
    select b.*, p.fee_bps,
           case when paid_out then pot
                when stakers > 2 then div(pot, stakers) * greatest(0, stakers - payees)
                else 0 end as lost
    from booked b join pots p on p.id = b.pot_id
)
select 't_' || settlement_id, case
    when lost > 0 then format('the fee of m_%s is %s, but %s bps of %s is %s',
                              pot_id, fee, fee_bps, lost, div(lost * fee_bps, 10000))
    else format('the refund of m_%s bears a fee of %s', pot_id, fee) end
from judged
where settlement_id is not null and fee <> div(lost * fee_bps, 10000)
order by settlement_id
