-- The winners of the `ended` event split the pot less the fee, with units left over going one each
-- in seat order. Without a win, those still in got their stakes back, and split the others' in the
-- same way. Nobody else got anything.
with outs as (
    select match_id, array_agg(seat) as seats from match_events where kind = 'eliminated'
    group by match_id
), endings as (
    select m.id, m.players, m.stake::numeric * m.seat_count as pot, m.fee_bps,
           case when e.outcome = 'win' then 'payout' else 'refund' end::transaction_kind as kind,
           case when e.outcome = 'win' then 0 else m.stake end::numeric as kept,
           case when e.outcome = 'win' then e.winners
                else array(select seat::smallint from generate_series(0, m.seat_count - 1) seat
                           where seat <> all (coalesce(o.seats, '{}'))) end as seats
    from matches m join match_events e on e.match_id = m.id left join outs o on o.match_id = m.id
    where e.kind = 'ended' and m.stake > 0
), shares as (
    select id, players[seat + 1] as player_id, kind, kept, ways,
           staked - div(staked * fee_bps, 10000) as prize,
           row_number() over (partition by id order by seat) as place
    from (select *, unnest(seats) as seat, cardinality(seats) as ways,
                 pot - kept * cardinality(seats) as staked
          from endings) paid
), sides as (
    select id as match_id, player_id, kind,
           kept + div(prize, ways) + (place <= mod(prize, ways))::integer as due, 0::bigint as paid
    from shares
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
