-- Who runs what. Restart, deploy and failover are one mechanism: a node is retired, its matches
-- lose their owner, and any live node adopts them.

-- Whether the session that renews its lease is still there.
create function node_is_connected(node bigint) returns boolean language sql as $$
    select not pg_try_advisory_xact_lock(hashtext('node'), hashint8(node))
$$;

-- Refuses while another node has this URL: two would redirect players to each other for ever. A
-- node has its URL while its lease runs and it is connected, so the replacement of one that crashed
-- need not wait for the lease.
create function claim_socket_url(node bigint, url text) returns void language plpgsql as $$
begin
    perform pg_advisory_xact_lock(hashtext('socket url'), hashtext(url));
    if exists (select from nodes
               where retired_at is null
                 and case when socket_url = url and id <> node and lease_until > now()
                          then node_is_connected(id) end) then
        raise exception 'another node has the socket_url %', url using errcode = 'BK003';
    end if;
    perform pg_advisory_lock_shared(hashtext('node'), hashint8(node));
end $$;

-- Also registers a new node. Reports one node whose lease has run out, and whether any match lacks
-- an owner. A node that was frozen or cut off through a migration learns of it here.
create function renew_lease(node bigint, url text, lease_ms integer, its_schema text,
                            its_version text, its_commit text, out held boolean,
                            out orphans boolean, out overdue bigint, out overdue_beats bigint)
language plpgsql as $$
begin
    -- Before the check, so that a migration has either committed or will see this lease.
    lock table nodes in row exclusive mode;
    if its_schema <> (select checksum from schema_functions where only_row) then
        raise exception 'the database has been migrated to another version' using errcode = 'BK002';
    end if;
    insert into nodes as n (id, socket_url, lease_until, version, commit)
    values (node, url, now() + lease_ms * interval '1 ms', its_version, its_commit)
    on conflict (id) do update
        set beats = n.beats + 1, renewed_at = now(), lease_until = excluded.lease_until
        where n.retired_at is null;
    held := found;
    if held then
        perform claim_socket_url(node, url);
    end if;
    select id, beats into overdue, overdue_beats from nodes
    where retired_at is null and lease_until < now() limit 1;
    orphans := exists (select from matches where owner is null and live);
end $$;

create function last_event_epoch(match bigint) returns integer language sql stable as $$
    select epoch from match_events where match_id = match order by seq desc limit 1
$$;

-- Takes every live match from `node`. Returns whether any other node is alive to adopt them.
create function retire_node(node bigint, planned boolean) returns boolean language plpgsql as $$
declare
    last_seen timestamptz;
begin
    -- FOR UPDATE waits out whoever is giving this node a match right now.
    select case when planned then now() else renewed_at end into last_seen
    from nodes where id = node for update;
    update nodes set retired_at = now(), crashed = not planned where id = node and retired_at is null;

    update matches m
    set owner = null, epoch = epoch + 1,
        -- The times that an earlier owner's handover stored are out of date.
        handed_over = planned and m.epoch is not distinct from last_event_epoch(m.id),
        -- If this owner never wrote an event, play has stood still since the one before it.
        orphaned_at = case when orphaned_at is null or m.epoch = last_event_epoch(m.id)
                           then last_seen else orphaned_at end
    where owner = node and live;

    return exists (select from nodes where retired_at is null and lease_until > now());
end $$;

-- Gives `node` up to `most` matches that have no owner. It first retires `overdue`, if given, unless
-- that node has renewed since it was seen with `overdue_beats`.
create function adopt_matches(node bigint, overdue bigint, overdue_beats bigint, most integer)
returns table (id bigint, version integer) language plpgsql as $$
begin
    perform from nodes n where n.id = node and retired_at is null and lease_until > now()
    for key share;
    if not found then
        return;
    end if;

    perform retire_node(dead.id, false)
    from (select n.id from nodes n
          where n.id = overdue and beats = overdue_beats and retired_at is null
          for update skip locked) dead;

    return query
    update matches m set owner = node
    where m.id = any (array(select o.id from matches o
                            where owner is null and live
                            limit most for no key update skip locked))
    returning m.id, m.version;
    if found then
        -- Listed lobbies have a new socket_url.
        perform pg_notify('barricade', '');
    end if;
end $$;
