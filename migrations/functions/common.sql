-- Helpers that every feature uses.
--
-- PL/pgSQL refuses a name that could be a variable or a column. So in these files an argument that
-- would clash has a prefix (its_match, new_name) or another word (player, why, wanted).

create function refuse_change() returns trigger language plpgsql as $$
begin
    raise exception '% on % is refused: %', tg_op, tg_table_name, tg_argv[0]
        using errcode = 'restrict_violation';
end $$;

-- A commit that was interrupted while it waited for the standby is visible here, yet a failover
-- would lose it. Whoever reports what they found calls this: it makes their own commit wait for
-- the standby, and so for everything before it.
create function await_standby() returns void language plpgsql as $$
begin
    if current_setting('synchronous_standby_names') <> '' then
        perform pg_logical_emit_message(true, 'barricade', '');
    end if;
end $$;

create function ms_between(earlier timestamptz, later timestamptz) returns bigint
language sql immutable as $$
    select (extract(epoch from later - earlier) * 1000)::bigint
$$;

create function rfc3339(at timestamptz) returns text language sql stable as $$
    select to_char(at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
$$;

-- An action is a function that has an effect and returns its reply, or has none and returns this.
create function refusal(code text) returns json language sql immutable as $$
    select json_build_object('refusal', code)
$$;

-- Sends `message` to every socket of these players, on any node, if the transaction commits. It
-- may be missed, so it must only say what they can also read. It must be under 7,000 bytes.
create function notify_players(players bigint[], message json) returns void language sql as $$
    select pg_notify('barricade', concat_ws(' ', 'tell', array_to_string(players, ','), message))
$$;

create function utc_day(at timestamptz) returns date language sql immutable as $$
    select (at at time zone 'UTC')::date
$$;

-- By the last time zone to reach the day, so that no birthday comes early.
create function age_in_years(born date) returns integer language sql stable as $$
    select extract(year from age(utc_day(now() - interval '12 hours'), born))::integer
$$;

create function iso_day(day date) returns text language sql stable as $$
    select to_char(day::timestamp, 'YYYY-MM-DD')
$$;

create function from_unix_ms(ms bigint) returns timestamptz language sql stable as $$
    select timestamptz 'epoch' + ms * interval '1 ms'
$$;
