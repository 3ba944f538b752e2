-- Players, how they sign in, and the replies remembered under their idempotency keys.

create table players (
    id bigint primary key references wallets,
    -- Null once the account has been erased.
    username text collate "C" check (username ~ '^[A-Za-z0-9_]{3,20}$'),
    rating integer not null default 1000,
    -- What the queue for stakes goes by. No free game lowers it.
    staked_rating integer not null default 1000,
    created_at timestamptz not null default now(),
    closed_at timestamptz,
    -- False once the hashes in `person` and `identities` are gone too.
    recognisable boolean not null default true,
    -- Rises with every change that could make the player ineligible, balances aside.
    version bigint not null default 0,
    terms_version text,

    -- Verified while birth_date is set. `person` is a hash of the provider's id for the human.
    birth_date date,
    region text check (region ~ '^[A-Z]{2}(-[A-Z0-9]{1,3})?$'),
    person bytea,
    verification_at timestamptz,

    excluded_until timestamptz not null default '-infinity',
    cooling_until timestamptz not null default '-infinity',
    suspended boolean not null default false,

    check ((birth_date is null) = (region is null))
);

create unique index players_by_username on players (lower(username));
create index players_by_person on players (person) where person is not null;

create trigger breaks_only_lengthen before update on players for each row
    when (new.excluded_until < old.excluded_until or new.cooling_until < old.cooling_until)
    execute function refuse_change('nobody can shorten an exclusion or a cooling-off');

create function shown_name(player bigint) returns text language plpgsql stable as $$
begin
    -- A seat of the computer's holds minus its level.
    return case when player < 0 then 'Computer ' || -player
                else (select coalesce(username, '[closed]') from players where id = player) end;
end $$;

-- A hash of the issuer and its subject. Neither is stored, and no email ever is.
create table identities (
    sha256 bytea primary key check (length(sha256) = 32),
    player_id bigint not null references players
);

create index identities_by_player on identities (player_id);

create table tokens (
    sha256 bytea primary key check (length(sha256) = 32),
    player_id bigint not null references players,
    expires_at timestamptz not null,
    id bigint generated always as identity unique
);

create index tokens_by_player on tokens (player_id);
create index tokens_by_expiry on tokens (expires_at);

create table remembered_replies (
    -- The public id of a player or a staff member.
    caller text collate "C" not null,
    key text collate "C" not null,
    -- A hash of the request, to tell a repeat from another use of the key.
    fingerprint text not null,
    status smallint not null,
    body text not null,
    created_at timestamptz not null default now(),
    primary key (caller, key)
);

create index remembered_replies_by_age on remembered_replies (created_at);

-- Stores a reply in the transaction of its effect. False if the key is taken.
create function remember_reply(reply json) returns boolean language plpgsql as $$
begin
    insert into remembered_replies (caller, key, fingerprint, status, body)
    select caller, key, fingerprint, status, body
    from json_populate_record(null::remembered_replies, reply)
    on conflict do nothing;
    return found;
end $$;

-- An action is a function that has an effect and returns its reply, or has none and returns this.
create function refusal(code text) returns json language sql immutable
return json_build_object('refusal', code);

-- Wraps a call to an action. `memo` is a reply without its body, or null if there is no key.
create function act(memo json, result json, out refusal text, out reply text)
language plpgsql as $$
begin
    refusal := result ->> 'refusal';
    reply := result::text;
    if refusal is null and memo is not null
       and not remember_reply((memo::jsonb || jsonb_build_object('body', reply))::json) then
        -- Undoes the effect. The caller will find the reply of the request that won.
        raise exception 'the idempotency key is taken' using errcode = 'BK001';
    end if;
end $$;

-- Comes first in whatever restricts a human or links their accounts. Otherwise a break and a link
-- that commit together would each miss the other.
create function lock_restrictions() returns void language sql
return pg_advisory_xact_lock(hashtext('restrictions'), 0);

-- This account, and every other that we can tell is the same human's.
create function accounts_of_human(player bigint) returns bigint[] language sql stable
return player || array(select o.id from players p join players o using (person)
                       where p.id = player and o.id <> player);

-- Gives each of one human's accounts the restrictions of them all.
create function share_restrictions(accounts bigint[]) returns void language sql
begin atomic
    update players p
    set excluded_until = s.excluded_until, cooling_until = s.cooling_until,
        suspended = s.suspended, version = version + 1
    from (select max(excluded_until) as excluded_until, max(cooling_until) as cooling_until,
                 bool_or(suspended) as suspended
          from players where id = any (accounts)) s
    where p.id = any (accounts);
end;

-- Null if the name is taken.
create function open_account(identity bytea, name text, play_money bigint) returns bigint
language plpgsql as $$
declare
    player bigint;
    erased bigint := (select player_id from identities where sha256 = identity);
begin
    insert into wallets default values returning id into player;
    insert into players (id, username) values (player, name);

    -- An identity outlives its erased account only to carry a restriction.
    if erased is not null then
        perform lock_restrictions();
        update players set person = (select person from players where id = erased) where id = player;
        perform share_restrictions(array[erased, player]);
    end if;
    insert into identities values (identity, player)
    on conflict (sha256) do update set player_id = player;

    if exists (select from installation where sandbox) then
        perform post_one('play_money', 'welcome:' || player,
                         array[transfer('play_money', 'wallet', play_money, player)]);
    end if;
    return player;
exception when unique_violation then
    return null;
end $$;

-- Stores a token for the player with this identity, and reopens their account if it was closed.
-- A new player needs a `name`, and gets `play_money` in a sandbox. Without a free name, id is null.
create function sign_in(identity bytea, name text, token_sha256 bytea, ttl_ms bigint,
                        play_money bigint, out id bigint, out username text, out created boolean)
language plpgsql as $$
begin
    -- Two first sign-ins at once must not open two accounts.
    perform pg_advisory_xact_lock(hashtext('sign-in'), hashtext(identity::text));
    -- The lock keeps the account from being closed or erased under the new token.
    select p.id, p.username into id, username from identities i join players p on p.id = i.player_id
    where i.sha256 = identity and p.username is not null for no key update of p;

    created := not found;
    if created then
        id := case when name is not null then open_account(identity, name, play_money) end;
        username := name;
    else
        update players p set closed_at = null where p.id = sign_in.id and closed_at is not null;
    end if;
    if id is not null then
        insert into tokens values (token_sha256, id, now() + ttl_ms * interval '1 ms');
    end if;
end $$;

-- In a sandbox the name is the identity, and a new name is a verified adult.
create function sandbox_sign_in(name text, token_sha256 bytea, ttl_ms bigint, play_money bigint,
                                home text default 'US', terms text default '1',
                                out id bigint, out username text, out created boolean)
language plpgsql as $$
begin
    if not exists (select from installation where sandbox) then
        raise exception 'signing in by name needs a sandbox database';
    end if;
    select * into id, username, created
    from sign_in(sha256(convert_to('sandbox ' || lower(name collate "C"), 'UTF8')), name,
                 token_sha256, ttl_ms, play_money);
    update players p
    set birth_date = current_date - interval '30 years', region = home, terms_version = terms
    where created and p.id = sandbox_sign_in.id;
end $$;

-- Sends `message` to every socket of these players, on any node, if the transaction commits. It
-- may be missed, so it must only say what they can also read. It must be under 7,000 bytes.
create function tell(players bigint[], message json) returns void language sql
return pg_notify('barricade', concat_ws(' ', 'tell', array_to_string(players, ','), message));

-- Ends one token, or with a null `token` all of the player's. Nodes then close their sockets.
create function sign_out(player bigint, token bigint) returns json language plpgsql as $$
declare
    ended bigint;
begin
    delete from tokens where player_id = player and id = coalesce(token, id);
    get diagnostics ended = row_count;
    perform pg_notify('barricade', 'signed_out ' || player);
    return json_build_object('signed_out', ended);
end $$;
