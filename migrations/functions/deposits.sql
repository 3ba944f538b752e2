-- Deposits and chargebacks. The provider's events come repeated, at once and in any order, so each is
-- recorded under its reference and the books follow from what is on record.
--
-- Locks are taken in one order: a proposal, the deposit's reference, the withdrawal, the player,
-- their totals, the wallet, the player's chargebacks, the staff log.

create trigger kept before delete or truncate on deposits
    execute function refuse_change('a reference credits once, for ever');
create trigger kept before delete or truncate on chargebacks
    execute function refuse_change('a reference is booked once, for ever');

-- These four are of all the person's accounts.
create function deposited(player bigint, span interval) returns bigint language plpgsql stable as $$
begin
    return (select sum(payment_total(account, 'deposited', now() - span))
            from unnest(accounts_of_person(player)) account);
end $$;

create function owed_by_person(player bigint) returns bigint language plpgsql stable as $$
begin
    return (select sum(owed) from wallets where id = any (accounts_of_person(player)));
end $$;

create function is_charged_back(player bigint) returns boolean language plpgsql stable as $$
begin
    return exists (select from chargebacks where suspends = any (accounts_of_person(player)));
end $$;

create function forgive_chargebacks(player bigint) returns void language sql as $$
    update chargebacks set suspends = null where suspends = any (accounts_of_person(player))
$$;

create function lock_reference(deposit_reference text) returns void language sql as $$
    select pg_advisory_xact_lock(hashtext('deposit'), hashtext(deposit_reference))
$$;

-- Keeps the balances from falling, by the lock of the person's rows, which every debit takes first. The
-- wallet's own row is left to post(), so that a payout can come in while the caller reads and sums.
-- A start that was decided before a posting is decided again, as the wallet's version rises with each.
create function lock_wallet(player bigint) returns wallets language plpgsql as $$
declare
    wallet wallets;
begin
    perform lock_person(player);
    select * into wallet from wallets where id = player;
    return wallet;
end $$;

-- How much more may be credited. It leaves room under the largest amount for any pot, and for all
-- that may come back and cannot be refused: failed withdrawals and reversed chargebacks.
create function headroom(wallet wallets) returns bigint language plpgsql stable as $$
begin
    return 9000000000000000 - wallet.available - payment_total(wallet.id, 'withdrawing')
        - payment_total(wallet.id, 'charged_back');
end $$;

-- The same for a debt, which every deposit may yet become.
create function debt_headroom(wallet wallets) returns bigint language plpgsql stable as $$
begin
    return 9000000000000000 - wallet.owed - payment_total(wallet.id, 'deposited')
        + payment_total(wallet.id, 'charged_back');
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
    perform raise_player_version(player);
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
create function book_pending_chargebacks(deposit text) returns void language plpgsql as $$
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
        perform book_pending_chargebacks(new_reference);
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
    perform book_pending_chargebacks(deposit);
    return (select json_build_object('status', case when booked then 'booked' else 'waiting' end)
            from chargebacks where reference = new_reference);
end $$;
