-- Months of random play and payments among six players, through the functions that nodes call. After
-- each step, what is kept must equal its definition. Results lean to one side, so that flags are raised.

create function roll(sides bigint) returns integer language sql as $$ select floor(random() * sides) $$;

create function start_one() returns void language plpgsql as $$
declare
    shape text := (array['duel', 'duel', 'duel', 'teams', 'four', 'four'])[roll(6) + 1];
    seats integer := case shape when 'duel' then 2 else 4 end;
    bet bigint := (array[0, 100, 100, 100, 250])[roll(5) + 1];
    who bigint[] := array(select id from wallets w
                          where available >= bet and not exists (select from engagements where player_id = w.id)
                          order by id * random() limit seats);
    game bigint;
begin
    if cardinality(who) < seats then
        return;
    end if;
    insert into matches (status, version, players, stake, mode, format, clock, seat_count, rules_version,
                         fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms, silence_ms, return_ms,
                         outage_void_ms)
    values ('readying', 1, who, bet, 'classic', shape, 'turn', seats, 1, 800, 1, 1, 1, 1, 1, 1, 1)
    returning id into game;
    insert into engagements (player_id, match_id) select unnest(who), game;
    assert not exists (select from commit_batch(json_build_array(json_build_object(
        'match_id', game, 'epoch', 1, 'status', 'playing', 'version', 1, 'players', who,
        'housemates', case when roll(12) = 0 then 2 end,
        'account_versions', array(select (select version from account_versions where id = p) from unnest(who) p),
        'events', json_build_array(json_build_object('match_id', game, 'epoch', 1, 'seq', 1, 'kind', 'started')),
        'postings', case when bet > 0 then array[('stake', 'open:' || game, game, array(
            select ('wallet', p, 'escrow', game, bet)::transfer from unnest(who) p))::posting] end))));
end $$;

-- Puts a player of four out, or ends the match. The newest account left is nearly always who loses.
create function advance_one() returns void language plpgsql as $$
declare
    m matches := (select m from matches m where status = 'playing' order by id * random() limit 1);
    still_in integer[] := array(
        select s from generate_series(0, m.seat_count - 1) s
        where not exists (select from match_events where match_id = m.id and kind = 'eliminated' and seat = s)
        order by case when roll(12) = 0 then 0 else m.players[s + 1] end desc, s);
    outcome text := case roll(20) when 0 then 'draw' when 1 then 'void' else 'win' end;
    paid integer[] := array(select s from unnest(still_in) s where outcome <> 'win'
                            or case m.format when 'teams' then s % 2 <> still_in[1] % 2 else s <> still_in[1] end);
    share bigint := m.stake * m.seat_count / cardinality(paid);
    event jsonb := jsonb_build_object(
        'match_id', m.id, 'epoch', 1, 'reason', 'resigned', 'seat', case outcome when 'win' then still_in[1] end,
        'seq', (select max(seq) from match_events where match_id = m.id) + case roll(3) when 0 then 1 else 30 end);
begin
    if m.id is null then
        return;
    elsif outcome = 'win' and m.format = 'four' and cardinality(still_in) > 2 then
        assert not exists (select from append_events(json_build_array(event || '{"kind": "eliminated"}')));
        return;
    end if;
    assert not exists (select from commit_batch(json_build_array(json_build_object(
        'match_id', m.id, 'epoch', 1, 'status', 'ended',
        'events', json_build_array(event || jsonb_build_object(
            'kind', 'ended', 'outcome', outcome, 'winners', case outcome when 'win' then paid else '{}' end)),
        'postings', case when m.stake > 0 then array[(
            case outcome when 'win' then 'payout' else 'refund' end, 'close:' || m.id, m.id, array(
                select ('escrow', m.id, 'wallet', m.players[s + 1],
                        share + case s when paid[1] then m.stake * m.seat_count % cardinality(paid) else 0 end)::transfer
                from unnest(paid) s))::posting] end))));
end $$;

-- Runs `action`, which screens these players. It must raise all that the rules give, and nothing else.
create function check_screening(screened bigint[], action text) returns void language plpgsql as $$
declare
    due finding[] := array(select f from unnest(screened) p, plain_findings(p) f);
    standing constant text := $q$
        select array(select (kind, player_id, other_id, match_ids, facts)::finding from flags
                     where status <> 'cleared' and kind <> 'outside_help') $q$;
    before finding[];
    after finding[];
    wrong text;
begin
    execute standing into before;
    execute action;
    execute standing into after;
    wrong := (select string_agg(f::text, ' ') from unnest(after) f where f <> all (before || due));
    assert wrong is null, format('raised %s, but the rules give %s', wrong, due);
    wrong := (select string_agg(d::text, ' ') from unnest(due) d where not exists (
        select from unnest(after) f where (f.kind, f.player_id, f.other_id, f.match_ids[1])
                                        = (d.kind, d.player_id, d.other_id, d.match_ids[1])));
    assert wrong is null, format('missed %s', wrong);
end $$;

create function report_one(player bigint) returns void language plpgsql as $$
declare
    m matches := match_of((select match_id from appearances where player_id = player
                           order by match_id desc offset roll(4) limit 1));
    accused bigint := (select min(p) from unnest(m.players) p where p <> player);
    kept jsonb;
begin
    perform report_outside_help(player, m.id, accused, null);
    kept := (select jsonb_build_array(match_ids, facts, holds) from flags
             where player_id = accused and kind = 'outside_help' and status <> 'cleared');
    assert kept is not distinct from plain_reports(accused), format('%s, not %s', kept, plain_reports(accused));
end $$;

create function play_at_random(steps integer) returns void language plpgsql as $$
declare
    unscreened bigint[] := '{}';
    screened_matches bigint[] := '{}';
    player bigint;
    other bigint;
    span interval;
    cursor bigint;
    choice integer;
begin
    perform set_config('test.now', (pg_catalog.now() - interval '120 days')::text, false);
    insert into installation (currency, sandbox) values ('USD', true);
    insert into staff (name, role, token_sha256, expires_at) values ('sam', 'support', sha256(''), 'infinity');
    perform open_account(sha256(n::text::bytea), 'player_' || n, 20000) from generate_series(1, 6) n;
    update players set birth_date = '1990-01-01', region = 'GB';
    update players set person = 'twins' where id in (5, 6);

    for step in 1..steps loop
        -- From microseconds to days, to meet buckets of every width.
        perform set_config('test.now', (now() + case when roll(40) = 0 then random() * interval '5 days'
            else 10 ^ (random() * 10.3) * interval '1 microsecond' end)::text, false);
        player := roll(6) + 1;
        choice := roll(100);
        case when choice < 26 then perform start_one();
        when choice < 62 then perform advance_one();
        when choice < 70 then perform receive_deposit('d' || step, 'p', player, 1 + roll(900), '{"*": 18}');
        when choice < 72 then
            perform receive_chargeback('c' || id, reference, amount / 2 + 1, roll(2) = 0)
            from (select * from deposits order by id * random() limit 1) d;
        when choice < 80 then
            perform check_screening(array[player],
                                    format('select request_withdrawal(%s, %s, 500, 7, ''{"*": 18}'')', player, 1 + roll(300)));
        when choice < 85 then
            perform end_withdrawal(w, (array['paid', 'failed', 'rejected'])[roll(3) + 1]::withdrawal_status, null, null)
            from (select w from withdrawals w where ended_at is null order by id * random() limit 1) one;
        when choice < 90 then perform report_one(player);
        when choice < 93 then
            perform staff_decide_flag(1, 'Looked into', id, false)
            from (select id from flags where status = 'open' order by id * random() limit 1) one;
        else
            unscreened := array(select id from matches
                                where status = 'ended' and stake > 0 and id <> all (screened_matches));
            screened_matches := screened_matches || unscreened;
            perform check_screening(array(
                select distinct p from matches m join match_events e on match_id = m.id and kind = 'ended',
                                       unnest(players) with ordinality s (p, place)
                where m.id = any (unscreened) and place - 1 <> all (winners)),
                'select screen_queued_matches(1000)');
        end case;

        other := (player + roll(5)) % 6 + 1;
        cursor := roll(nextval('transaction_ids') + 5);
        -- Often to the very microsecond of something that happened.
        span := now() - coalesce((
            select at from (select received_at from deposits union all select started_at from appearances
                            union all select requested_at from withdrawals) moments (at)
            order by at desc offset roll(60) limit 1), now() - interval '30 days')
            + (roll(3) - 1) * interval '1 microsecond';
        assert kept_figures(player, other, span, cursor) = plain_figures(player, other, span, cursor),
            format('step %s: %s, not %s', step, kept_figures(player, other, span, cursor),
                   plain_figures(player, other, span, cursor));
    end loop;
    perform screen_queued_matches(1000);
end $$;
