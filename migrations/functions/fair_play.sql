-- Flags for staff to review. Nothing here moves money: a flag only holds the withdrawals that are
-- asked for while it stands. fair_play_screening.sql has the rules that look at games.

create view fair_play_limits as
    select interval '30 days' as span, 2.6 as deviations, 0.6 as one_sidedness, 5 as early_moves,
           3 as give_ups, 0.25 as give_up_share, 50 as games_shown;

-- One writer of flags and evidence at a time, since two could meet the same rows in opposite orders.
create function lock_flags() returns void language sql as $$
    select pg_advisory_xact_lock(hashtext('flags'), 0)
$$;

create function flags_of(accounts bigint[]) returns setof flags language plpgsql stable as $$
begin
    return query select * from flags where player_id = any (accounts)
                 union select * from flags where other_id = any (accounts);
end $$;

create function is_flagged(player bigint) returns boolean language plpgsql stable as $$
begin
    return exists (
        select from unnest(accounts_of_person(player)) account
        where (select true from flags where player_id = account and holds and status <> 'cleared' limit 1)
           or (select true from flags where other_id = account and holds and status <> 'cleared' limit 1));
end $$;

-- What staff have cleared is never evidence again. An `other` of 0 stands for anyone.
create function cleared_at(its_kind flag_kind, player bigint, other bigint) returns timestamptz
language plpgsql stable as $$
begin
    return coalesce(greatest(
        (select decided_at from flags
         where player_id = player and kind = its_kind and status = 'cleared' and other in (0, other_id)
         order by decided_at desc limit 1),
        (select decided_at from flags
         where player_id = other and kind = its_kind and status = 'cleared' and other_id + 0 = player
         order by decided_at desc limit 1)), '-infinity');
end $$;

-- Or brings the evidence of the open one up to date.
create function raise_flag(its_kind flag_kind, player bigint, other bigint, games bigint[],
                           its_facts jsonb, held boolean default true) returns void
language plpgsql as $$
begin
    insert into flags as f (kind, player_id, other_id, holds, match_ids, facts)
    select its_kind, player, other, held, games[:games_shown], its_facts from fair_play_limits
    on conflict (player_id, other_id, kind) where status <> 'cleared' do update
    set holds = f.holds or held, match_ids = excluded.match_ids, facts = excluded.facts
    where excluded.match_ids[1] <> f.match_ids[1] or held and not f.holds or f.kind = 'outside_help';
end $$;

-- Adds a new report to the accused's flag. One sore loser holds nobody's money: that takes two
-- people, each after a staked game. Until then all such reports are one person's, so any will do
-- to compare with.
create function count_suspicion(s suspicions) returns void language plpgsql as $$
declare
    cleared timestamptz := cleared_at('outside_help', s.accused_id, 0);
    known_game boolean := exists (
        select from suspicions where accused_id = s.accused_id and match_id = s.match_id
                                 and reporter_id <> s.reporter_id and at > cleared);
    f flags;
begin
    select * into f from flags
    where player_id = s.accused_id and other_id = 0 and kind = 'outside_help' and status <> 'cleared';
    perform raise_flag(
        'outside_help', s.accused_id, 0,
        array(select distinct unnest(f.match_ids || s.match_id) order by 1 desc),
        jsonb_build_object('games', coalesce((f.facts -> 'games')::bigint, 0) + (not known_game)::integer,
                           'reports', coalesce((f.facts -> 'reports')::bigint, 0) + 1),
        s.staked and (select reporter_id from suspicions
                      where accused_id = s.accused_id and staked and at > cleared order by at limit 1)
                     <> all (accounts_of_person(s.reporter_id)));
end $$;

create function report_outside_help(player bigint, its_match bigint, accused bigint, its_note text)
returns json language plpgsql as $$
declare
    m matches := match_of(its_match);
    s suspicions;
begin
    if seat_refusal(m, player) is not null then
        return refusal(seat_refusal(m, player));
    elsif m.status not in ('playing', 'ended') or accused = player or accused <> all (m.players) then
        return refusal('not_an_opponent');
    end if;
    perform lock_flags();
    -- Dated under the lock, so that it follows any clearing that it has waited for.
    insert into suspicions (accused_id, match_id, reporter_id, note, staked, at)
    values (accused, its_match, player, its_note, m.stake > 0, clock_timestamp())
    on conflict do nothing returning * into s;
    if found then
        perform count_suspicion(s);
        perform judge_wins(accused);
    else
        -- The sum keeps the planner off the index of all that the reporter has reported.
        update suspicions set note = coalesce(its_note, note)
        where accused_id = accused and match_id = its_match and reporter_id + 0 = player;
    end if;
    return json_build_object('id', match_public_id(its_match), 'player_id', player_public_id(accused));
end $$;

-- What staff read and do.

create function flag_json(f flags) returns jsonb language sql stable as $$
    select jsonb_build_object(
        'id', flag_public_id(f.id), 'kind', f.kind, 'status', f.status,
        'raised_at', rfc3339(f.raised_at),
        'holds_withdrawals', f.holds and f.status <> 'cleared', 'facts', f.facts,
        'player', staff_player_json(f.player_id), 'other', staff_player_json(f.other_id),
        'decision', case when f.decided_at is not null then jsonb_build_object(
            'at', rfc3339(f.decided_at), 'reason', f.reason,
            'by', (select name from staff where id = f.decider_id)) end)
$$;

-- Newest first. With a `player`, those of all that person's accounts, whatever their status.
create function list_flags(wanted flag_status, player bigint, before bigint, most integer)
returns setof jsonb language plpgsql stable as $$
begin
    if player is null then
        return query select flag_json(f) from flags f where status = wanted and id < before
                     order by id desc limit most;
    else
        return query select flag_json(f) from flags_of(accounts_of_person(player)) f where id < before
                     order by id desc limit most;
    end if;
end $$;

create function read_flag(flag bigint) returns json language sql stable as $$
    select coalesce((
        select (flag_json(f) || jsonb_build_object(
            'matches', array(
                select staff_match_json(m) || jsonb_build_object('moves', (
                           select count(*) from match_events where match_id = m.id and kind = 'moved'))
                from matches m where m.id = any (f.match_ids) order by m.id desc),
            'reports', array(
                select jsonb_build_object('match_id', match_public_id(s.match_id), 'at', rfc3339(s.at),
                                          'reporter', staff_player_json(s.reporter_id), 'note', s.note)
                from suspicions s
                where f.kind = 'outside_help' and s.accused_id = f.player_id
                  and s.match_id = any (f.match_ids) order by s.at desc),
            'analysis', case when f.kind::text = 'engine_help' then engine_evidence(f) end))::json
        from flags f where f.id = flag), refusal('unknown_flag'))
$$;

-- A confirmed flag goes on holding withdrawals until it is cleared.
create function staff_decide_flag(member bigint, why text, flag bigint, confirmed boolean)
returns json language plpgsql as $$
declare
    wanted flag_status := case when confirmed then 'confirmed' else 'cleared' end;
    f flags;
begin
    perform lock_flags();
    select * into f from flags where id = flag;
    if not found or f.status >= wanted then
        return refusal(case when found then 'already_decided' else 'unknown_flag' end);
    end if;
    update flags set status = wanted, holds = holds or confirmed, decided_at = clock_timestamp(),
                     decider_id = member, reason = why
    where id = flag returning * into f;
    perform clear_evidence(f) where not confirmed;
    perform log_staff_action(member, null, case when confirmed then 'flag.confirm' else 'flag.clear' end,
                             flag_public_id(flag), why);
    return flag_json(f);
end $$;

-- A flag on a pair stays, with a bare id, since it is about the other player too.
create function erase_flags(erased bigint[]) returns void language plpgsql as $$
begin
    delete from suspicions where accused_id = any (erased);
    delete from screened_wins where player_id = any (erased);
    update suspicions set note = null where reporter_id = any (erased);
    delete from flags where player_id = any (erased) and other_id + 0 = 0;
end $$;
