-- Each day from $1 and before $2 on which a player's wallet or stakes moved, for the player $3 or
-- for all. Whoever brings money into the first day has a row for it, moved or not.
with movements as (
    select e.account_id as player, posting_time(t.posted_at, t.dated_on) as at, t.kind, e.change,
           case when t.kind = 'stake' then -e.change else 0 end as into_play
    from entries e join transactions t on t.id = e.transaction_id
    where e.kind = 'wallet'
    union all
    -- A stake leaves play when its pot is settled, also for a loser, whose wallet does not move.
    select x.debit_id, t.posted_at, null, 0, -x.amount
    from transfers x join transactions t on t.key = 'close:' || x.credit_id
    where x.debit_kind = 'wallet' and x.credit_kind = 'escrow'
), days as (
    -- Earlier movements fold into the first day, where they count towards its opening alone.
    select player, utc_day(greatest(at, $1::timestamptz)) as day,
           bool_or(within) as moved, sum(change) as change, sum(into_play) as into_play,
           sum(change) filter (where within) as net,
           sum(change) filter (where within and kind in (
               'play_money', 'deposit', 'chargeback_reversal', 'withdrawal_returned')) as money_in,
           -sum(change) filter (where within and kind in (
               'withdrawal', 'chargeback', 'deposit_refund', 'debt_repayment')) as money_out,
           -sum(change) filter (where within and kind = 'stake') as staked,
           sum(change) filter (where within and kind = 'payout') as won,
           sum(change) filter (where within and kind = 'refund') as refunded,
           sum(change) filter (where within and kind in ('goodwill', 'manual')) as adjusted
    from (select *, at >= $1 as within from movements) m
    where at < $2 and ($3::bigint is null or player = $3)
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
