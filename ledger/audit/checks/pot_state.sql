-- A pot is staked once. It holds exactly its stakes until one settlement closes it, and then zero.
with booked as (
    select t.pot_id, sum(x.amount) filter (where t.kind = 'stake') as staked,
           count(*) filter (where t.kind = 'stake') as stakes,
           count(*) filter (where t.kind <> 'stake') as settlements
    from transactions t
    left join (select transaction_id, sum(amount) as amount from transfers group by transaction_id) x
        on x.transaction_id = t.id
    where t.pot_id is not null
    group by t.pot_id
), judged as (
    select p.id, case
        when b.stakes is distinct from 1
            then format('the pot has %s stake transactions', coalesce(b.stakes, 0))
        when b.settlements <> p.closed::integer
            then format('the pot is %s, but has %s settlements',
                        case when p.closed then 'closed' else 'open' end, b.settlements)
        when p.closed and p.held <> 0
            then format('the pot is closed, but holds %s', p.held)
        when not p.closed and p.held <> coalesce(b.staked, 0)
            then format('the pot is open and holds %s, but its stakes come to %s',
                        p.held, coalesce(b.staked, 0))
        end as detail
    from pots p left join booked b on b.pot_id = p.id
)
select 'm_' || id, detail from judged where detail is not null order by id
