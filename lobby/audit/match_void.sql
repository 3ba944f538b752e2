-- A match that was voided by hand has an order for it, which two members gave if it was staked.
select 'm_' || m.id,
       format('it was voided by hand, but no order %s is on record',
              case when m.stake > 0 then 'from two members' else 'for that' end)
from match_events e join matches m on m.id = e.match_id
where e.kind = 'ended' and e.reason = 'operator'
  and not exists (select from interventions v
                  where v.match_id = m.id and v.kind = 'void' and v.began_at is not null
                    and (m.stake = 0 or v.approver <> v.proposer))
order by m.id
