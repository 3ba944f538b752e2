-- Deposits. The provider's events come repeated, at once and in any order, so each is recorded
-- under its reference and the books follow from what is on record.
--
-- Locks are taken in one order: a proposal, the deposit's reference, the withdrawal, the person's
-- accounts, their totals, the wallet, the player's chargebacks, the staff log.

create trigger kept before delete or truncate on deposits
    execute function refuse_change('a reference credits once, for ever');

-- These two are of all the person's accounts.
create function deposited(player bigint, span interval) returns bigint language plpgsql stable as $$
begin
    return (select sum(payment_total(account, 'deposited', now() - span))
            from unnest(accounts_of_person(player)) account);
end $$;

create function owed_by_person(player bigint) returns bigint language plpgsql stable as $$
begin
    return (select sum(owed) from wallets where id = any (accounts_of_person(player)));
end $$;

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

-- Posts transfers of credit_player(). What they leave in the wallet then pays the debts of the
-- person's other accounts, on a line of its own in the statement.
create function post_credit(kind transaction_kind, key text, transfers transfer[],
                            reference text default null, memo text default null,
                            dated_on date default null)
returns bigint
language plpgsql as $$
declare
    credit transfer := (select t from unnest(transfers) t where credit_kind = 'wallet' and amount > 0);
    debtors bigint[] := array(select id from wallets where id = any (accounts_of_person(credit.credit_id))
                                                       and id <> credit.credit_id and owed > 0);
    posted bigint;
begin
    if debtors = '{}' then
        return post_one(kind, key, transfers, reference, memo, null, dated_on);
    end if;
    perform from wallets where id = any (debtors || credit.credit_id) order by id for no key update;
    posted := post_one(kind, key, transfers, reference, memo, null, dated_on);
    perform post_one('debt_repayment', 'repay:' || posted, array(
        select ('wallet', credit.credit_id, 'owed', id,
                greatest(0, least(owed, credit.amount + owed - sum(owed) over (order by id))))::transfer
        from wallets where id = any (debtors)));
    return posted;
end $$;

-- Why the player's verification does not let them stake, or null. `ages` has the age for each
-- allowed region, as payment_ages_json() writes it.
create function verification_refusal(p players, ages jsonb) returns text language sql stable as $$
    select case when p.birth_date is null then 'unverified'
                when needed is null then 'region_blocked'
                when age_in_years(p.birth_date) < needed then 'underage' end
    from cast(coalesce(ages -> p.region, ages -> left(p.region, 2), ages -> '*') as integer) needed
$$;

-- Null if the player may have the deposit.
create function suspense_cause(player bigint, deposit bigint, ages jsonb) returns text
language plpgsql as $$
declare
    wallet wallets := lock_wallet(player);
begin
    return coalesce((select case
        when closed_at is not null then 'account_closed'
        when excluded_until > now() then 'self_excluded'
        when cooling_until > now() then 'cooling_off'
        when suspended or is_charged_back(player) then 'suspended'
        when verification_refusal(p, ages) is not null then verification_refusal(p, ages)
        when exists (select from budgets b
                     where b.player_id = player and b.kind >= 'deposit_day'
                       and deposited(player, budget_span(b.kind)) + deposit > b.amount)
            then 'over_budget'
        when deposit > least(headroom(wallet), debt_headroom(wallet)) then 'balance_limit' end
        from players p where id = player), case when wallet.id is null then 'unknown_player' end);
end $$;

create function receive_deposit(new_reference text, named text, player bigint, paid bigint,
                                ages jsonb) returns json language plpgsql as $$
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
        d.suspense_cause := suspense_cause(player, paid, ages);
        insert into deposits (reference, named_player, player_id, amount, suspense_cause, in_suspense)
        values (new_reference, named, (select id from players where id = player), paid,
                d.suspense_cause, case when d.suspense_cause is null then 0 else paid end);
        perform post_credit('deposit', 'deposit:' || new_reference,
                            case when d.suspense_cause is null then credit_player('cash', player, paid)
                                 else array[transfer('cash', 'suspense', paid)] end, new_reference);
        perform book_waiting(new_reference);
    end if;
    return json_build_object(
        'status', case when d.suspense_cause is null then 'credited' else 'suspense' end);
end $$;
