-- The totals behind deposit budgets and withdrawal holds add up their records, in every bucket.
with amounts (player_id, kind, at, amount) as (
    select player_id, 'deposited'::total_kind, received_at, amount::bigint from deposits
    where suspense_cause is null
    union all
    select player_id, 'charged_back', received_at, charged_back from deposits where suspense_cause is null
    union all
    select player_id, 'withdrawn', requested_at, amount from withdrawals where status <= 'paid'
    union all
    select player_id, 'withdrawing', requested_at, amount from withdrawals where ended_at is null
    union all
    select player_id, 'funded_wins', funded_at, amount from funded_wins
), sides as (
    select player_id, kind, shift, unix_us(at) >> shift as bucket, amount::numeric
    from amounts, bucket_widths where player_id is not null and amount <> 0
    union all
    select player_id, kind, shift, bucket, -amount from payment_totals
)
select 'p_' || player_id, format('the totals of `%s` do not follow from the records', kind)
from (select player_id, kind from sides group by player_id, kind, shift, bucket
      having sum(amount) <> 0) wrong
group by player_id, kind order by player_id, kind
