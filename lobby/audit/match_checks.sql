-- The audit's checks of matches, and of the totals and ratings that follow from them. The form is
-- that of ledger/audit/book_checks.sql.

-- check: activity_totals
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
select distinct on (player_id) player_public_id(player_id),
       format('the totals before %s are %s matches, %s staked and %s net, but should be %s, %s and %s',
              match_public_id(match_id), matches_before, staked_before, net_before, matches, staked,
              net)
from summed where (matches_before, staked_before, net_before) <> (matches, staked, net)
order by player_id, matches_before

-- check: arena_standings
-- Each entry adds up its games that count. Those have the points that their results and the two games
-- before them give, and none of them has been returned.
with games as (
    select s.*, e.outcome, e.outcome = 'win' and s.seat = any (e.winners) as won
    from arena_seats s left join match_events e on e.match_id = s.match_id and e.kind = 'ended'
    where points is not null
), scored as (
    select *, case when won and lag(won) over own and lag(won, 2) over own then 4 when won then 2
                   when outcome = 'draw' then 1 when outcome = 'win' then 0 end as due
    from games window own as (partition by arena_id, player_id order by match_id)
), summed as (
    select arena_id, player_id, sum(points) as score, count(*) filter (where won) as wins,
           array_agg(points order by match_id) as sheet,
           bool_and(points is not distinct from due
                    and not exists (select from returned_losses r where r.match_id = scored.match_id)) as sound
    from scored group by 1, 2
)
select arena_public_id(arena_id),
       format('the standing of %s does not follow from the games that count', player_public_id(player_id))
from summed s full join arena_entries e using (arena_id, player_id)
where not sound or (e.score, e.wins, e.sheet) is distinct from
                   (coalesce(s.score, 0), coalesce(s.wins, 0), coalesce(s.sheet, '{}'))
order by arena_id, player_id

-- check: engagements
-- An account is engaged exactly where it holds a seat, and is still in, in a live lobby or match.
with sides as (
    select s.player_id, m.id as match_id, case when m.stake = 0 then 1 else count(*) end as seats,
           0 as engagements
    from matches m, unnest(m.players) with ordinality s (player_id, place)
    where m.status in ('open', 'readying', 'playing') and s.player_id > 0
      and not exists (select from match_events e
                      where e.match_id = m.id and e.kind = 'eliminated' and e.seat = s.place - 1)
    group by s.player_id, m.id
    union all
    select player_id, match_id, 0, 1 from engagements where match_id is not null
)
select player_public_id(player_id), format(case
    when sum(seats) = 0 then 'the account is engaged in %s, but holds no live seat there'
    when sum(engagements) = 0 then 'the account holds a seat in %s, but is not engaged there'
    else 'the account holds more than one seat in %s' end, match_public_id(match_id))
from sides
group by player_id, match_id
having sum(seats) <> sum(engagements)
order by player_id, match_id

-- check: evidence
-- The fair-play rules look at the recent screened games that staff have not cleared, at no others,
-- and by the right totals.
with recent as (
    select distinct match_id as id from appearances where started_at > evidence_starts_after()
), due as materialized (
    select e.* from recent, lateral (select * from match_evidence where match_id = recent.id offset 0) e
    where started_at > evidence_starts_after()
      and ended_at > evidence_ends_after(kind, player_id, other_id)
), summed as (
    select player_id, other_id, kind, count(*) as games, count(*) filter (where cited) as cited,
           sum(stake) as staked, sum(stake::numeric * stake) as staked_squares, sum(won) as won
    from evidence group by 1, 2, 3
)
select distinct match_public_id(match_id), 'the fair-play evidence does not follow from the match'
from due d
full join (select e.* from evidence e join recent on id = match_id
           where started_at > evidence_starts_after()) e using (match_id, player_id, other_id, kind)
where (d.stake, d.won, d.cited) is distinct from (e.stake, e.won, e.cited)
  and not exists (select from screening_queue q where q.match_id = coalesce(d.match_id, e.match_id))
union all
select distinct player_public_id(player_id),
       format('the totals for `%s` do not follow from the evidence', kind)
from summed s full join evidence_totals t using (player_id, other_id, kind)
where (s.games, s.cited, s.staked, s.staked_squares, s.won) is distinct from
      (t.games, t.cited, t.staked, t.staked_squares, t.won)
order by 1, 2

-- check: funded_wins
-- Exactly the wins over opponents who had deposited are on record, once their match is screened.
with due as materialized (
    select * from wins_with_funding
)
select match_public_id(match_id),
       format('what %s won from deposits is misrecorded', player_public_id(player_id))
from (select * from due where funded_at is not null) d
full join funded_wins w using (match_id, player_id)
where (d.amount, d.funded_at) is distinct from (w.amount, w.funded_at)
  and not exists (select from screening_queue q where q.match_id = coalesce(d.match_id, w.match_id))
order by match_id, player_id

-- check: leaderboard
-- Each board adds up the changes of rating, and its places count the players on it. A game that is
-- returned counts for nothing in its own season, and moves the rating of the entries that it was in.
with played as (
    select player_id, season, sum(after - before) as gain, max(greatest(before, after)) as peak,
           max(game) as last_game, (max(array[game, after]))[2] as rating,
           count(*) filter (where result = 'win') as wins,
           count(*) filter (where result = 'draw') as draws,
           count(*) filter (where result = 'loss') as losses
    from rating_changes, lateral (values (all_time()), (season_of(at))) boards (season)
    group by player_id, season
), corrected as (
    select player_id, p.season, max(k.after) filter (where p.season = all_time()) as peak,
           sum(c.before - c.after) filter (where season_of(c.at) = p.season) as gain,
           sum(c.before - c.after) filter (where season_of(c.at) <= p.season and k.game >= last_game) as rating
    from (select distinct match_id, proposal_id from returned_losses) r
    join rating_changes c using (match_id)
    join rating_corrections k using (proposal_id, player_id)
    join played p using (player_id)
    group by 1, 2
), summed as (
    select player_id, season, p.gain + coalesce(c.gain, 0) as gain, greatest(p.peak, c.peak) as peak,
           p.rating + coalesce(c.rating, 0) as rating, wins, draws, losses
    from played p left join corrected c using (player_id, season)
), findings (subject, season, detail) as (
    select player_public_id(player_id), season, 'the entry in %s does not follow from the rated games'
    from summed s
    full join board_entries e using (player_id, season)
    left join players p on p.id = player_id
    where (e.score, e.rating, e.peak, e.wins, e.draws, e.losses, e.listed) is distinct from
          (case season when all_time() then s.rating else s.gain end, s.rating, s.peak, s.wins,
           s.draws, s.losses, p.closed_at is null and not p.suspended)
    union all
    select 'score ' || score, season, 'the players with this score in %s are miscounted'
    from (select season, score, players from score_counts
          union all select season, score, -1 from board_entries where listed) sides
    group by season, score having sum(players) <> 0
)
select subject, format(detail, coalesce('season ' || season_name(season), 'the board of ratings'))
from findings order by subject, season

-- check: match_events
-- A match's events count from 1 without a gap. They begin with `started` exactly when it has
-- started, and finish with `ended` exactly when it has ended.
with logs as (
    select match_id, count(*) as events, max(seq) as last_seq,
           max(seq) filter (where kind = 'started') as started_seq,
           min(seq) filter (where kind = 'ended') as ended_seq
    from match_events group by match_id
), judged as (
    select coalesce(m.id, l.match_id) as id, case
        when m.id is null then 'there are events, but no match'
        when l.events <> l.last_seq
            then format('the events run to seq %s, but there are %s', l.last_seq, l.events)
        when m.status not in ('playing', 'ended') and l.events > 0
            then format('the match is %s, but has events', m.status)
        when m.status in ('playing', 'ended') and l.started_seq is distinct from 1
            then format('the match is %s, but its events do not begin with one start', m.status)
        when m.status = 'playing' and l.ended_seq is not null
            then 'the match is playing, but has an ended event'
        when m.status = 'ended' and l.ended_seq is distinct from l.last_seq
            then 'the match is ended, but its events do not finish with the ending'
        end as detail
    from matches m full join logs l on l.match_id = m.id
)
select match_public_id(id), detail from judged where detail is not null order by id

-- check: match_payouts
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
select match_public_id(match_id),
       format('%s got a %s of %s, but was due %s',
              coalesce(player_public_id(player_id), 'an empty seat'),
              kind, sum(paid), sum(due))
from sides
group by match_id, player_id, kind
having sum(paid) <> sum(due)
order by match_id, player_id, kind

-- check: match_pot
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
select match_public_id(id), detail from judged where detail is not null order by id

-- check: match_stakes
-- Each player of a match that has started paid its stake, and nobody else paid anything.
with sides as (
    select id as match_id, unnest(players) as player_id, stake::bigint as due, 0::bigint as paid
    from matches where status in ('playing', 'ended')
    union all
    select t.pot_id, x.debit_id, 0, x.amount
    from transactions t join transfers x on x.transaction_id = t.id
    where t.kind = 'stake' and x.debit_kind = 'wallet'
)
select match_public_id(match_id),
       format('%s staked %s, but should have staked %s', player_public_id(player_id), sum(paid),
              sum(due))
from sides
group by match_id, player_id
having sum(paid) <> sum(due)
order by match_id, player_id

-- check: match_void
-- A match that was voided by hand has an order for it, which two members or a restore gave if it was
-- staked.
select match_public_id(m.id),
       format('it was voided by hand, but no order %s is on record',
              case when m.stake > 0 then 'from two members' else 'for that' end)
from match_events e join matches m on m.id = e.match_id
where e.kind = 'ended' and e.reason = 'operator'
  and not exists (select from interventions v
                  where v.match_id = m.id and v.kind = 'void' and v.began_at is not null
                    and (m.stake = 0 or v.approver <> v.proposer
                         or v.proposer is null and v.proposed_at in (select at from restores)))
order by m.id

-- check: pair_games
-- Each pair's staked matches are on record for the daily cap, and numbered in order.
with played as (
    select a.player_id, other as other_id, count(*) as games
    from appearances a join matches m on m.id = a.match_id, unnest(m.players) other
    where m.stake > 0 and other > a.player_id group by 1, 2
), counted as (
    select player_id, other_id, count(*) as games, bool_and(number = place) as in_order
    from (select *, row_number() over (partition by player_id, other_id order by started_at, number)
                        as place
          from pair_games) numbered
    group by 1, 2
)
select player_public_id(player_id),
       format('the staked matches with %s are miscounted', player_public_id(other_id))
from played p full join counted c using (player_id, other_id)
where p.games is distinct from c.games or not in_order
order by player_id, other_id

-- check: payment_totals
-- The totals behind deposit budgets and withdrawal holds add up their records, in every bucket.
with amounts (player_id, kind, at, amount) as (
    select player_id, 'deposited'::total_kind, received_at, amount::bigint from deposits
    where suspense_cause is null
    union all
    select player_id, 'charged_back', received_at, charged_back from deposits where suspense_cause is null
    union all
    select player_id, 'withdrawn', requested_at, amount from withdrawals where status <= 'paid'
    union all
    select player_id, 'withdrawing', requested_at, amount from withdrawals where ended_at is null
    union all
    select player_id, 'funded_wins', funded_at, amount from funded_wins
), sides as (
    select player_id, kind, shift, unix_us(at) >> shift as bucket, amount::numeric
    from amounts, bucket_widths where player_id is not null and amount <> 0
    union all
    select player_id, kind, shift, bucket, -amount from payment_totals
)
select player_public_id(player_id), format('the totals of `%s` do not follow from the records', kind)
from (select player_id, kind from sides group by player_id, kind, shift, bucket
      having sum(amount) <> 0) wrong
group by player_id, kind order by player_id, kind

-- check: rating
-- Each change or correction starts where the one before it ended, and the last ends at the player's
-- ratings. The first starts at 1000, unless this is a sandbox, where a player may be set up at any
-- strength.
with steps as (
    select player_id, game, 0 as correction, before, staked_before, after, staked_after from rating_changes
    union all
    select player_id, game, id, before, staked_before, after, staked_after from rating_corrections
    union all
    select id, null, 0, rating, staked_rating, null, null from players join ratings on player_id = id
), linked as (
    select *, lag(after, 1, 1000) over own as due, lag(staked_after, 1, 1000) over own as staked_due,
           count(*) filter (where correction = 0) over own as number
    from steps window own as (partition by player_id order by game nulls last, correction)
)
select player_public_id(player_id),
       case when game <> number then format('rated game %s is numbered %s', number, game)
            else format('the rating and staked rating %s are %s and %s, but should be %s and %s',
                        case when correction > 0 then 'before the correction after game ' || game
                             else coalesce('before game ' || game, 'now') end,
                        before, staked_before, due, staked_due) end
from linked
where game <> number
   or ((before, staked_before) <> (due, staked_due)
       and (number > 1 or correction > 0 or not exists (select from installation where sandbox)))
order by player_id, number, correction

-- check: rating_change
-- Exactly the rated duels that were won or drawn changed ratings, and by what Elo gives.
with due as (
    select m.id as match_id, m.players[side + 1] as player_id, m.players[2 - side] as other_id,
           m.stake, e.at,
           case when e.outcome = 'draw' then 0.5 when side = any (e.winners) then 1 else 0 end as score
    from matches m join match_events e on e.match_id = m.id, generate_series(0, 1) side
    where m.rated and e.kind = 'ended' and e.outcome <> 'void'
), judged as (
    select match_id, player_id, case
        when own.game is null then 'the rating of %s did not change, but should have'
        when due.at is null then 'the rating of %s changed, but should not have'
        when own.at <> due.at
          or own.result <> case score when 1 then 'win' when 0 then 'loss' else 'draw' end
            then 'the change for %s has another result or time than the ending'
        when own.after <> own.before + elo_change(own.before, other.before, score)
            then 'the rating of %s changed by the wrong amount'
        when own.staked_after <> case when stake = 0 then greatest(own.staked_before, own.after)
            else own.staked_before + elo_change(own.staked_before, other.staked_before, score) end
            then 'the staked rating of %s changed by the wrong amount'
        end as detail
    from due
    left join (select match_id, player_id as other_id, before, staked_before from rating_changes) other
        using (match_id, other_id)
    full join rating_changes own using (match_id, player_id)
)
select match_public_id(match_id), format(detail, player_public_id(player_id))
from judged where detail is not null
order by match_id, player_id

-- check: rating_correction
-- A restitution takes back exactly what its games did to ratings, and nothing else corrects one.
with due as (
    select proposal_id, player_id, sum(before - after) as change,
           sum(case when result = 'loss' and staked_after > staked_before then 0
                    else staked_before - staked_after end) as staked_change
    from (select distinct match_id, proposal_id from returned_losses) r join rating_changes using (match_id)
    group by 1, 2
)
select proposal_public_id(proposal_id),
       format('the rating and staked rating of %s moved by %s and %s, but its games give %s and %s',
              player_public_id(player_id), coalesce(after - before, 0),
              coalesce(staked_after - staked_before, 0), coalesce(change, 0), coalesce(staked_change, 0))
from due full join rating_corrections using (proposal_id, player_id)
where (after - before, staked_after - staked_before) is distinct from (change, staked_change)
order by proposal_id, player_id

-- check: restitution
-- Two members agreed on each restitution, for games that its player won. It returned all of those games
-- and no other, and told each victim. With their goodwill, each has had exactly their stake. Revenue gave
-- back the games' fees, unless less was due.
with seats as (
    select r.*, m.stake, p.player_id as cheat, p.match_ids,
           array_position(m.players, p.player_id) - 1 = any (e.winners)
               and array_position(m.players, r.player_id) - 1 <> all (e.winners)
               and e.outcome = 'win' as beaten,
           (select coalesce(sum(amount), 0) from proposals g
            where g.match_id = r.match_id and g.player_id = r.player_id
              and g.transaction_id is not null) as goodwill,
           div(m.stake::numeric * m.seat_count * m.fee_bps, 10000) as charged
    from returned_losses r
    left join proposals p on p.id = r.proposal_id and p.kind = 'restitution'
    left join matches m on m.id = r.match_id
    left join match_events e on e.match_id = r.match_id and e.kind = 'ended'
), agreed as (
    select p.*, lower(a.name) <> lower(b.name) as by_two
    from proposals p left join staff a on a.id = p.proposer left join staff b on b.id = p.decider
    where p.id in (select proposal_id from returned_losses) or p.kind = 'restitution' and p.transaction_id is not null
), findings (proposal_id, detail) as (
    select id, 'it has no approver but its proposer' from agreed where by_two is not true
    union all
    select a.id, format('%s was agreed on, but not returned', match_public_id(game))
    from agreed a, unnest(match_ids) game
    where not exists (select from returned_losses where match_id = game and proposal_id = a.id)
    union all
    select proposal_id, format('%s is no agreed game that %s lost to the cheat', match_public_id(match_id),
                               player_public_id(player_id))
    from seats where (beaten and match_id = any (match_ids)) is not true
    union all
    select proposal_id, format('%s lost %s in %s, but has had %s, and %s of goodwill',
                               player_public_id(player_id), stake, match_public_id(match_id), amount, goodwill)
    from seats where amount + goodwill <> stake
    union all
    select proposal_id, format('%s of the fee of %s was returned, but %s was due', sum(fee),
                               match_public_id(match_id), least(charged, sum(amount)))
    from seats group by proposal_id, match_id, charged having sum(fee) <> least(charged, sum(amount))
    union all
    select proposal_id, format('%s has %s notices, but should have %s', player_public_id(player_id),
                               sum(told), max(due))
    from (select proposal_id, player_id, 0 as told, 1 as due from returned_losses
          union all select proposal_id, player_id, 1, 0 from restitution_notices) sides
    group by proposal_id, player_id having sum(told) <> max(due)
)
select proposal_public_id(proposal_id), detail from findings order by proposal_id, detail

-- check: restitution_posting
-- Each victim was paid what is on record, and that much of it out of fees. The rest came from the cheat,
-- or from wallets that were the same person's.
with lines as (
    select p.id as proposal_id, p.player_id as cheat, p.linked_ids, x.*
    from proposals p join transactions t on t.key = 'proposal:' || p.id
    join transfers x on x.transaction_id = t.id
    where p.kind = 'restitution'
), findings (proposal_id, detail) as (
    select proposal_id, format('%s got %s with %s from fees, but was due %s with %s',
                               player_public_id(player_id), sum(paid), sum(paid_fee), sum(due), sum(due_fee))
    from (select proposal_id, player_id, amount::bigint as due, fee::bigint as due_fee, 0 as paid, 0 as paid_fee
          from returned_losses
          union all
          select proposal_id, credit_id, 0, 0, amount, case debit_kind when 'fees' then amount else 0 end
          from lines) sides
    group by proposal_id, player_id having (sum(paid), sum(paid_fee)) <> (sum(due), sum(due_fee))
    union all
    select proposal_id, format('line %s takes %s from %s, who is not the cheat', line, amount,
                               player_public_id(debit_id))
    from lines
    where debit_id <> cheat and (debit_kind = 'wallet' and debit_id = any (linked_ids)) is not true
)
select proposal_public_id(proposal_id), detail from findings order by proposal_id, detail

-- check: stray_pot
-- Every pot belongs to a match.
select match_public_id(p.id), 'there is a pot, but no match'
from pots p
where not exists (select from matches m where m.id = p.id)
order by p.id
