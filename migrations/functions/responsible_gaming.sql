-- Responsible gaming: terms, verification, budgets, breaks and blocks. Each change raises
-- the player's version first, which also orders it against a match that is starting.

-- Locks and raises all the person's accounts. False if the player is unknown or erased.
create function raise_player_version(player bigint) returns boolean language plpgsql as $$
begin
    perform lock_person(player);
    update players set version = version + 1
    where id = any (accounts_of_person(player)) and username is not null;
    return exists (select from players where id = player and username is not null);
end $$;

create function account_json(player bigint) returns json language sql stable as $$
    select json_build_object(
        'id', player_public_id(id),
        'username', username,
        'created_at', rfc3339(created_at),
        'closed_at', rfc3339(closed_at),
        'terms_version', terms_version,
        'verified', birth_date is not null,
        'birth_date', birth_date,
        'region', region,
        'self_excluded_until', case when excluded_until > now() then rfc3339(excluded_until) end,
        'cooling_off_until', case when cooling_until > now() then rfc3339(cooling_until) end,
        'suspended', suspended)
    from players where id = player
$$;

create function accept_terms(player bigint, accepted text) returns json language plpgsql as $$
begin
    update players set terms_version = accepted, version = version + 1 where id = player;
    insert into terms_acceptances (player_id, version) values (player, accepted)
    on conflict do nothing;
    return account_json(player);
end $$;

-- Records a verdict on a player's identity, made at `decided_at`. A null `born` withdraws the
-- verification. Verdicts arrive repeated and in any order, so only a newer one counts, and of two
-- made at once the withdrawal.
create function verify_player(player bigint, decided_at timestamptz, born date, home text,
                              person_id text) returns json language plpgsql as $$
declare
    -- An empty id names nobody, and must not make one person of all who have it.
    person_hash bytea := sha256(convert_to(nullif(person_id, ''), 'UTF8'));
begin
    perform lock_restrictions();
    -- Both the accounts that this one may leave and those that it may join, in one order.
    perform from players
    where id = any (accounts_of_person(player) || array(select id from players where person = person_hash))
    order by id for no key update;
    if not raise_player_version(player) then
        return refusal('unknown_player');
    end if;
    update players
    set birth_date = born, region = home, person = coalesce(person_hash, person),
        verification_at = decided_at
    where id = player and (verification_at is null or verification_at < decided_at
                           or verification_at = decided_at and born is null);
    if person_hash is not null then
        -- A verdict that came too late to count still says who the person is.
        update players set person = person_hash where id = player and person is null;
        perform share_restrictions(accounts_of_person(player));
    end if;
    return account_json(player);
end $$;

-- Lengthens, and never shortens, the break of every account of this person.
create function take_break(player bigint, cooling_days integer, excluded_months integer)
returns json language plpgsql as $$
begin
    perform lock_restrictions();
    perform lock_person(player);
    update players
    set cooling_until = greatest(cooling_until, now() + make_interval(days => cooling_days)),
        excluded_until = greatest(excluded_until, now() + make_interval(months => excluded_months)),
        version = version + 1
    where id = any (accounts_of_person(player));
    return account_json(player);
end $$;

create function budget_span(kind budget_kind) returns interval language sql immutable as $$
    select case when kind in ('loss_day', 'deposit_day') then interval '24 hours'
                when kind in ('loss_week', 'deposit_week') then interval '168 hours'
                when kind in ('loss_month', 'deposit_month') then interval '720 hours' end
$$;

create view budgets as
    select player_id, kind,
           case when loosens_at <= now() then looser else amount end as amount,
           case when loosens_at > now() then looser end as looser,
           case when loosens_at > now() then loosens_at end as loosens_at
    from budget_settings;

-- For all the person's accounts, which are locked.
create function set_budget(player bigint, which budget_kind, wanted bigint) returns void
language plpgsql as $$
declare
    was budgets;
    waits boolean;
begin
    select * into was from budgets where player_id = player and kind = which;
    if was.loosens_at is not null and was.looser is not distinct from wanted then
        return; -- asking again does not start the wait again
    end if;
    waits := was.amount is not null and (wanted is null or wanted > was.amount);
    delete from budget_settings where player_id = any (accounts_of_person(player)) and kind = which;
    insert into budget_settings (player_id, kind, amount, looser, loosens_at)
    select id, which, case when waits then was.amount else wanted end,
           case when waits then wanted end, case when waits then now() + interval '24 hours' end
    from players where id = any (accounts_of_person(player)) and username is not null;
end $$;

create function set_block(player bigint, other bigint, blocked boolean) returns json
language plpgsql as $$
begin
    if other = player or not exists (select from players where id = other) then
        return refusal(case when other = player then 'own_account' else 'unknown_player' end);
    end if;
    -- A start checks the versions of both players, so raising one is enough.
    perform raise_player_version(player);
    if blocked then
        insert into blocks (player_id, blocked_id) values (player, other) on conflict do nothing;
    else
        delete from blocks where player_id = player and blocked_id = other;
    end if;
    return json_build_object('id', player_public_id(other), 'blocked', blocked);
end $$;
