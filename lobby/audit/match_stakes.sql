-- Each player of a match that has started paid its stake, and nobody else paid anything.
with sides as (
    select id as match_id, unnest(players) as player_id, stake::bigint as due, 0::bigint as paid
    from matches where status in ('playing', 'ended')
    union all
    select t.pot_id, x.debit_id, 0, x.amount
    from transactions t join transfers x on x.transaction_id = t.id
    where t.kind = 'stake' and x.debit_kind = 'wallet'
)
select 'm_' || match_id,
       format('p_%s staked %s, but should have staked %s', player_id, sum(paid), sum(due))
from sides
group by match_id, player_id
having sum(paid) <> sum(due)
order by match_id, player_id
