-- Money in and out. The provider's events come repeated, at once and in any order, so each is
-- recorded under its reference and the books follow from what is on record.
--
-- Locks are taken in one order: a proposal, the deposit's reference, the withdrawal, the player,
-- the wallet, the player's chargebacks, the staff log.

create table deposits (
    id bigint generated always as identity primary key,
    reference text collate "C" not null unique,
    -- As the provider gave it, and the player that it names, if any.
    named_player text not null,
    player_id bigint references players,
    amount amount not null check (amount > 0),
    received_at timestamptz not null default now(),
    -- Why it went to suspense, and how much of it is still there.
    suspense_cause text,
    in_suspense amount not null default 0,
    -- Of its chargebacks that stand: what the player answers for, and what the house bears because
    -- nothing was left of the deposit.
    charged_back amount not null default 0,
    written_off bigint not null default 0 check (written_off >= 0),
    check (in_suspense + charged_back <= amount)
);

create index deposits_by_player on deposits (player_id, received_at) where suspense_cause is null;
create index deposits_in_suspense on deposits (id) where in_suspense > 0;

create table chargebacks (
    reference text collate "C" primary key,
    deposit_reference text collate "C" not null,
    amount amount not null check (amount > 0),
    received_at timestamptz not null default now(),
    reversal_heard boolean not null,
    -- Nothing is booked before the deposit is.
    booked boolean not null default false,
    reversed boolean not null default false,
    -- Set while it keeps this player from staking.
    suspends bigint references players
);

create index chargebacks_by_deposit on chargebacks (deposit_reference);
create index chargebacks_that_suspend on chargebacks (suspends) where suspends is not null;

create type withdrawal_status as enum ('held', 'approved', 'sent', 'paid', 'failed', 'rejected');

-- A player's withdrawal, or the refund of a deposit from suspense.
create table withdrawals (
    id bigint generated always as identity primary key,
    player_id bigint references players,
    deposit_id bigint references deposits,
    amount amount not null check (amount > 0),
    status withdrawal_status not null,
    -- Why it was held.
    holds text[] not null default '{}',
    requested_at timestamptz not null default now(),
    ended_at timestamptz,
    reference text collate "C",
    check ((player_id is null) <> (deposit_id is null)),
    check ((ended_at is not null) = (status >= 'paid'))
);

create index withdrawals_by_player on withdrawals (player_id, id);
create index withdrawals_pending on withdrawals (id) where ended_at is null;

create trigger ended_is_final before update on withdrawals for each row
    when (old.ended_at is not null) execute function refuse_change('the withdrawal has ended');
create trigger kept before delete or truncate on deposits
    execute function refuse_change('a reference credits once, for ever');
create trigger kept before delete or truncate on chargebacks
    execute function refuse_change('a reference is booked once, for ever');
create trigger kept before delete or truncate on withdrawals
    execute function refuse_change('withdrawals are part of the books');

-- Orders for the provider. A row is written with the approval, and goes when the provider has it.
create table outbox (
    withdrawal_id bigint primary key references withdrawals,
    body text not null,
    queued_at timestamptz not null default now(),
    attempts integer not null default 0,
    due_at timestamptz not null default now(),
    last_error text
);

create index outbox_by_due on outbox (due_at);

create function deposited(player bigint, span interval) returns bigint language plpgsql stable as $$
begin
    return (select coalesce(sum(amount), 0) from deposits
            where player_id = player and suspense_cause is null and received_at > now() - span);
end $$;

create function is_charged_back(player bigint) returns boolean language plpgsql stable as $$
begin
    return exists (select from chargebacks where suspends = player);
end $$;

create function forgive_chargebacks(player bigint) returns void language sql
begin atomic
    update chargebacks set suspends = null where suspends = player;
end;

create function lock_reference(deposit_reference text) returns void language sql
return pg_advisory_xact_lock(hashtext('deposit'), hashtext(deposit_reference));

-- A start of a match that was decided before a posting is decided again, as the wallet's version
-- rises with each.
create function lock_wallet(player bigint) returns wallets language plpgsql as $$
declare
    wallet wallets;
begin
    perform from players where id = player for no key update;
    select * into wallet from wallets where id = player for no key update;
    return wallet;
end $$;

-- How much more may be credited. It leaves room under the largest amount for any pot, and for all
-- that may come back and cannot be refused: failed withdrawals and reversed chargebacks.
create function headroom(wallet wallets) returns bigint language plpgsql stable as $$
begin
    return 9000000000000000 - wallet.available
        - (select coalesce(sum(amount), 0) from withdrawals
           where player_id = wallet.id and ended_at is null)
        - (select coalesce(sum(charged_back), 0) from deposits
           where player_id = wallet.id and suspense_cause is null);
end $$;

-- The same for a debt, which every deposit may yet become.
create function debt_headroom(wallet wallets) returns bigint language plpgsql stable as $$
begin
    return 9000000000000000 - wallet.owed
        - (select coalesce(sum(amount - charged_back), 0) from deposits
           where player_id = wallet.id and suspense_cause is null);
end $$;

-- Money that comes in for a player first pays what they owe.
create function credit_player(source account_kind, player bigint, amount bigint)
returns transfer[] language plpgsql as $$
declare
    repaid bigint := least(amount, (lock_wallet(player)).owed);
begin
    return array[transfer(source, 'owed', repaid, player),
                 transfer(source, 'wallet', amount - repaid, player)];
end $$;

-- A player answers for no more than they deposited, and suspense for no more than it holds.
create function book_chargeback(c chargebacks, d deposits) returns void language plpgsql as $$
declare
    player bigint := case when d.suspense_cause is null then d.player_id end;
    from_player bigint := case when player is null then 0
                               else least(c.amount, d.amount - d.charged_back) end;
    from_wallet bigint := least(from_player, (lock_wallet(player)).available);
    from_suspense bigint := least(c.amount, d.in_suspense);
    from_house bigint := c.amount - from_player - from_suspense;
begin
    perform post_one('chargeback', 'chargeback:' || c.reference, array[
        transfer('wallet', 'cash', from_wallet, player),
        transfer('owed', 'cash', from_player - from_wallet, player),
        transfer('suspense', 'cash', from_suspense),
        transfer('house', 'cash', from_house)], c.reference);
    update deposits
    set charged_back = charged_back + from_player, in_suspense = in_suspense - from_suspense,
        written_off = written_off + from_house
    where id = d.id;
    update chargebacks set booked = true, suspends = player where reference = c.reference;
    perform touch_player(player);
end $$;

-- Money comes back to a deposit, by a reversal or a failed refund. The house is repaid first,
-- whichever chargeback it bore, so that the order of events makes no difference.
create function restore_deposit(d deposits, source account_kind, back bigint) returns transfer[]
language plpgsql as $$
declare
    to_house bigint := least(back, d.written_off);
    rest bigint := back - to_house;
begin
    if d.suspense_cause is null then
        update deposits set written_off = written_off - to_house, charged_back = charged_back - rest
        where id = d.id;
        return credit_player(source, d.player_id, rest) || transfer(source, 'house', to_house);
    end if;
    update deposits set written_off = written_off - to_house, in_suspense = in_suspense + rest
    where id = d.id;
    return array[transfer(source, 'suspense', rest), transfer(source, 'house', to_house)];
end $$;

create function book_reversal(c chargebacks, d deposits) returns void language plpgsql as $$
begin
    perform post_one('chargeback_reversal', 'reversal:' || c.reference,
                     restore_deposit(d, 'cash', c.amount), c.reference);
    update chargebacks set reversed = true, suspends = null where reference = c.reference;
end $$;

-- Books whatever is on record against this deposit and not yet booked.
create function catch_up_chargebacks(deposit text) returns void language plpgsql as $$
declare
    c chargebacks;
begin
    for c in select * from chargebacks where deposit_reference = deposit
             order by received_at, reference loop
        perform book_chargeback(c, d) from deposits d where d.reference = deposit and not c.booked;
        perform book_reversal(c, d) from deposits d
        where d.reference = deposit and c.reversal_heard and not c.reversed;
    end loop;
end $$;

-- Null if the player may have the deposit.
create function suspense_cause(player bigint, deposit bigint) returns text language plpgsql as $$
declare
    wallet wallets := lock_wallet(player);
begin
    return coalesce((select case
        when closed_at is not null then 'account_closed'
        when excluded_until > now() then 'self_excluded'
        when cooling_until > now() then 'cooling_off'
        when exists (select from budgets b
                     where b.player_id = player and b.kind >= 'deposit_day'
                       and deposited(player, budget_span(b.kind)) + deposit > b.amount)
            then 'over_budget'
        when deposit > least(headroom(wallet), debt_headroom(wallet)) then 'balance_limit' end
        from players where id = player), case when wallet.id is null then 'unknown_player' end);
end $$;

create function receive_deposit(new_reference text, named text, player bigint, paid bigint)
returns json language plpgsql as $$
declare
    d deposits;
begin
    perform lock_reference(new_reference);
    select * into d from deposits where reference = new_reference;
    if found then
        if d.amount <> paid or d.named_player <> named then
            return refusal('conflict');
        end if;
        perform await_standby();
    elsif is_credited_by_hand(new_reference) then
        return refusal('conflict');
    else
        d.suspense_cause := suspense_cause(player, paid);
        insert into deposits (reference, named_player, player_id, amount, suspense_cause, in_suspense)
        values (new_reference, named, (select id from players where id = player), paid,
                d.suspense_cause, case when d.suspense_cause is null then 0 else paid end);
        perform post_one('deposit', 'deposit:' || new_reference,
                         case when d.suspense_cause is null then credit_player('cash', player, paid)
                              else array[transfer('cash', 'suspense', paid)] end, new_reference);
        perform catch_up_chargebacks(new_reference);
    end if;
    return json_build_object(
        'status', case when d.suspense_cause is null then 'credited' else 'suspense' end);
end $$;

-- A reversal that comes first stands for its chargeback too.
create function receive_chargeback(new_reference text, deposit text, taken bigint, reversal boolean)
returns json language plpgsql as $$
begin
    perform lock_reference(deposit);
    -- Before the chargeback's row, which reinstating the player changes with the player locked.
    perform lock_wallet(player_id) from deposits where reference = deposit;
    insert into chargebacks as c (reference, deposit_reference, amount, reversal_heard)
    values (new_reference, deposit, taken, reversal)
    on conflict (reference) do update set reversal_heard = c.reversal_heard or reversal
        where c.deposit_reference = deposit and c.amount = taken;
    if not found then
        return refusal('conflict');
    end if;
    perform catch_up_chargebacks(deposit);
    return (select json_build_object('status', case when booked then 'booked' else 'waiting' end)
            from chargebacks where reference = new_reference);
end $$;

create function withdrawal_json(w withdrawals) returns json language sql stable
return json_build_object(
    'id', 'w_' || w.id, 'amount', w.amount, 'status', w.status,
    'requested_at', rfc3339(w.requested_at), 'ended_at', rfc3339(w.ended_at));

create function order_payment(w withdrawals) returns void language sql
begin atomic
    insert into outbox (withdrawal_id, body)
    select w.id, json_build_object(
        'type', case when w.deposit_id is null then 'withdrawal.requested' else 'refund.requested' end,
        'timestamp', rfc3339(now()),
        'data', json_strip_nulls(json_build_object(
            'id', 'w_' || w.id, 'amount', w.amount, 'currency', currency, 'sandbox', sandbox,
            'player_id', 'p_' || w.player_id,
            'deposit_reference', (select reference from deposits where id = w.deposit_id))))::text
    from installation;
end;

-- How much of a player's balance could still be charged back: their own recent deposits, and what
-- they won from opponents who had just deposited.
create function recent_funds(player bigint, recent interval) returns bigint
language plpgsql stable as $$
begin
    return deposited(player, recent) + (
        select coalesce(sum(r.net), 0) from results r
        where r.player_id = player and r.started_at > now() - recent and r.net > 0
          and exists (select from results beaten join deposits d using (player_id)
                      where player_id = any (r.players) and beaten.match_id = r.match_id
                        and beaten.net < 0
                        and d.suspense_cause is null
                        and d.received_at between now() - recent and r.started_at));
end $$;

create function request_withdrawal(player bigint, wanted bigint, large bigint, recent_days integer)
returns json language plpgsql as $$
declare
    wallet wallets;
    own bigint;
    w withdrawals;
begin
    -- So that nobody outruns the sweep, and before the lock, for which a match may wait.
    perform screen(player);
    wallet := lock_wallet(player);
    own := wallet.available - wallet.owed;
    if wanted > own then
        return refusal('insufficient_funds');
    end if;
    select array_remove(array[
        -- Together with the day's others, so that splitting one up gains nothing.
        case when wanted + (select coalesce(sum(amount), 0) from withdrawals
                            where player_id = player and status <= 'paid'
                              and requested_at > now() - interval '24 hours') >= large
             then 'large' end,
        case when wanted > own - recent_funds(player, make_interval(days => recent_days))
             then 'recent_deposits' end,
        case when birth_date is null then 'unverified' end,
        case when suspended or is_charged_back(player) then 'suspended' end,
        case when is_flagged(player) then 'flagged' end], null)
    into w.holds from players where id = player;

    insert into withdrawals (player_id, amount, holds, status)
    values (player, wanted, w.holds,
            case when w.holds = '{}' then 'approved' else 'held' end::withdrawal_status)
    returning * into w;
    perform post_one('withdrawal', 'withdraw:' || w.id,
                     array[transfer('wallet', 'withdrawals', wanted, player)]);
    perform order_payment(w) where w.status = 'approved';
    return withdrawal_json(w);
end $$;

-- The reference's lock comes first for a refund, whose failure goes back to its deposit.
create function lock_withdrawal(withdrawal bigint) returns withdrawals language plpgsql as $$
declare
    w withdrawals;
begin
    perform lock_reference(d.reference) from withdrawals x join deposits d on d.id = x.deposit_id
    where x.id = withdrawal;
    select * into w from withdrawals where id = withdrawal for no key update;
    return w;
end $$;

-- Paying and returning share one key, so that only one of them can ever happen.
create function end_withdrawal(w withdrawals, outcome withdrawal_status, provider_reference text,
                               memo text) returns bigint language plpgsql as $$
begin
    update withdrawals set status = outcome, ended_at = now(), reference = provider_reference
    where id = w.id;
    delete from outbox where withdrawal_id = w.id;
    if outcome = 'paid' then
        return post_one('withdrawal_paid', 'withdrawn:' || w.id,
                        array[transfer('withdrawals', 'cash', w.amount)],
                        coalesce(provider_reference, 'w_' || w.id), memo);
    end if;
    return post_one('withdrawal_returned', 'withdrawn:' || w.id,
                    case when w.deposit_id is null
                         then credit_player('withdrawals', w.player_id, w.amount)
                         else (select restore_deposit(d, 'withdrawals', w.amount)
                               from deposits d where d.id = w.deposit_id) end, null, memo);
end $$;

-- The provider's word on an order. Its first word stands. Paying it again under another reference
-- is no repeat, but money that left twice.
create function receive_outcome(withdrawal bigint, paid boolean, stated_amount bigint,
                                provider_reference text) returns json language plpgsql as $$
declare
    w withdrawals := lock_withdrawal(withdrawal);
    outcome withdrawal_status := case when paid then 'paid' else 'failed' end;
begin
    if w.id is null then
        return refusal('unknown_withdrawal');
    elsif w.amount <> stated_amount or w.status not in ('approved', 'sent', outcome)
          or paid and w.reference <> provider_reference then
        return refusal('conflict');
    elsif w.status = outcome then
        perform await_standby();
    else
        perform end_withdrawal(w, outcome, provider_reference, null);
    end if;
    return json_build_object('status', outcome);
end $$;

-- `first_ms` after the first try, doubling each time, and never over an hour.
create function retry_wait(tries integer, first_ms integer) returns interval language sql immutable
return least(first_ms::bigint << least(tries - 1, 22), 3600000) * interval '1 ms';

-- Takes the orders that are due, and books their next try in case this one is never reported. That
-- lies past this one's timeout, so that no two tries of an order overlap.
create function claim_orders(most integer, timeout_ms integer, first_ms integer)
returns table (withdrawal_id bigint, body text) language plpgsql as $$
begin
    return query
    update outbox o
    set attempts = attempts + 1,
        due_at = now() + timeout_ms * interval '1 ms' + retry_wait(attempts + 1, first_ms)
    where o.withdrawal_id = any (array(select d.withdrawal_id from outbox d where due_at <= now()
                                       order by due_at limit most for update skip locked))
    returning o.withdrawal_id, o.body;
end $$;

-- `error` is null if the provider took the order.
create function report_order(withdrawal bigint, error text, first_ms integer) returns void
language plpgsql as $$
begin
    if error is not null then
        update outbox set last_error = error, due_at = now() + retry_wait(attempts, first_ms)
        where withdrawal_id = withdrawal;
        return;
    end if;
    update withdrawals set status = 'sent' where id = withdrawal and status = 'approved';
    delete from outbox where withdrawal_id = withdrawal;
end $$;
