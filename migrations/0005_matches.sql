-- Lobbies and matches, their events, and the nodes that own them.

create table nodes (
    id bigint primary key,
    socket_url text not null,
    beats bigint not null default 0,
    renewed_at timestamptz not null default now(),
    lease_until timestamptz not null,
    -- Final: a process that finds itself retired starts again under a new id.
    retired_at timestamptz,
    -- It was retired by another node, rather than by itself.
    crashed boolean not null default false
) with (fillfactor = 50);

create index live_nodes on nodes (id) where retired_at is null;

-- A paused match is `playing` here; its events say that it is paused.
create type match_status as enum ('open', 'readying', 'playing', 'ended', 'closed');

create table matches (
    -- A staked match's pot takes the same id.
    id bigint primary key default nextval('pot_ids'),
    status match_status not null,
    -- Rises with each change of `players`.
    version integer not null,
    -- By seat. In a free game an account may stand several times, and the computer as minus its level.
    players bigint[] not null,
    keeps_order boolean not null default false,
    code text,
    origin text not null default 'lobby' check (origin in ('lobby', 'queue', 'arena', 'rematch')),
    rematch_of bigint,
    rated boolean not null default false,
    -- Bit 4a + b is set if the seats a < b of a staked match started from one address. Null for none.
    housemates smallint,

    owner bigint,
    -- Rises when the match loses its owner, which shuts out that node's writes.
    epoch integer not null default 1,
    -- The last sign of life from the last owner, and whether it left on purpose.
    orphaned_at timestamptz,
    handed_over boolean not null default false,

    created_at timestamptz not null default now(),
    stake amount not null,
    mode text not null,
    format text not null,
    clock text not null,
    seat_count smallint not null,
    rules_version integer not null,
    fee_bps integer not null check (fee_bps between 0 and 10000),
    turn_ms integer not null,
    reconnect_ms integer not null,
    ready_ms integer not null,
    rtt_max_ms integer not null,
    silence_ms integer not null,
    return_ms integer not null,
    outage_void_ms integer not null,

    constraint computer_plays_free check (stake = 0 or 0 < all (players)),
    constraint seats_fit_status check (case status
        when 'closed' then cardinality(players) = 0
        when 'open' then cardinality(players) between 1 and seat_count - 1
        else cardinality(players) = seat_count end)
);

-- In a language that the planner cannot see into, so that only a statement which says this uses the
-- index. Or a look-up by id and status, if planned while the index was empty, would read all of it.
create function is_live(status match_status) returns boolean language plpgsql immutable as $$
begin
    return status in ('open', 'readying', 'playing');
end $$;

create index live_matches_by_owner on matches (owner, id) where is_live(status);
create index listed_lobbies on matches (id) where status = 'open' and code is null;

create trigger terms_are_fixed before update of
    id, keeps_order, code, origin, rematch_of, rated, created_at, stake, mode, format, clock,
    seat_count, rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms, silence_ms,
    return_ms, outage_void_ms on matches
    execute function refuse_change('the terms of a match never change');
create trigger start_is_final before update of players, status on matches
    for each row when (old.status = 'playing'
                       and (new.players <> old.players or new.status not in ('playing', 'ended')))
    execute function refuse_change('the match has started');
create trigger finished_is_final before update on matches
    for each row when (old.status in ('ended', 'closed'))
    execute function refuse_change('the match is over');
create trigger kept before delete or truncate on matches
    execute function refuse_change('matches are part of the books');

-- The primary key holds each account to one lobby, match or ticket at a time.
create table engagements (
    player_id bigint primary key references players,
    -- Null while the player waits with a ticket.
    match_id bigint references matches,
    since timestamptz not null default now(),
    -- Where a trusted proxy placed the player when they joined, for the check at the start.
    location text
);

-- Who played where, written at the start, for each player's history.
create table appearances (
    player_id bigint not null,
    match_id bigint not null,
    started_at timestamptz not null default now(),
    primary key (player_id, match_id)
);

create index appearances_by_time on appearances (player_id, started_at);

create table unseatings (
    match_id bigint not null references matches,
    -- The version of the lobby that the player was removed from.
    version integer not null,
    player_id bigint not null references players,
    code text not null,
    -- A failed ready check that counts towards a wait.
    strike boolean not null,
    at timestamptz not null default now(),
    primary key (match_id, version, player_id)
);

create index unseatings_by_player on unseatings (player_id, at);

create type event_kind as enum (
    'started', 'moved', 'eliminated', 'undone', 'paused', 'resumed', 'ended');

-- No foreign key: it would lock, and so write to, the match's row on every move.
create table match_events (
    match_id bigint not null,
    at timestamptz not null default now(),
    seq integer not null check (seq > 0),
    epoch integer not null,
    kind event_kind not null,
    -- Who is to move after this event, and how long they have.
    remaining_ms integer,
    turn smallint,
    -- moved; `seat` is also who was eliminated or gave the match up, and an undo has `ply` and `used_ms`
    seat smallint,
    ply smallint,
    used_ms integer,
    move text,
    -- paused: why, how long before `at` it began, and each away seat's seconds left to return
    cause text,
    symptom_ms integer,
    away_s integer[],
    -- ended; `reason` also of an elimination
    outcome text,
    reason text,
    winners smallint[],
    primary key (match_id, seq)
);

create unique index one_ending_per_match on match_events (match_id) where kind = 'ended';

create trigger append_only before update or delete or truncate on match_events
    execute function refuse_change('events are part of the books');

-- Whoever is out may play elsewhere. Nothing more can be paid to them from this match.
create function release_eliminated() returns trigger language plpgsql as $$
begin
    delete from engagements e using matches m
    where m.id = new.match_id and e.match_id = m.id and e.player_id = m.players[new.seat + 1]
      and cardinality(array_positions(m.players, e.player_id)) = 1;
    return null;
end $$;

create trigger release after insert on match_events for each row when (new.kind = 'eliminated')
    execute function release_eliminated();

-- The pause that a match is in, if any. A player can go out during one, which does not end it.
create function standing_pause(its_match bigint) returns setof match_events language sql stable
begin atomic
    select * from (select * from match_events where match_id = its_match and kind <> 'eliminated'
                   order by seq desc limit 1) latest
    where kind = 'paused';
end;

-- Who a token stands for.
create view callers as
    select t.sha256, t.id as token_id, p.id, p.username, p.rating, e.match_id,
           ms_between(now(), t.expires_at) as expires_in_ms,
           e.match_id is not null and e.since <= t.expires_at as expired_in_match
    from tokens t
    join players p on p.id = t.player_id
    left join engagements e on e.player_id = p.id;

-- An account is still in one match at most, so that is where all that it can win back is.
create view balances as
    select w.id, w.available, w.owed,
           (select m.stake from engagements e join matches m on m.id = e.match_id
            where e.player_id = w.id and m.status = 'playing') as in_play
    from wallets w;

-- What each match did to each of its players' wallets. One that is being played counts as lost.
-- It is over for a player who went out of it, unless they hold its other seats too.
create view results as
    select a.player_id, a.match_id, a.started_at, m.stake, m.players,
           coalesce(
               (select at from match_events
                where m.format = 'four' and match_id = m.id and kind = 'eliminated'
                  and array_positions(m.players, a.player_id) = array[seat + 1]),
               (select at from match_events where match_id = m.id and kind = 'ended')) as ended_at,
           (select coalesce(sum(x.amount), 0)
            from transactions t join transfers x on x.transaction_id = t.id
            where t.key = 'close:' || m.id and x.credit_kind = 'wallet'
              and x.credit_id = a.player_id) - m.stake as net
    from appearances a join matches m on m.id = a.match_id;

create function net_loss(player bigint, span interval) returns bigint language plpgsql stable as $$
begin
    return (select coalesce(-sum(net), 0) from results
            where player_id = player and started_at > now() - span);
end $$;

-- A sum of counters that only rise, so it never returns to a value that a decision was made on.
create view account_versions as
    select p.id, w.version + p.version + (select version from controls where only_row) as version
    from players p join wallets w on w.id = p.id;

-- All that eligibility reads about a player who would sit down with `others`.
create function standing_of(player bigint, others bigint[]) returns json
language plpgsql stable as $$
begin
    return (
        select json_build_object(
            'player_id', p.id,
            'version', (select version from account_versions where id = p.id),
            'available', (select available from wallets where id = p.id),
            'match_id', e.match_id,
            'queued', e.player_id is not null and e.match_id is null,
            'location', e.location,
            'strike_ages_ms', array(select ms_between(u.at, now()) from unseatings u
                                    where u.player_id = p.id and u.strike
                                    order by u.at desc limit 3),
            'region', p.region,
            -- By the last time zone to reach the day, so that no birthday comes early.
            'age', extract(year from age((now() - interval '12 hours')::date, p.birth_date))::integer,
            'terms_version', p.terms_version,
            'excluded_ms', ms_between(now(), greatest(now(), p.excluded_until)),
            'cooling_ms', ms_between(now(), greatest(now(), p.cooling_until)),
            'suspended', p.suspended or p.closed_at is not null,
            'charged_back', is_charged_back(p.id),
            'budgets', (select json_object_agg(kind, json_build_object('limit', amount, 'used',
                            case when kind between 'loss_day' and 'loss_month'
                                 then net_loss(p.id, budget_span(kind)) end))
                        from budgets where player_id = p.id and amount is not null),
            'blocked', exists (select from blocks where player_id = p.id and blocked_id = any (others))
                    or exists (select from blocks where player_id = any (others) and blocked_id = p.id),
            'pair_games', (select max((select count(*) from results r
                                       where r.player_id = p.id and r.stake > 0
                                         and r.started_at > now() - interval '24 hours'
                                         and other = any (r.players)))
                           from unnest(array_remove(others, p.id)) other),
            'staking_paused', (select staking_paused from controls where only_row))
        from players p left join engagements e on e.player_id = p.id
        where p.id = player);
end $$;

-- All that a node needs to show, or to take up, a lobby or a match.
create view match_records as
    select m.id, json_strip_nulls(json_build_object(
        'match', to_json(m),
        'created_at', rfc3339(m.created_at),
        'orphaned_ago_ms', ms_between(m.orphaned_at, now()),
        'owner', (select json_build_object('socket_url', socket_url, 'beats', beats)
                  from nodes where id = m.owner),
        'seats', array(
            select json_build_object(
                'player_id', s.id,
                'username', shown_name(s.id),
                -- Against those who sat down earlier, so that of a blocked pair the later one goes.
                'standing', case when m.status = 'readying'
                                 then standing_of(s.id, m.players[:s.seat - 1]) end)
            from unnest(m.players) with ordinality s (id, seat) order by s.seat),
        'events', array(select to_json(e) from match_events e where match_id = m.id order by seq),
        'last_event_ago_ms', (select ms_between(at, now()) from match_events
                              where match_id = m.id order by seq desc limit 1))) as record
    from matches m;

create function load_matches(ids bigint[]) returns setof json language plpgsql as $$
begin
    return query select (select record from match_records where id = wanted) from unnest(ids) wanted;
    perform await_standby();
end $$;
