-- The facts that a node reads to decide whether a player may sit down. The rules and their numbers
-- are in lobby/seating/eligibility.c.

-- A sum of counters that only rise, so it never returns to a value that a decision was made on.
create view account_versions as
    select p.id, w.version + p.version + (select version from controls where only_row) as version
    from players p join wallets w on w.id = p.id;

create function has_blocked(player bigint, other bigint) returns boolean language sql stable as $$
    select exists (select from blocks where player_id = player and blocked_id = other)
$$;

-- A block holds both ways: whether the player has blocked one of `others`, or one of them the player.
create function either_blocked(player bigint, others bigint[]) returns boolean
language plpgsql stable as $$
begin
    return exists (select from blocks where player_id = player and blocked_id = any (others))
        or exists (select from blocks where player_id = any (others) and blocked_id = player);
end $$;

-- How many staked matches two accounts have started together in the last 24 hours.
create function pair_games_today(one bigint, other bigint) returns integer
language plpgsql stable as $$
declare
    older bigint := least(one, other);
    newer bigint := greatest(one, other);
begin
    return coalesce(
        (select number from pair_games where player_id = older and other_id = newer
         order by started_at desc, number desc limit 1) + 1
        - (select number from pair_games
           where player_id = older and other_id = newer and started_at > now() - interval '24 hours'
           order by started_at, number limit 1), 0);
end $$;

-- The same between any of `accounts`, which are one person's, and any account of `other`'s person.
create function person_games_today(accounts bigint[], other bigint) returns integer
language plpgsql stable as $$
declare
    theirs bigint[] := accounts_of_person(other);
    games integer := 0;
    one bigint;
begin
    foreach one in array accounts loop
        foreach other in array theirs loop
            games := games + pair_games_today(one, other);
        end loop;
    end loop;
    return games;
end $$;

create function record_pair_games(ids bigint[]) returns void language plpgsql as $$
begin
    insert into pair_games (player_id, other_id, started_at, number, in_day)
    select older, newer, greatest(now(), latest.started_at), coalesce(latest.number, 0) + 1,
           case when latest.number is null then 0 else pair_games_today(older, newer) end + 1
    from matches m cross join unnest(m.players) older cross join unnest(m.players) newer
    left join lateral (select * from pair_games where player_id = older and other_id = newer
                       order by started_at desc, number desc limit 1) latest on true
    where m.id = any (ids) and m.stake > 0 and older < newer;
end $$;

-- All that eligibility reads about a player who would sit down with `others`. In FROM the planner
-- inlines it, so that a batch sets its many look-ups up once.
create function player_status_row(player bigint, others bigint[]) returns table (status json)
language sql stable as $$
    select json_build_object(
        'player_id', p.id,
        'version', (select version from account_versions where id = p.id),
        'available', (select available from wallets where id = p.id),
        'match_id', e.match_id,
        'queued', e.player_id is not null and e.match_id is null,
        'location', e.location,
        -- The limit is only a bound on the read. The node uses as many as its rule needs.
        'strike_ages_ms', array(select ms_between(u.at, now()) from unseatings u
                                where u.player_id = p.id and u.strike
                                order by u.at desc limit 8),
        'region', p.region,
        'age', age_in_years(p.birth_date),
        'terms_version', p.terms_version,
        'excluded_ms', ms_between(now(), greatest(now(), p.excluded_until)),
        'cooling_ms', ms_between(now(), greatest(now(), p.cooling_until)),
        'suspended', p.suspended or p.closed_at is not null,
        'charged_back', exists (select from chargebacks where suspends = any (accounts)),
        'budgets', (select json_object_agg(kind, json_build_object('limit', amount, 'used',
                        case when kind between 'loss_day' and 'loss_month'
                             then net_loss(p.id, budget_span(kind)) end))
                    from budgets where player_id = p.id and amount is not null),
        'blocked', others <> '{}' and either_blocked(p.id, others),
        'same_person', others && array_remove(accounts, p.id),
        'pair_games', (select max(person_games_today(accounts, other))
                       from unnest(others) other where other <> all (accounts)),
        -- Signing in again brings back no seat or ticket from before.
        'signed_out', case when p.signed_out_at is not null then p.signed_out_at > e.since
                           or not exists (select from tokens where player_id = p.id) end,
        'staking_paused', (select staking_paused from controls where only_row))
    from players p left join engagements e on e.player_id = p.id,
         lateral (select accounts_of_person(p.id) as accounts offset 0) person
    where p.id = player
$$;

create function player_status(player bigint, others bigint[]) returns json
language plpgsql stable as $$
begin
    return (select status from player_status_row(player, others));
end $$;
