-- Chat among a match's players, their reports of it, and what support decides.

-- A line is under 1,000 bytes on a socket, so all of a match of four fit in a socket's queue.
create view chat_limits as
    select 50 as lines_per_match, 5 as lines_per_window, interval '10 seconds' as rate_window,
           interval '15 minutes' as open_after_end, interval '30 days' as lines_kept,
           interval '730 days' as reports_kept, 20 as history_shown;

-- What players do.

-- A silence holds for every account of the person.
create function silenced_until(player bigint) returns timestamptz language sql stable as $$
    select max(until) from silences
    where player_id = any (accounts_of_person(player)) and until > now()
$$;

-- Null until the match has ended.
create function chat_closes_at(m matches) returns timestamptz language sql stable as $$
    select at + open_after_end from match_events, chat_limits
    where match_id = m.id and kind = 'ended'
$$;

-- Here and below, a sum keeps the planner off an index of all that a player has ever written.
create function chat_lines_left(its_match bigint, player bigint) returns bigint
language sql stable as $$
    select (select lines_per_match from chat_limits)
           - (select count(*) from chat_lines where match_id = its_match and player_id + 0 = player)
$$;

-- Why a seated player may not write, or null.
create function chat_refusal(m matches, player bigint) returns text language sql stable as $$
    select case when m.status <> 'playing' and (chat_closes_at(m) > now()) is not true then 'chat_closed'
                when (select suspended from players where id = player) then 'suspended'
                when silenced_until(player) is not null then 'silenced'
                when chat_lines_left(m.id, player) <= 0 then 'chat_full' end
$$;

create function has_muted(player bigint, its_match bigint) returns boolean language sql stable as $$
    select exists (select from chat_mutes where player_id = player and match_id = its_match)
$$;

-- The lines that were not kept from a player, and have not expired. That a report holds older ones
-- is not theirs to know.
create function chat_lines_for(its_match bigint, player bigint) returns setof chat_lines
language sql stable as $$
    select l.* from chat_lines l, chat_limits
    where match_id = its_match and player <> all (withheld_from) and at > now() - lines_kept
$$;

create function chat_line_json(l chat_lines) returns jsonb language sql stable as $$
    select jsonb_build_object('id', chat_line_public_id(l.id), 'seat', l.seat,
                              'player_id', player_public_id(l.player_id),
                              'username', display_name(l.player_id), 'text', l.text, 'at', rfc3339(l.at))
$$;

-- Blocking hides the other's earlier lines from the blocker alone. If lines vanished for the one
-- who is blocked, they could tell.
create function chat_json(m matches, player bigint) returns jsonb language plpgsql stable as $$
declare
    muted boolean := has_muted(player, m.id);
begin
    return jsonb_build_object(
        'id', match_public_id(m.id),
        'lines', array(select chat_line_json(l) from chat_lines_for(m.id, player) l
                       where l.player_id = player or not (muted or has_blocked(player, l.player_id))
                       order by l.id),
        'muted', muted,
        'silenced_until', rfc3339(silenced_until(player)),
        'hindrance', chat_refusal(m, player),
        'closes_in_ms', case when m.status = 'ended' then
            greatest(0, ms_between(now(), chat_closes_at(m))) end,
        'lines_left', chat_lines_left(m.id, player),
        'blocked', array(select distinct player_public_id(other) from unnest(m.players) other
                         where has_blocked(player, other) and not hides_players(m)),
        'reported', array(select distinct player_public_id(accused_id) from chat_reports
                          where match_id = m.id and reporter_id + 0 = player));
end $$;

create function read_chat(player bigint, its_match bigint, characters_max integer) returns json
language plpgsql stable as $$
declare
    m matches := match_of(its_match);
begin
    if seat_refusal(m, player) is not null then
        return refusal(seat_refusal(m, player));
    end if;
    return chat_json(m, player) || jsonb_build_object('characters_max', characters_max);
end $$;

-- One writer at a time, on whichever node, so that a match's lines are told in the order of their ids.
create function lock_chat(its_match bigint) returns void language sql as $$
    select pg_advisory_xact_lock(hashtext('chat'), hashtext(its_match::text))
$$;

-- How long the player's rate keeps them from writing, in any match. Null if it does not.
create function chat_wait_ms(player bigint, sent_at timestamptz) returns bigint
language sql stable as $$
    select ms_between(sent_at, at + rate_window) from chat_lines, chat_limits
    where player_id = player and at > sent_at - rate_window
    order by at desc offset (select lines_per_window - 1 from chat_limits) limit 1
$$;

create function post_chat(player bigint, its_match bigint, message text) returns json
language plpgsql as $$
declare
    m matches := match_of(its_match);
    code text := seat_refusal(m, player);
    wait_ms bigint;
    blocked_players bigint[];
    line chat_lines;
begin
    if code is not null then
        return refusal(code);
    end if;
    perform pg_advisory_xact_lock(hashtext('chatter'), hashtext(player::text));
    perform lock_chat(m.id);
    code := chat_refusal(m, player);
    if code is not null then
        return json_build_object('refusal', code, 'until', rfc3339(silenced_until(player)));
    end if;
    line.at := clock_timestamp();
    wait_ms := chat_wait_ms(player, line.at);
    if wait_ms is not null then
        return json_build_object('refusal', 'rate_limited', 'wait_ms', wait_ms);
    end if;

    blocked_players := array(select distinct other from unnest(m.players) other
                    where either_blocked(player, array[other]));
    insert into chat_lines (match_id, player_id, seat, at, text, withheld_from, kept_until)
    select m.id, player, array_position(m.players, player) - 1, line.at, message, blocked_players,
           line.at + lines_kept
    from chat_limits
    returning * into line;
    perform notify_players(array(select distinct other from unnest(m.players) other
                       where other = player
                          or other > 0 and other <> all (blocked_players) and not has_muted(other, m.id)),
                 json_build_object('type', 'chat', 'id', match_public_id(m.id),
                                   'line', chat_line_json(line)));
    return chat_line_json(line);
end $$;

create function set_mute(player bigint, its_match bigint, muted boolean) returns json
language plpgsql as $$
declare
    code text := seat_refusal(match_of(its_match), player);
begin
    if code is not null then
        return refusal(code);
    elsif muted then
        insert into chat_mutes (player_id, match_id) values (player, its_match)
        on conflict do nothing;
    else
        delete from chat_mutes where player_id = player and match_id = its_match;
    end if;
    return json_build_object('id', match_public_id(its_match), 'muted', muted);
end $$;

create function carry_mutes() returns trigger language plpgsql as $$
begin
    insert into chat_mutes (player_id, match_id)
    select player_id, new.id from chat_mutes where player_id = any (new.players) and match_id = new.rematch_of
    on conflict do nothing;
    return null;
end $$;

create trigger carry_mutes after update of status on matches for each row
    when (new.rematch_of is not null and new.status = 'playing' and old.status = 'readying')
    execute function carry_mutes();

-- A repeat gives the same report, unless that is decided and the accused has written since.
create function report_chat(player bigint, its_match bigint, accused bigint, its_note text)
returns json language plpgsql as $$
declare
    code text := seat_refusal(match_of(its_match), player);
    last_line bigint;
    report bigint;
begin
    if code is not null or accused = player then
        return refusal(coalesce(code, 'own_account'));
    end if;
    perform lock_chat(its_match);
    last_line := (select max(id) from chat_lines_for(its_match, player) where player_id + 0 = accused);
    if last_line is null then
        return refusal('nothing_to_report');
    end if;

    select id into report from chat_reports
    where match_id = its_match and reporter_id + 0 = player and accused_id + 0 = accused
      and (decision is null or line_id = last_line);
    if found then
        update chat_reports set note = coalesce(its_note, note), line_id = last_line
        where id = report and decision is null;
    else
        insert into chat_reports (match_id, reporter_id, accused_id, line_id, note)
        values (its_match, player, accused, last_line, its_note) returning id into report;
    end if;
    return json_build_object('id', report_public_id(report), 'player_id', player_public_id(accused));
end $$;

-- What staff do.

create function chat_report_json(r chat_reports) returns jsonb language sql stable as $$
    select jsonb_build_object(
        'id', report_public_id(r.id), 'match_id', match_public_id(r.match_id),
        'created_at', rfc3339(r.created_at),
        'reporter', staff_player_json(r.reporter_id), 'accused', staff_player_json(r.accused_id),
        'note', r.note,
        'last_text', (select text from chat_lines where match_id = r.match_id and id = r.line_id),
        'decision', case when r.decision is not null then jsonb_build_object(
            'action', r.decision, 'days', r.days, 'reason', r.reason, 'at', rfc3339(r.decided_at),
            'by', (select name from staff where id = r.decider_id)) end)
$$;

-- The latest reports against a player, but for `left_out`, and the latest sanctions on any account
-- of that person. Null if there is no such player.
create function conduct_json(player bigint, left_out bigint default 0) returns jsonb
language sql stable as $$
    select jsonb_build_object(
        'silenced_until', rfc3339(silenced_until(player)),
        'reports', array(select chat_report_json(r) from chat_reports r
                         where accused_id = player and r.id <> left_out
                         order by r.id desc limit history_shown),
        'sanctions', array(
            select jsonb_build_object('action', substr(action, length('player.') + 1),
                                      'at', rfc3339(at), 'by', actor, 'reason', reason)
            from staff_log l
            where subject = any (array(select player_public_id(unnest(accounts_of_person(player)))))
              and action in ('player.silence', 'player.unsilence', 'player.suspend', 'player.reinstate')
            order by l.id desc limit history_shown))
    from players, chat_limits where id = player
$$;

create function read_chat_report(report bigint) returns json language sql stable as $$
    select coalesce((
        select (chat_report_json(r) || jsonb_build_object(
            'match', (select staff_match_json(m) from matches m where m.id = r.match_id),
            'lines', array(select chat_line_json(l) || jsonb_build_object(
                               'withheld_from', array(select player_public_id(unnest(l.withheld_from))))
                           from chat_lines l where l.match_id = r.match_id order by l.id),
            'conduct', conduct_json(r.accused_id, r.id)))::json
        from chat_reports r where r.id = report), refusal('unknown_report'))
$$;

create function staff_decide_chat_report(member bigint, why text, report bigint,
                                         wanted chat_decision, silent_days integer)
returns json language plpgsql as $$
declare
    r chat_reports;
begin
    select * into r from chat_reports where id = report for no key update;
    if not found or r.decision is not null then
        return refusal(case when found then 'already_decided' else 'unknown_report' end);
    end if;
    update chat_reports
    set decided_at = now(), decider_id = member, decision = wanted, days = silent_days, reason = why
    where id = report returning * into r;

    if wanted = 'silence' then
        insert into silences as s (player_id, until)
        values (r.accused_id, now() + silent_days * interval '24 hours')
        on conflict (player_id) do update set until = greatest(s.until, excluded.until);
        perform log_staff_action(member, null, 'player.silence', player_public_id(r.accused_id), why);
    elsif wanted = 'suspend' then
        perform staff_suspend(member, why, r.accused_id, true);
    end if;
    perform log_staff_action(member, null, 'chat_report.' || wanted, report_public_id(report), why);
    return chat_report_json(r);
end $$;

create function staff_unsilence(member bigint, why text, player bigint) returns json
language plpgsql as $$
begin
    delete from silences where player_id = any (accounts_of_person(player)) and until > now();
    if not found then
        return refusal(case when exists (select from players where id = player)
                            then 'not_silenced' else 'unknown_player' end);
    end if;
    perform log_staff_action(member, null, 'player.unsilence', player_public_id(player), why);
    return conduct_json(player);
end $$;

-- Expiry and erasure.

-- The lines behind an open or upheld report get another term, so that no later run reads them meanwhile.
create function expire_chat(most integer) returns void language plpgsql as $$
declare
    term interval := (select lines_kept from chat_limits);
    reports_before timestamptz := now() - (select reports_kept from chat_limits);
    due tid[] := array(select ctid from chat_lines where kept_until < now()
                       limit most for update skip locked);
begin
    delete from chat_lines l
    where ctid = any (due)
      and not exists (select from chat_reports
                      where match_id = l.match_id and decision is distinct from 'dismiss');
    update chat_lines set kept_until = now() + term where ctid = any (due);
    -- A mute outlasts the lines that were written after it.
    delete from chat_mutes where ctid = any (array(
        select ctid from chat_mutes where at < now() - term - interval '7 days' limit most));
    delete from chat_reports where id = any (array(
        select id from chat_reports where decided_at < reports_before limit most));
    delete from silences where ctid = any (array(
        select ctid from silences where until < now() limit most));
end $$;

-- A report that they made stays, without their words, since it is about someone else.
create function erase_chat(erased bigint[]) returns void language plpgsql as $$
begin
    delete from chat_lines where player_id = any (erased);
    delete from chat_mutes where player_id = any (erased);
    delete from silences where player_id = any (erased);
    delete from chat_reports where accused_id = any (erased);
    update chat_reports set note = null where reporter_id = any (erased);
end $$;
