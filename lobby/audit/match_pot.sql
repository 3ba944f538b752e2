-- A staked match has a pot, at its own fee rate, from its start on. The pot closes when it ends.
with judged as (
    select m.id, case
        when (p.id is not null) <> (m.stake > 0 and m.status in ('playing', 'ended'))
            then format('the match is %s with a stake of %s, but has %s pot', m.status, m.stake,
                        case when p.id is null then 'no' else 'a' end)
        when p.fee_bps <> m.fee_bps
            then format('the match has a fee of %s bps, but its pot has %s', m.fee_bps, p.fee_bps)
        when p.closed <> (m.status = 'ended')
            then format('the match is %s, but its pot is %s', m.status,
                        case when p.closed then 'closed' else 'open' end)
        end as detail
    from matches m left join pots p on p.id = m.id
)
select 'm_' || id, detail from judged where detail is not null order by id
