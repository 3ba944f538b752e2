-- Players, their tokens, and the replies remembered under their idempotency keys.

create table players (
    id bigint primary key references wallets,
    username text collate "C" not null check (username ~ '^[A-Za-z0-9_]{3,20}$'),
    rating integer not null default 1000,
    created_at timestamptz not null default now()
);

create unique index players_by_username on players (lower(username));

create table tokens (
    sha256 bytea primary key check (length(sha256) = 32),
    player_id bigint not null references players,
    expires_at timestamptz not null
);

create index tokens_by_expiry on tokens (expires_at);

create table remembered_replies (
    player_id bigint not null references players,
    key text collate "C" not null,
    -- A hash of the request, to tell a repeat from another use of the key.
    fingerprint text not null,
    status smallint not null,
    body text not null,
    created_at timestamptz not null default now(),
    primary key (player_id, key)
);

create index remembered_replies_by_age on remembered_replies (created_at);

-- Finds or makes the player of this name, and stores a token for them.
create function sandbox_sign_in(name text, token_sha256 bytea, ttl_ms bigint, play_money bigint)
returns players language plpgsql as $$
declare
    player players;
begin
    if not exists (select from installation where sandbox) then
        raise exception 'signing in by name needs a sandbox database';
    end if;

    -- Two first sign-ins under one name must not open two wallets.
    perform pg_advisory_xact_lock(hashtext('sign-in'), hashtext(lower(name)));
    select * into player from players where lower(username) = lower(name collate "C");
    if not found then
        insert into wallets default values returning id into player.id;
        insert into players (id, username) values (player.id, name) returning * into player;
        perform post(array[('play_money', 'welcome:' || player.id, null, array[
            ('play_money', null, 'wallet', player.id, play_money)::transfer])::posting]);
    end if;

    insert into tokens values (token_sha256, player.id, now() + ttl_ms * interval '1 ms');
    return player;
end $$;

-- Stores a reply in the transaction of its effect. False if the key is taken.
create function remember_reply(reply json) returns boolean language plpgsql as $$
begin
    insert into remembered_replies (player_id, key, fingerprint, status, body)
    select player_id, key, fingerprint, status, body
    from json_populate_record(null::remembered_replies, reply)
    on conflict do nothing;
    return found;
end $$;
