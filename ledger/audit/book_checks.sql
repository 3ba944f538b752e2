-- The audit's checks that need nothing but the books. Each section is one query, with no semicolon,
-- that returns a subject and a sentence for each thing that is wrong.

-- check: clearing_balance
-- Suspense holds exactly the deposits that wait there, and `withdrawals` those that have not ended.
select 'books', format('%s holds %s, but its open items come to %s', o.kind, coalesce(e.sum, 0), o.sum)
from (select 'suspense'::account_kind as kind, coalesce(sum(in_suspense), 0) as sum from deposits
      union all
      select 'withdrawals', coalesce(sum(amount), 0) from withdrawals where ended_at is null) o
left join (select kind, sum(change) from entries where kind in ('suspense', 'withdrawals') group by kind) e
    on e.kind = o.kind
where coalesce(e.sum, 0) <> o.sum

-- check: chargeback_totals
-- Each chargeback's totals are what the provider's events come to.
select 'books', format('the chargeback %s has %s taken and %s reversed, but its events give %s and %s',
                       to_json(c.reference), c.amount, c.reversed, t.taken, t.reversed)
from chargebacks c,
     chargeback_totals(array(select e from chargeback_events e where e.reference = c.reference and counted)) t
where (c.amount::bigint, c.reversed::bigint) is distinct from (t.taken, t.reversed)
order by c.reference

-- check: closed_period
-- The postings of each closed period still come to the totals that were frozen at its close.
select 'books',
       format('%s closed on %s with debits %s, credits %s and balance %s, but its postings now give %s, %s and %s',
              account_name(r.kind), iso_day(r.through), coalesce(f.debits, 0), coalesce(f.credits, 0),
              coalesce(f.balance, 0), r.debits, r.credits, r.balance)
from recomputed_totals r left join period_totals f using (through, kind)
where (coalesce(f.debits, 0), coalesce(f.credits, 0), coalesce(f.balance, 0))
      <> (r.debits, r.credits, r.balance)
order by r.through, r.kind

-- check: closed_balance
-- And to the balance that was frozen for each wallet, debt and pot.
with changes as (
    select width_bucket(day, array(select through + 1 from periods order by 1)) as periods_before,
           kind, account_id, -sum(change) as change
    from dated_entries
    where account_id is not null and exists (select from periods)
    group by 1, 2, 3 having sum(change) <> 0
), recomputed as (
    select p.through, kind, account_id, sum(change) as balance
    from changes
    join (select through, rank() over (order by through) as place from periods) p on periods_before < p.place
    group by 1, 2, 3
)
select 'books', format('%s closed on %s with balance %s, but its postings now give %s',
                       account_name(kind, account_id), iso_day(through), coalesce(f.balance, 0),
                       coalesce(r.balance, 0))
from recomputed r full join period_balances f using (through, kind, account_id)
where coalesce(f.balance, 0) <> coalesce(r.balance, 0)
order by through, kind, account_id

-- check: debt_balance
-- What each player owes equals its postings.
select player_public_id(w.id),
       format('the player owes %s, but the postings come to %s', w.owed, coalesce(e.sum, 0))
from wallets w
left join (select account_id, -sum(change) as sum from entries where kind = 'owed' group by account_id) e
    on e.account_id = w.id
where w.owed <> coalesce(e.sum, 0)
order by w.id

-- check: debt_repayment
-- A wallet pays another account's debt only out of the money in that the repayment's key names.
select transaction_public_id(t.id),
       format('%s of %s repays debts, but %s came in', sum(x.amount), player_public_id(x.debit_id),
              coalesce(min(source.amount), 0))
from transactions t join transfers x on x.transaction_id = t.id
left join transfers source
    on source.transaction_id = substring(t.key from '^repay:(\d{1,18})$')::bigint
   and source.debit_kind in ('cash', 'withdrawals') and source.credit_kind = 'wallet'
   and source.credit_id = x.debit_id
where t.kind = 'debt_repayment'
group by t.id, x.debit_id having sum(x.amount) > coalesce(min(source.amount), 0)
order by t.id

-- check: empty_transaction
-- Every transaction moves money.
select transaction_public_id(t.id), 'the transaction has no transfers'
from transactions t
where not exists (select from transfers x where x.transaction_id = t.id)
order by t.id

-- check: escrow_balance
-- Every pot's escrow equals its postings.
select match_public_id(p.id),
       format('escrow holds %s, but its postings come to %s', p.held, coalesce(e.sum, 0))
from pots p
left join (select account_id, sum(change) from entries where kind = 'escrow' group by account_id) e
    on e.account_id = p.id
where p.held <> coalesce(e.sum, 0)
order by p.id

-- check: fee
-- A payout bears floor(pot x fee_bps / 10000). A refund bears that only on the stakes of those who
-- get nothing back, having gone out of a game of four.
with booked as (
    select t.pot_id, max(t.id) filter (where t.kind <> 'stake') as settlement_id,
           bool_or(t.kind = 'payout') as paid_out,
           coalesce(sum(x.amount) filter (where t.kind = 'stake'), 0) as pot,
           count(*) filter (where t.kind = 'stake') as stakers,
           count(*) filter (where x.credit_kind = 'wallet') as payees,
           coalesce(sum(x.amount) filter (where x.credit_kind = 'fees'), 0) as fee
    from transactions t join transfers x on x.transaction_id = t.id
    where t.pot_id is not null
    group by t.pot_id
), judged as (
    select b.*, p.fee_bps,
           case when paid_out then pot
                when stakers > 2 then div(pot, stakers) * greatest(0, stakers - payees)
                else 0 end as lost
    from booked b join pots p on p.id = b.pot_id
)
select transaction_public_id(settlement_id), case
    when lost > 0 then format('the fee of %s is %s, but %s bps of %s is %s',
                              match_public_id(pot_id), fee, fee_bps, lost,
                              div(lost * fee_bps, 10000))
    else format('the refund of %s bears a fee of %s', match_public_id(pot_id), fee) end
from judged
where settlement_id is not null and fee <> div(lost * fee_bps, 10000)
order by settlement_id

-- check: payment_parties
-- A deposit, chargeback, withdrawal or proposal moves the money of its own player and of no other,
-- and a posting by hand is what two members agreed on.
with due (key, player_id, debit, credit) as (
    select 'deposit:' || reference, case when suspense_cause is null then player_id end,
           null::account_kind, null::account_kind
    from deposits
    union all
    select prefix || c.reference, case when d.suspense_cause is null then d.player_id end, null, null
    from chargebacks c join deposits d on d.reference = c.deposit_reference,
         unnest(array['chargeback:', 'reversal:']) prefix
    union all
    select 'refunded:' || r.reference, case when d.suspense_cause is null then d.player_id end, null, null
    from deposit_refunds r join deposits d on d.reference = r.deposit_reference
    union all
    select prefix || id, player_id, null, null
    from withdrawals, unnest(array['withdraw:', 'withdrawn:']) prefix
    union all
    select 'proposal:' || id, player_id, debit, credit from proposals where kind <> 'restitution'
), findings (transaction_id, detail) as (
    select t.id, format('line %s moves %s from %s to %s, but the record is of %s', x.line, x.amount,
                        concat_ws(' ', x.debit_kind, x.debit_id),
                        concat_ws(' ', x.credit_kind, x.credit_id),
                        concat_ws(' for ', d.debit || ' to ' || d.credit,
                                  coalesce(player_public_id(d.player_id), 'no player')))
    from due d join transactions t on t.kind >= 'deposit' and record_key(t.key) = d.key
    join transfers x on x.transaction_id = t.id
    where x.debit_id <> coalesce(d.player_id, 0) or x.credit_id <> coalesce(d.player_id, 0)
       or (x.debit_kind, x.credit_kind) <> (d.debit, d.credit)
       or d.player_id is not null and 'suspense' in (x.debit_kind, x.credit_kind)
    union all
    select p.transaction_id, format('%s has no approver but its proposer', proposal_public_id(p.id))
    from proposals p left join staff a on a.id = p.proposer left join staff b on b.id = p.decider
    where p.transaction_id is not null and (lower(a.name) <> lower(b.name)) is not true
)
select transaction_public_id(transaction_id), detail from findings order by transaction_id, detail

-- check: payment_records
-- Every deposit, chargeback, withdrawal and approved proposal is booked for its amount, and nothing
-- of those kinds is booked without one.
with due (key, kind, amount) as (
    select 'deposit:' || reference, 'deposit', amount from deposits
    union all select prefix || c.reference, kind, total
              from chargebacks c join deposits d on d.reference = c.deposit_reference,
                   lateral (values ('chargeback:', 'chargeback', c.amount),
                                   ('reversal:', 'chargeback_reversal', c.reversed)) v (prefix, kind, total)
              where total > 0
    union all select 'refunded:' || r.reference, 'deposit_refund', r.amount
              from deposit_refunds r join deposits d on d.reference = r.deposit_reference
              where r.withdrawal_id is null
    union all select 'withdraw:' || id, 'withdrawal', amount from withdrawals
    union all select 'withdrawn:' || id,
                     case status when 'paid' then 'withdrawal_paid' else 'withdrawal_returned' end, amount
              from withdrawals where ended_at is not null
    union all select 'proposal:' || id, case kind when 'transfer' then 'manual' else kind::text end, amount
              from proposals where transaction_id is not null and kind <> 'withdrawal_outcome'
), booked as (
    select max(t.id) as id, record_key(t.key) as key, t.kind::text, sum(x.amount) as amount
    from transactions t left join transfers x on x.transaction_id = t.id
    where t.kind >= 'deposit' and t.kind <> 'debt_repayment' group by 2, 3
)
select coalesce(transaction_public_id(b.id), 'books'),
       case when b.id is null then format('%s of %s is on record, but not booked', to_json(d.key), d.amount)
            when d.key is null then format('a %s of %s is booked, but not on record', b.kind, b.amount)
            else format('a %s of %s is booked, but the record has a %s of %s', b.kind, b.amount, d.kind, d.amount)
       end
from due d full join booked b on b.key = d.key
where (b.kind, b.amount) is distinct from (d.kind, d.amount::numeric)
order by b.id

-- check: play_money
-- Only a sandbox issues play money.
select transaction_public_id(id), 'play money was issued, but the database is not a sandbox'
from transactions
where kind = 'play_money' and not exists (select from installation where sandbox)
order by id

-- check: posting_date
-- A posting has a date of its own only if two members agreed on that date.
select transaction_public_id(t.id),
       format('the posting has %s, but %s', coalesce('the date ' || iso_day(t.dated_on), 'no date'),
              coalesce(proposal_public_id(p.id) || ' has ' || coalesce(iso_day(p.dated_on), 'none'),
                       'no proposal'))
from transactions t left join proposals p on p.transaction_id = t.id
where t.dated_on is distinct from p.dated_on
order by t.id

-- check: pot_state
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
select match_public_id(id), detail from judged where detail is not null order by id

-- check: stray_transfer
-- Every transfer belongs to a transaction.
select transaction_public_id(x.transaction_id),
       format('line %s moves %s, but the transaction does not exist', x.line, x.amount)
from transfers x
where not exists (select from transactions t where t.id = x.transaction_id)
order by x.transaction_id, x.line

-- check: transfer_route
-- Money takes only the routes that its transaction's kind allows, and through no other pot.
select transaction_public_id(t.id),
       format('line %s moves %s from %s to %s, which a %s transaction%s may not', x.line, x.amount,
              concat_ws(' ', x.debit_kind, x.debit_id), concat_ws(' ', x.credit_kind, x.credit_id),
              t.kind, ' of ' || match_public_id(t.pot_id))
from transfers x join transactions t on t.id = x.transaction_id
where (case t.kind
    when 'play_money' then x.debit_kind = 'play_money' and x.credit_kind = 'wallet'
    when 'stake' then x.debit_kind = 'wallet' and x.credit_kind = 'escrow' and x.credit_id = t.pot_id
    when 'deposit' then x.debit_kind = 'cash' and x.credit_kind in ('wallet', 'owed', 'suspense')
    when 'chargeback' then
        x.debit_kind in ('wallet', 'owed', 'suspense', 'house') and x.credit_kind = 'cash'
    when 'deposit_refund' then
        x.debit_kind in ('wallet', 'owed', 'suspense', 'house') and x.credit_kind = 'cash'
    when 'debt_repayment' then x.debit_kind = 'wallet' and x.credit_kind = 'owed'
    when 'chargeback_reversal' then
        x.debit_kind = 'cash' and x.credit_kind in ('wallet', 'owed', 'suspense', 'house')
    when 'withdrawal' then x.debit_kind in ('wallet', 'suspense') and x.credit_kind = 'withdrawals'
    when 'withdrawal_paid' then x.debit_kind = 'withdrawals' and x.credit_kind = 'cash'
    when 'withdrawal_returned' then
        x.debit_kind = 'withdrawals' and x.credit_kind in ('wallet', 'owed', 'suspense', 'house')
    when 'goodwill' then x.debit_kind = 'house' and x.credit_kind = 'wallet'
    when 'restitution' then x.debit_kind in ('fees', 'wallet', 'owed') and x.credit_kind = 'wallet'
    when 'manual' then array[x.debit_kind, x.credit_kind] <@ '{wallet,owed,house,cash,fees,bank,provider_fees,equity}'
    else x.debit_kind = 'escrow' and x.debit_id = t.pot_id and x.credit_kind in ('wallet', 'fees')
    end) is not true
order by t.id, x.line

-- check: trial_balance
-- All the money that came in, less what went out, is accounted for.
with totals as (
    select coalesce(-sum(change) filter (where kind in ('play_money', 'cash', 'bank')), 0) as issued,
           coalesce(sum(change) filter (where kind in ('fees', 'suspense', 'withdrawals', 'house',
                                                       'provider_fees', 'equity')), 0)
               + (select coalesce(sum(available - owed), 0) from wallets)
               + (select coalesce(sum(held), 0) from pots) as held
    from entries
)
select 'books', format('%s came in, but the other accounts hold %s', issued, held)
from totals
where issued <> held

-- check: unknown_account
-- Transfers touch only wallets and pots that exist.
select transaction_public_id(transaction_id),
       format('line %s names %s, which does not exist', line, account)
from (
    select transaction_id, line, 'the wallet of ' || player_public_id(account_id) as account
    from entries e
    where kind in ('wallet', 'owed') and not exists (select from wallets w where w.id = e.account_id)
    union all
    select transaction_id, line, 'the pot of ' || match_public_id(account_id) from entries e
    where kind = 'escrow' and not exists (select from pots p where p.id = e.account_id)
) unknown_accounts
order by transaction_id, line

-- check: wallet_balance
-- Every wallet equals its postings.
select player_public_id(w.id),
       format('the wallet holds %s, but its postings come to %s', w.available, coalesce(e.sum, 0))
from wallets w
left join (select account_id, sum(change) from entries where kind = 'wallet' group by account_id) e
    on e.account_id = w.id
where w.available <> coalesce(e.sum, 0)
order by w.id

-- check: wallet_checkpoints
-- Each balance that statements count back from equals the postings up to it.
with lines as (
    select account_id as wallet_id, transaction_id, change, null::bigint as shown
    from entries where kind = 'wallet'
    union all
    select wallet_id, transaction_id, 0, available from wallet_checkpoints
)
select distinct on (wallet_id) player_public_id(wallet_id),
       format('the statement shows %s after %s, but the postings come to %s', shown,
              transaction_public_id(transaction_id), available)
from (select *, sum(change) over (partition by wallet_id order by transaction_id) as available
      from lines) balances
where shown <> available
order by wallet_id, transaction_id
