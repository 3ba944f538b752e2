-- Each appearance has the count, the stakes and the net of the player's matches before it.
with paid as (
    select t.pot_id, x.credit_id, sum(x.amount) as amount
    from transactions t join transfers x on x.transaction_id = t.id
    where t.kind in ('payout', 'refund') and x.credit_kind = 'wallet' group by 1, 2
), summed as (
    select a.*, count(*) over earlier as matches, coalesce(sum(m.stake) over earlier, 0) as staked,
           coalesce(sum(coalesce(paid.amount, 0) - m.stake) over earlier, 0) as net
    from appearances a join matches m on m.id = a.match_id
    left join paid on paid.pot_id = m.id and paid.credit_id = a.player_id
    window earlier as (partition by a.player_id order by matches_before, a.match_id
                       rows between unbounded preceding and 1 preceding)
)
select distinct on (player_id) 'p_' || player_id,
       format('the totals before m_%s are %s matches, %s staked and %s net, but should be %s, %s and %s',
              match_id, matches_before, staked_before, net_before, matches, staked, net)
from summed where (matches_before, staked_before, net_before) <> (matches, staked, net)
order by player_id, matches_before
