-- Every open item that holds money, oldest first.
with items (kind, item, player_id, status, since, amount) as (
    select 'escrow'::account_kind, match_public_id(p.id), null::bigint, 'in_play', t.posted_at, p.held
    from pots p left join transactions t on t.key = 'open:' || p.id
    where not p.closed and p.held > 0
    union all
    select 'withdrawals', withdrawal_public_id(id), player_id, status::text, requested_at, amount
    from withdrawals where ended_at is null
    union all
    select 'suspense', deposit_public_id(id), player_id, suspense_cause, received_at, in_suspense
    from deposits where in_suspense > 0
)
select account_name(kind), item, player_public_id(player_id), status, rfc3339(since),
       ms_between(since, now()) / 3600000,
       case when since > now() - interval '1 hour' then 'under 1 hour'
            when since > now() - interval '24 hours' then '1 to 24 hours'
            when since > now() - interval '7 days' then '1 to 7 days'
            when since > now() - interval '30 days' then '7 to 30 days'
            else 'over 30 days' end,
       amount
from items
order by since, item
