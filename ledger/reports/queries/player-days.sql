-- Each day from $1 and before $2 on which a player's wallet or stakes moved, for the player $3 or
-- for all. Whoever brings money into the first day has a row for it, moved or not.
with movements as (
    select account_id as player, day, kind, change,
           case when kind = 'stake' then -change else 0 end as into_play
    from entries_between($1, $2)
    where account_kind = 'wallet' and ($3::bigint is null or account_id = $3)
    union all
    -- A stake leaves play when its pot is settled, also for a loser, whose wallet does not move.
    select s.player, utc_day(t.posted_at), null, 0, -s.amount
    from transactions t, pot_stakes(t.pot_id) s
    where t.kind in ('payout', 'refund') and ($3 is null or s.player = $3)
      and posting_time(t.posted_at, t.dated_on) >= $1 and posting_time(t.posted_at, t.dated_on) < $2
), closing as (
    select * from recorded_balances_before($2)
), brought_in as (
    -- What each has at the end, less all that has moved since the first day began.
    select id as player, -balance::bigint as change, 0 as into_play from closing where kind = 'wallet'
    union all
    select s.player, 0, -sign(balance)::bigint * s.amount from closing, pot_stakes(id) s where kind = 'escrow'
    union all
    select player, -change, -into_play from movements
), days as (
    select player, day, bool_or(within) as moved, sum(change) as change, sum(into_play) as into_play,
           sum(change) filter (where within) as net,
           sum(change) filter (where kind in (
               'play_money', 'deposit', 'chargeback_reversal', 'withdrawal_returned')) as money_in,
           -sum(change) filter (where kind in (
               'withdrawal', 'chargeback', 'deposit_refund', 'debt_repayment')) as money_out,
           -sum(change) filter (where kind = 'stake') as staked,
           sum(change) filter (where kind = 'payout') as won,
           sum(change) filter (where kind = 'refund') as refunded,
           sum(change) filter (where kind in ('goodwill', 'manual', 'restitution')) as adjusted
    from (select *, true as within from movements
          union all
          select player, utc_day($1), null, change, into_play, false from brought_in
          where isfinite($1) and ($3 is null or player = $3)) m
    group by 1, 2
), running as (
    select *, sum(change) over so_far as closing, sum(into_play) over so_far as in_play
    from days
    window so_far as (partition by player order by day)
)
select iso_day(day), player_public_id(player), closing - coalesce(net, 0), coalesce(money_in, 0),
       coalesce(money_out, 0), coalesce(staked, 0), coalesce(won, 0), coalesce(refunded, 0),
       coalesce(adjusted, 0), closing, in_play
from running
where moved or closing <> 0 or in_play <> 0
order by day, player
