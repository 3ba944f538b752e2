-- The winners of the `ended` event split the pot less the fee, with units left over going one each
-- in seat order. Without a win, everyone got their stake back. Nobody else got anything.
with endings as (
    select m.id, m.players, m.stake::numeric, m.stake::numeric * m.seat_count as pot, m.fee_bps,
           e.outcome, e.winners
    from matches m join match_events e on e.match_id = m.id
    where e.kind = 'ended' and m.stake > 0
), winners as (
    select id, players[seat + 1] as player_id, prize, ways,
           row_number() over (partition by id order by seat) as place
    from (select id, players, unnest(winners) as seat, cardinality(winners) as ways,
                 pot - div(pot * fee_bps, 10000) as prize
          from endings where outcome = 'win') seats
), sides as (
    select id as match_id, player_id, 'payout'::transaction_kind as kind,
           div(prize, ways) + (place <= mod(prize, ways))::integer as due, 0::bigint as paid
    from winners
    union all
    select id, unnest(players), 'refund', stake, 0 from endings where outcome is distinct from 'win'
    union all
    select t.pot_id, x.credit_id, t.kind, 0, x.amount
    from transactions t join transfers x on x.transaction_id = t.id
    where t.kind in ('payout', 'refund') and x.credit_kind = 'wallet'
)
select 'm_' || match_id,
       format('%s got a %s of %s, but was due %s', coalesce('p_' || player_id, 'an empty seat'),
              kind, sum(paid), sum(due))
from sides
group by match_id, player_id, kind
having sum(paid) <> sum(due)
order by match_id, player_id, kind
