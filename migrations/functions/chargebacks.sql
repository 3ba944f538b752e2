-- Money that the provider takes back from a deposit: chargebacks, their reversals, and refunds made
-- at the provider. Each may come before its deposit, and is then booked with it.
-- deposits.sql gives the order of locks.

create trigger kept before delete or truncate on chargebacks
    execute function refuse_change('a reference is booked once, for ever');
create trigger only_counted before update of reference, reversal, stamped_at, amount, reversal_reference
    or delete or truncate on chargeback_events
    execute function refuse_change('a reference is booked once, for ever');
create trigger append_only before update or delete or truncate on deposit_refunds
    execute function refuse_change('a reference is booked once, for ever');

-- These two are of all the person's accounts.
create function is_charged_back(player bigint) returns boolean language plpgsql stable as $$
begin
    return exists (select from chargebacks where suspends = any (accounts_of_person(player)));
end $$;

create function forgive_chargebacks(player bigint) returns void language sql as $$
    update chargebacks set suspends = null where suspends = any (accounts_of_person(player))
$$;

-- A player answers for no more than they deposited, and suspense for no more than it holds. Of a
-- player's part, refunds count first, so that the order of events makes no difference.
create function take_back(deposit text, kind transaction_kind, key text, provider_reference text,
                          taken bigint) returns void language plpgsql as $$
declare
    d deposits := (select deposits from deposits where reference = deposit);
    player bigint := case when d.suspense_cause is null then d.player_id end;
    from_player bigint := case when player is null then 0
                               else least(taken, d.amount - d.charged_back - d.refunded) end;
    from_wallet bigint := least(from_player, (lock_wallet(player)).available);
    from_suspense bigint := least(taken, d.in_suspense);
    from_house bigint := taken - from_player - from_suspense;
    as_refund bigint := case kind when 'deposit_refund' then least(taken, d.amount - d.refunded)
                                  else 0 end;
begin
    update deposits
    set charged_back = case when player is null then 0 else charged_back + from_player - as_refund end,
        refunded = refunded + as_refund, in_suspense = in_suspense - from_suspense,
        written_off = written_off + from_house
    where id = d.id;
    perform raise_player_version(player);
    perform post_one(kind, key, array[
        transfer('wallet', 'cash', from_wallet, player),
        transfer('owed', 'cash', from_player - from_wallet, player),
        transfer('suspense', 'cash', from_suspense),
        transfer('house', 'cash', from_house)], provider_reference);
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

-- Later postings under one reference are told apart by the total that was booked before them.
create function chargeback_key(word text, booked bigint, reference text) returns text
language sql immutable as $$
    select word || coalesce('+' || nullif(booked, 0), '') || ':' || reference
$$;

-- The key of the first posting under the same record.
create function record_key(key text) returns text language sql immutable as $$
    select regexp_replace(key, '^([a-z]+)\+\d+:', '\1:')
$$;

-- Books what `c` has beyond these totals.
create function book_chargeback(c chargebacks, was_taken bigint, was_reversed bigint) returns void
language plpgsql as $$
begin
    update chargebacks
    set suspends = case when c.reversed = c.amount then null
                        when c.amount = was_taken then suspends
                        else (select player_id from deposits d
                              where d.reference = c.deposit_reference and suspense_cause is null) end
    where reference = c.reference;
    if c.amount > was_taken then
        perform take_back(c.deposit_reference, 'chargeback',
                          chargeback_key('chargeback', was_taken, c.reference), c.reference,
                          c.amount - was_taken);
    end if;
    perform post_credit('chargeback_reversal', chargeback_key('reversal', was_reversed, c.reference),
                        restore_deposit(d, 'cash', c.reversed - was_reversed), c.reference)
    from deposits d where d.reference = c.deposit_reference and c.reversed > was_reversed;
end $$;

-- What one reference's events come to, whatever order they came in, or nulls if they contradict
-- each other. A chargeback that is stamped later than a reversal is a new one, and any other is a
-- repeat. So is a reversal that equals one since the last chargeback, or that has the
-- reference of an earlier one.
create function chargeback_totals(events chargeback_events[], out taken bigint, out reversed bigint)
language plpgsql immutable as $$
declare
    -- Wherever it is stamped, since nothing can be reversed before it.
    first chargeback_events := (select other from unnest(events) other where not reversal
                                order by stamped_at limit 1);
    latest bigint := first.amount;
    reversals text[] := '{}';
    -- The amount under each reversal_reference so far.
    named jsonb := '{}';
    e chargeback_events;
begin
    select coalesce(first.amount, 0), 0 into taken, reversed;
    for e in select * from unnest(events) other where other is distinct from first
             order by stamped_at, reversal loop
        continue when named -> e.reversal_reference = to_jsonb(e.amount);
        if not e.reversal and reversals <> '{}' then
            select taken + e.amount, e.amount, '{}' into taken, latest, reversals;
        elsif e.reversal and e.amount || ' ' || e.reversal_reference <> all (reversals) then
            reversed := reversed + e.amount;
            reversals := reversals || (e.amount || ' ' || e.reversal_reference);
        end if;
        -- A reversal that comes first stands for its chargeback too.
        taken := case when first is null then reversed else taken end;
        if reversed > taken or not e.reversal and e.amount <> latest or named ? e.reversal_reference
           or taken > 9007199254740991 then
            select null, null into taken, reversed;
            return;
        end if;
        if e.reversal_reference <> '' then
            named := named || jsonb_build_object(e.reversal_reference, e.amount);
        end if;
    end loop;
end $$;

-- Counts `event` along with all that wait, or else by itself, if that agrees with what `was` booked.
-- Gives the new totals, or nulls if the event has to wait too.
create function count_chargeback_event(event chargeback_events, was chargebacks, out taken bigint,
                                       out reversed bigint) language plpgsql as $$
declare
    with_waiting boolean;
    bodies bytea[];
    events chargeback_events[];
begin
    insert into chargeback_events as e (reference, reversal, stamped_at, amount, reversal_reference, counted,
                                        body_sha256)
    values (event.reference, event.reversal, event.stamped_at, event.amount, event.reversal_reference,
            false, event.body_sha256)
    on conflict on constraint chargeback_events_pkey do update set counted = e.counted
    returning * into event;
    foreach with_waiting in array '{true,false}'::boolean[] loop
        events := array(select e from chargeback_events e
                        where reference = event.reference and (counted or with_waiting or e = event));
        select * into taken, reversed from chargeback_totals(events);
        if taken >= was.amount and reversed >= was.reversed then
            with newly as (
                update chargeback_events e set counted = true
                where reference = event.reference and not counted and e = any (events)
                returning body_sha256
            )
            select array_agg(body_sha256) into bodies from newly;
            perform close_refused_events(bodies);
            return;
        end if;
    end loop;
    select null, null into taken, reversed;
end $$;

-- Without a stamp, a chargeback is the first one, and a reversal dates from when it first came.
create function receive_chargeback(new_reference text, deposit text, stated bigint, is_reversal boolean,
                                   stamped timestamptz default null, part text default null,
                                   body text default null)
returns json language plpgsql as $$
declare
    event chargeback_events := (new_reference, is_reversal, stamped, stated, coalesce(part, ''), false,
                                sha256(convert_to(body, 'UTF8')));
    was chargebacks;
    c chargebacks;
    deposited boolean;
begin
    perform lock_reference(deposit);
    -- Before the chargeback's row, which lifting its block changes with the player locked.
    perform lock_wallet(player_id) from deposits where reference = deposit;
    deposited := found;
    insert into chargebacks (reference, deposit_reference, amount) values (new_reference, deposit, stated)
    on conflict do nothing;
    if found then
        select 0, 0 into was.amount, was.reversed;
    else
        select * into was from chargebacks where reference = new_reference;
    end if;
    if was.deposit_reference <> deposit then
        return refusal('conflict');
    end if;

    event.stamped_at := coalesce(stamped, case when is_reversal then coalesce(
        (select min(stamped_at) from chargeback_events
         where (reference, reversal, amount, reversal_reference)
             = (new_reference, true, stated, event.reversal_reference)), now()) end, '-infinity');
    select * into c.amount, c.reversed from count_chargeback_event(event, was);
    if c.amount is null then
        return refusal('conflict');
    end if;
    update chargebacks set amount = c.amount, reversed = c.reversed where reference = new_reference
    returning * into c;
    perform book_chargeback(c, was.amount, was.reversed) where deposited;
    return json_build_object('status', case when deposited then 'booked' else 'waiting' end);
end $$;

create function book_refund(r deposit_refunds) returns void language plpgsql as $$
begin
    perform take_back(r.deposit_reference, 'deposit_refund', 'refunded:' || r.reference, r.reference,
                      r.amount);
end $$;

-- A provider that carries out our own order to refund may report it as this event too. It then ends
-- that order, or repeats its outcome, and takes nothing a second time.
create function receive_refund(new_reference text, deposit text, stated bigint) returns json
language plpgsql as $$
declare
    d deposits;
    r deposit_refunds;
    ordered withdrawals;
begin
    perform lock_reference(deposit);
    select * into d from deposits where reference = deposit;
    select * into ordered from withdrawals w
    where deposit_id = d.id and amount = stated and status <= 'paid'
      and coalesce(reference, new_reference) = new_reference
      and not exists (select from deposit_refunds where withdrawal_id = w.id)
    order by reference nulls last, id limit 1 for no key update;

    insert into deposit_refunds (reference, deposit_reference, amount, withdrawal_id)
    values (new_reference, deposit, stated, ordered.id) on conflict do nothing returning * into r;
    if not found then
        if not exists (select from deposit_refunds
                       where (reference, deposit_reference, amount) = (new_reference, deposit, stated)) then
            return refusal('conflict');
        end if;
        perform await_standby();
    elsif ordered.id is not null then
        perform end_withdrawal(ordered, 'paid', new_reference, null) where ordered.ended_at is null;
    elsif d.id is not null then
        perform book_refund(r);
    end if;
    return json_build_object('status', case when d.id is null then 'waiting' else 'booked' end);
end $$;

-- For a deposit that has just come.
create function book_waiting(deposit text) returns void language plpgsql as $$
begin
    perform book_refund(r) from (select * from deposit_refunds where deposit_reference = deposit
                                 order by received_at, reference) r;
    perform book_chargeback(c, 0, 0) from (select * from chargebacks where deposit_reference = deposit
                                           order by received_at, reference) c;
end $$;
