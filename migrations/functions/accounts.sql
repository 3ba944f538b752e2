-- Players, and how they sign in.

create trigger breaks_only_lengthen before update on players for each row
    when (new.excluded_until < old.excluded_until or new.cooling_until < old.cooling_until)
    execute function refuse_change('nobody can shorten an exclusion or a cooling-off');

create function display_name(player bigint) returns text language plpgsql stable as $$
begin
    -- A seat of the computer's holds minus its level.
    return case when player < 0 then 'Computer ' || -player
                else (select coalesce(username, '[closed]') from players where id = player) end;
end $$;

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
        perform lock_person(erased);
        update players set person = coalesce((select person from players where id = erased), identity)
        where id in (erased, player);
        perform share_restrictions(erased || accounts_of_person(player));
    end if;
    insert into identities (sha256, player_id) values (identity, player)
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
    select p.id, p.username into id, username from players p
    where p.id = (select player_id from identities where sha256 = identity) and p.username is not null
    for no key update;

    created := not found;
    if created then
        id := case when name is not null then open_account(identity, name, play_money) end;
        username := name;
    else
        update players p set closed_at = null where p.id = sign_in.id and closed_at is not null;
    end if;
    if id is not null then
        insert into tokens (sha256, player_id, expires_at)
        values (token_sha256, id, now() + ttl_ms * interval '1 ms');
    end if;
end $$;

-- The same, once for each ID token. Only a sign-in that succeeds spends it.
create function sign_in_once(id_token bytea, expires_at timestamptz, identity bytea, name text,
                             token_sha256 bytea, ttl_ms bigint, play_money bigint, out id bigint,
                             out username text, out created boolean, out spent boolean)
language plpgsql as $$
begin
    -- Of two at once, the second waits here for the outcome of the first.
    insert into spent_id_tokens (sha256, expires_at) values (id_token, expires_at)
    on conflict do nothing;
    -- Its record is deleted by this clock, which may be ahead of the node's.
    spent := not found or expires_at <= clock_timestamp();
    if spent then
        return;
    end if;
    select * into id, username, created from sign_in(identity, name, token_sha256, ttl_ms, play_money);
    if id is null then
        delete from spent_id_tokens where sha256 = id_token;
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

-- Ends one token, or with a null `token` all of the player's. Nodes then close their sockets, and
-- with the last token goes the seat in a lobby or the ticket.
create function sign_out(player bigint, token bigint) returns json language plpgsql as $$
declare
    ended bigint;
begin
    -- Or two tokens that end together would each take the other for one that is left.
    perform from players where id = player for no key update;
    if token is null then
        delete from tokens where player_id = player;
    else
        delete from tokens where id = token and player_id + 0 = player;
    end if;
    get diagnostics ended = row_count;
    update players set signed_out_at = clock_timestamp(), version = version + 1
    where id = player and not exists (select from tokens where player_id = player and expires_at > now());
    perform pg_notify('barricade', 'signed_out ' || player);
    return json_build_object('signed_out', ended);
end $$;

-- Who a token stands for.
create view callers as
    select t.sha256, t.id as token_id, p.id, p.username, r.rating, e.match_id,
           ms_between(now(), t.expires_at) as expires_in_ms,
           e.match_id is not null and e.since <= t.expires_at as expired_in_match
    from tokens t
    join players p on p.id = t.player_id
    join ratings r on r.player_id = p.id
    left join engagements e on e.player_id = p.id;

-- An expired token still attaches to the match that it expired in.
create function expire_tokens(most integer) returns void language sql as $$
    delete from tokens where sha256 = any (array(
        select sha256 from tokens t
        where expires_at < now() - interval '1 day'
          and not exists (select from engagements where player_id = t.player_id)
        limit most));
    delete from spent_id_tokens where sha256 = any (array(
        select sha256 from spent_id_tokens where expires_at < now() limit most))
$$;
