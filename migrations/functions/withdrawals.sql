-- Money out: withdrawals, refunds and the payout requests that go to the provider.
-- deposits.sql gives the order of locks.

create trigger ended_is_final before update on withdrawals for each row
    when (old.ended_at is not null) execute function refuse_change('the withdrawal has ended');
create trigger kept before delete or truncate on withdrawals
    execute function refuse_change('withdrawals are part of the books');

create function withdrawal_json(w withdrawals) returns json language sql stable as $$
    select json_build_object(
        'id', withdrawal_public_id(w.id), 'amount', w.amount, 'status', w.status,
        'requested_at', rfc3339(w.requested_at), 'ended_at', rfc3339(w.ended_at))
$$;

-- Where a provider can send a withdrawal back to: the newest deposits of which something is left.
create function deposit_references(player bigint) returns text[] language plpgsql stable as $$
begin
    return array(select reference
                 from (select * from deposits where player_id = player and suspense_cause is null
                       order by received_at desc limit 100) newest
                 where charged_back + refunded < amount order by received_at desc, id desc);
end $$;

create function queue_payout(w withdrawals) returns void language sql as $$
    update withdrawals set approved_at = now() where id = w.id;
    insert into outbox (withdrawal_id, body)
    select w.id, json_build_object(
        'type', case when w.deposit_id is null then 'withdrawal.requested' else 'refund.requested' end,
        'timestamp', rfc3339(now()),
        'data', json_strip_nulls(json_build_object(
            'id', withdrawal_public_id(w.id), 'amount', w.amount, 'currency', currency,
            'sandbox', sandbox,
            'player_id', player_public_id(w.player_id),
            'deposit_references', case when w.deposit_id is null then deposit_references(w.player_id) end,
            'deposit_reference', (select reference from deposits where id = w.deposit_id))))::text
    from installation
$$;

-- How much of a player's balance could still be charged back: their own recent deposits, and what
-- they won from opponents who had just deposited.
create function recent_funds(player bigint, recent interval) returns bigint
language plpgsql stable as $$
begin
    return payment_total(player, 'deposited', now() - recent)
        + funded_wins_since(player, now() - recent);
end $$;

-- What stands against the person now. `debt` is one that their balances no longer cover.
create function account_holds(player bigint, ages jsonb) returns text[] language plpgsql stable as $$
begin
    return (select array_remove(array[
                verification_refusal(p, ages),
                case when suspended or is_charged_back(player) then 'suspended' end,
                case when (select sum(owed - available) > 0 from wallets
                           where id = any (accounts_of_person(player))) then 'debt' end,
                case when is_flagged(player) then 'flagged' end], null)
            from players p where id = player);
end $$;

-- `large` and `recent_deposits` describe the request, so they are judged once, when it is made.
-- `taken_back` is a refund of money that the payer has since got back in another way.
create function current_holds(w withdrawals, ages jsonb) returns text[] language plpgsql stable as $$
begin
    if w.deposit_id is not null then
        return array(select 'taken_back' from deposits where id = w.deposit_id and written_off > 0);
    end if;
    return array(select hold from unnest(w.holds) hold
                 where hold in ('large', 'recent_deposits') or hold = 'analysis' and awaits_analysis(w))
        || account_holds(w.player_id, ages);
end $$;

-- Sends an approved withdrawal back to finance if it has a hold that nobody has approved it with.
-- The caller has its row locked.
create function hold_again(w withdrawals, ages jsonb) returns boolean language plpgsql as $$
declare
    now_held text[] := current_holds(w, ages);
begin
    if now_held <@ w.holds then
        return false;
    end if;
    update withdrawals set status = 'held', holds = now_held where id = w.id;
    delete from outbox where withdrawal_id = w.id;
    return true;
end $$;

create function request_withdrawal(player bigint, wanted bigint, large bigint, recent_days integer,
                                   ages jsonb) returns json language plpgsql as $$
declare
    w withdrawals;
    reply json;
begin
    -- So that nobody outruns the screening job.
    perform check_fair_play(player);
    if wanted > (lock_wallet(player)).available - owed_by_person(player) then
        return refusal('insufficient_funds');
    end if;
    w.holds := array_remove(array[
        -- Together with the person's others of the day, so that splitting one up gains nothing.
        case when wanted + (select sum(payment_total(account, 'withdrawn', now() - interval '24 hours'))
                            from unnest(accounts_of_person(player)) account) >= large
             then 'large' end,
        -- The balance again, so that a win which has just been paid is on both sides or on neither.
        case when wanted > (select available from wallets where id = player) - owed_by_person(player)
                           - recent_funds(player, make_interval(days => recent_days))
             then 'recent_deposits' end,
        case when wanted > (select available from wallets where id = player) - owed_by_person(player)
                           - unanalysed_winnings(player, 'infinity')
             then 'analysis' end], null) || account_holds(player, ages);

    insert into withdrawals (player_id, amount, holds, status)
    values (player, wanted, w.holds,
            case when w.holds = '{}' then 'approved' else 'held' end::withdrawal_status)
    returning * into w;
    perform queue_payout(w) where w.status = 'approved';
    reply := withdrawal_json(w);
    -- Last, since it locks the wallet, which an ending may need.
    perform post_one('withdrawal', 'withdraw:' || w.id,
                     array[transfer('wallet', 'withdrawals', wanted, player)]);
    return reply;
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
                               memo text, dated_on date default null)
returns bigint language plpgsql as $$
begin
    update withdrawals set status = outcome, ended_at = now(), reference = provider_reference
    where id = w.id;
    delete from outbox where withdrawal_id = w.id;
    if outcome = 'paid' then
        return post_one('withdrawal_paid', 'withdrawn:' || w.id,
                        array[transfer('withdrawals', 'cash', w.amount)],
                        coalesce(provider_reference, withdrawal_public_id(w.id)), memo, null, dated_on);
    end if;
    return post_credit('withdrawal_returned', 'withdrawn:' || w.id,
                       case when w.deposit_id is null
                            then credit_player('withdrawals', w.player_id, w.amount)
                            else (select restore_deposit(d, 'withdrawals', w.amount)
                                  from deposits d where d.id = w.deposit_id) end, null, memo, dated_on);
end $$;

-- Whether the provider has its order, or may have.
create function awaits_outcome(w withdrawals) returns boolean language sql immutable as $$
    select w.status in ('approved', 'sent') or w.status = 'held' and w.tried
$$;

-- The provider's report on a payout. Its first report stands. Paying it again under another reference
-- is no repeat, but money that left twice.
create function receive_outcome(withdrawal bigint, paid boolean, stated_amount bigint,
                                provider_reference text) returns json language plpgsql as $$
declare
    w withdrawals := lock_withdrawal(withdrawal);
    outcome withdrawal_status := case when paid then 'paid' else 'failed' end;
begin
    if w.id is null then
        return refusal('unknown_withdrawal');
    elsif w.amount <> stated_amount or not (awaits_outcome(w) or w.status = outcome)
          or paid and w.reference <> provider_reference then
        return refusal('conflict');
    elsif w.status = outcome then
        perform await_standby();
    else
        perform end_withdrawal(w, outcome, provider_reference, null);
    end if;
    return json_build_object('status', outcome);
end $$;
