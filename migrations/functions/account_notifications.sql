-- Telling a player's sockets that their money or their account has changed, so that they read it
-- again. NOTIFY makes commits wait for each other, so stakes and payouts, which commit with moves,
-- are announced afterwards by ops/server/wallet_notifier.c.

-- To every account of these players' persons, which share debts and breaks. An account that this
-- transaction opened has no socket yet.
create function notify_persons(ids bigint[], message_type text) returns void language plpgsql as $$
declare
    per_notification constant integer := 300;
    accounts bigint[] := array(
        select id from players
        where id = any (array(select unnest(accounts_of_person(one)) from unnest(ids) one))
          and created_at <> now()
        order by id);
begin
    perform notify_players(accounts[first : first + per_notification - 1],
                           json_build_object('type', message_type))
    from generate_series(1, cardinality(accounts), per_notification) first;
end $$;

create function notify_wallet_changed(ids bigint[]) returns void language sql as $$
    select notify_persons(ids, 'wallet_changed')
$$;

-- For what changes no balance: suspense, and an order's progress.
create function notify_payment_changed() returns trigger language plpgsql as $$
begin
    if tg_table_name = 'withdrawals' and new.player_id is null then
        perform notify_wallet_changed(array[player_id]) from deposits where id = new.deposit_id;
    else
        perform notify_wallet_changed(array[new.player_id]);
    end if;
    return null;
end $$;

create trigger notify_player after insert or update on deposits for each row
    execute function notify_payment_changed();
create trigger notify_player after insert or update of status on withdrawals for each row
    execute function notify_payment_changed();

-- A node may die between an ending's commit and its announcement, so screening says it once more.
create function notify_screened() returns trigger language plpgsql as $$
begin
    perform notify_wallet_changed(array(select distinct unnest(players) from screened));
    return null;
end $$;

create trigger notify_players after delete on screening_queue referencing old table as screened
    execute function notify_screened();

create function notify_account_changed() returns trigger language plpgsql as $$
begin
    perform notify_persons(array[new.id], 'account_changed');
    return null;
end $$;

create trigger notify_player
    after update of birth_date, region, terms_version, excluded_until, cooling_until, suspended
    on players for each row execute function notify_account_changed();
