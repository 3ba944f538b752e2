-- Finding players who relay an engine's moves. Every staked win gets a cheap screen, a run of wins
-- that stands out gets a full analysis, and a run that still stands out raises a flag.
-- engine/ai/help_signs.h says what the scores mean, and docs/support.md has the rules in words.
-- Whoever judges wins holds lock_flags().

-- A run's score is the sum of its games'.
create view engine_help_limits as
    select 20 as run_max, 5 as reported_wins, interval '90 days' as kept,
           700 as game_max, 400 as stands_out, 900 as same_engine, 1400 as any_engine,
           -- Each of these two adds `support` to the score for any engine.
           150 as support, 0.35 as even_thinking, 8 as gain_per_game;

-- Those of these matches that are to be screened, and are not on record yet. In fog a player cannot
-- give an engine the board, and the first six moves are never looked at.
create function new_wins(ids bigint[])
returns table (match_id bigint, player_id bigint, seat smallint, won bigint, ended_at timestamptz)
language plpgsql stable as $$
begin
    return query
    select m.id, m.players[e.winners[1] + 1], e.winners[1], m.stake - 2 * m.stake * m.fee_bps / 10000, e.at
    from unnest(ids) wanted, match_of(wanted) m,
         lateral (select * from match_events x where x.match_id = m.id order by seq desc limit 1) e
    where m.format = 'duel' and m.mode <> 'fog' and e.outcome = 'win'
      and exists (select from match_events x where x.match_id = m.id and ply >= 6 and x.seat = e.winners[1] offset 0)
      and not exists (select from screened_wins w where w.match_id = m.id offset 0);
end $$;

create function queue_wins(ids bigint[]) returns void language sql as $$
    insert into screened_wins (match_id, player_id, seat, won, ended_at) select * from new_wins(ids)
$$;

-- How long a seat thought after the opening, and the deviation as a share of that.
create function thinking_json(its_match bigint, its_seat smallint) returns jsonb language sql stable as $$
    select jsonb_build_object('think_ms', round(avg(used_ms)),
                              'think_spread', round(stddev(used_ms) / nullif(avg(used_ms), 0), 2))
    from match_events where match_id = its_match and kind = 'moved' and seat = its_seat and ply >= 6
$$;

-- The latest first, back to when staff last cleared the player.
create function latest_wins(player bigint) returns setof screened_wins language plpgsql stable as $$
declare
    cleared timestamptz := cleared_at('engine_help', player, 0);
begin
    return query select * from screened_wins where player_id = player and ended_at > cleared
                 order by ended_at desc limit (select run_max from engine_help_limits);
end $$;

create function known_positions(player bigint) returns bigint[] language sql stable as $$
    select array(select jsonb_array_elements(analysis -> 'keys')::bigint from latest_wins(player))
$$;

-- A position that is `known` scores nothing again, since a line can be learnt. No one game, however
-- good, is enough for a flag.
create function sum_positions(positions json, known bigint[]) returns jsonb language sql stable as $$
    select jsonb_build_object(
        'positions', count(*), 'matched', count(*) filter (where move = best),
        'hard', count(*) filter (where hard), 'hard_matched', count(*) filter (where hard and move = best),
        'mistakes', count(*) filter (where mistake),
        'same_engine', least(coalesce(sum(p.same_engine) filter (where key <> all (known)), 0),
                             (select game_max from engine_help_limits)),
        'any_engine', least(coalesce(sum(p.any_engine) filter (where key <> all (known)), 0),
                            (select game_max from engine_help_limits)),
        'keys', coalesce(jsonb_agg(key), '[]'),
        'hard_positions', coalesce(jsonb_agg(jsonb_build_object('ply', ply, 'move', move, 'best', best, 'loss', loss)
                                             order by ply) filter (where hard), '[]'))
    from json_to_recordset(positions) p (ply integer, move text, best text, loss numeric, key bigint, hard boolean,
                                         mistake boolean, same_engine integer, any_engine integer)
$$;

-- The neighbours with the greatest sum. A null ends a run.
create function best_run(scores integer[], out first integer, out last integer, out score integer)
language plpgsql immutable as $$
declare
    began integer := 1;
    running integer := 0;
begin
    score := 0;
    for place in 1..cardinality(scores) loop
        running := running + scores[place];
        if running is null or running <= 0 then
            running := 0;
            began := place + 1;
        elsif running > score then
            select began, place, running into first, last, score;
        end if;
    end loop;
end $$;

create function call_for_analysis(ids bigint[]) returns void language sql as $$
    update screened_wins set claimed_until = '-infinity'
    where match_id = any (ids) and claimed_until is null and analysis is null
$$;

-- Over the player's rated games from the first of these on, or their last hundred.
create function rating_gain(player bigint, since timestamptz, out games bigint, out gain bigint)
language plpgsql stable as $$
begin
    select count(*), coalesce(sum(after - before), 0) into games, gain
    from (select * from rating_changes where player_id = player order by game desc limit 100) latest
    where at >= since;
end $$;

create function run_facts(player bigint, wins screened_wins[]) returns jsonb language sql stable as $$
    select jsonb_build_object(
        'games', count(*), 'won', sum(won),
        'positions', sum((analysis -> 'positions')::integer), 'matched', sum((analysis -> 'matched')::integer),
        'hard', sum((analysis -> 'hard')::integer), 'hard_matched', sum((analysis -> 'hard_matched')::integer),
        'mistakes', sum((analysis -> 'mistakes')::integer),
        'think_ms', round(avg((analysis ->> 'think_ms')::numeric)),
        'think_spread', round(avg((analysis ->> 'think_spread')::numeric), 2),
        'rated_games', (rating_gain(player, min(ended_at))).games,
        'rating_gain', (rating_gain(player, min(ended_at))).gain)
    from unnest(wins)
$$;

-- A flag that stands has all the evidence that it needs, so nothing more is analysed in full.
create function judge_wins(player bigint) returns void language plpgsql as $$
declare
    limits record;
    wins screened_wins[] := array(select w from latest_wins(player) w);
    ids bigint[] := array(select match_id from unnest(wins));
    screened record := best_run(array(select coalesce((screen -> 'any_engine')::integer, 0) from unnest(wins)));
    run record;
    facts jsonb;
    sign text;
begin
    select * into limits from engine_help_limits;
    if exists (select from flags where player_id = player and other_id = 0 and kind = 'engine_help' and status <> 'cleared') then
        return;
    end if;
    perform call_for_analysis(ids[screened.first:screened.last]) where screened.score >= limits.stands_out;
    perform call_for_analysis(ids[:limits.reported_wins] || array(
        select match_id from suspicions where accused_id = player and match_id = any (ids)))
    where exists (select from suspicions where accused_id = player and match_id = any (ids[:limits.reported_wins]));

    foreach sign in array '{same_engine,any_engine}'::text[] loop
        run := best_run(array(select (analysis -> sign)::integer from unnest(wins)));
        continue when run.score = 0;
        facts := run_facts(player, wins[run.first:run.last]);
        if (case sign when 'same_engine' then run.score >= limits.same_engine
            else run.score >= limits.any_engine - limits.support * (
                -- Nobody can be told apart by how long they take to tap.
                coalesce((facts ->> 'think_ms')::numeric >= 1000
                         and (facts ->> 'think_spread')::numeric <= limits.even_thinking, false)::integer
                + ((facts ->> 'rating_gain')::integer
                   > limits.gain_per_game * (facts ->> 'rated_games')::integer)::integer) end) then
            perform raise_flag('engine_help', player, 0, ids[run.first:run.last], facts || jsonb_build_object('sign', sign));
            return;
        end if;
    end loop;
end $$;

-- What the person won in games that are still to be looked at, and had ended by then.
create function unanalysed_winnings(player bigint, ended_by timestamptz) returns bigint
language plpgsql stable as $$
begin
    return (select coalesce(sum(won), 0)
            from unnest(accounts_of_person(player)) account, lateral (
                select won, ended_at from screened_wins where player_id = account and claimed_until is not null
                union all
                select won, ended_at from new_wins(queued_for_screening(account)) where player_id = account) wins
            where ended_at <= ended_by);
end $$;

-- Any other hold that has come since is found before the order is sent.
create function release_analysed(most integer) returns void language plpgsql as $$
declare
    w withdrawals;
begin
    for w in select * from withdrawals waiting
             where status = 'held' and 'analysis' = any (holds) and not awaits_analysis(waiting)
             order by id limit most for no key update skip locked loop
        w.holds := array_remove(array_remove(w.holds, 'analysis'), 'flagged')
            || array(select 'flagged' where 'flagged' = any (w.holds) or is_flagged(w.player_id));
        update withdrawals set holds = w.holds,
                               status = case when w.holds = '{}' then 'approved' else status end
        where id = w.id;
        perform queue_payout(w) where w.holds = '{}';
    end loop;
end $$;

-- With some grace, for a win that was paid while the withdrawal was being asked for.
create function awaits_analysis(w withdrawals) returns boolean language plpgsql stable as $$
begin
    return 'analysis' = any (w.holds) and unanalysed_winnings(w.player_id, w.requested_at + interval '10 seconds') > 0;
end $$;

-- The flagged games with their hard positions, and the same screen's figures for them and for the
-- latest wins of everyone else.
create function engine_evidence(f flags) returns jsonb language sql stable as $$
    with screens as (
        select true as own, screen from screened_wins where match_id = any (f.match_ids)
        union all
        select false, screen
        from (select * from screened_wins order by ended_at desc limit 2000) latest
        where player_id <> f.player_id and screen is not null
    )
    select jsonb_build_object(
        'games', array(select analysis - 'keys' - 'same_engine' - 'any_engine'
                              || jsonb_build_object('match_id', match_public_id(match_id), 'mode', (match_of(match_id)).mode,
                                                    'moves', string_to_array(moves_text(match_id, 1000), ' '))
                       from screened_wins where match_id = any (f.match_ids) and analysis is not null
                       order by ended_at desc),
        'screens', (select jsonb_object_agg(case when own then 'player' else 'others' end, totals)
                    from (select own, jsonb_build_object(
                                     'games', count(*),
                                     'positions', sum((screen -> 'positions')::integer),
                                     'matched', sum((screen -> 'matched')::integer),
                                     'hard', sum((screen -> 'hard')::integer),
                                     'hard_matched', sum((screen -> 'hard_matched')::integer),
                                     'mistakes', sum((screen -> 'mistakes')::integer)) as totals
                          from screens group by own) groups))
$$;

-- Those that a flag cites are kept.
create function expire_screened_wins(most integer) returns void language plpgsql as $$
declare
    oldest timestamptz := now() - (select kept from engine_help_limits);
begin
    delete from screened_wins where match_id = any (array(
        select match_id from screened_wins w
        where ended_at < oldest and claimed_until is null
          and (analysis is null or not exists (
              select from flags where player_id = w.player_id and kind = 'engine_help' and w.match_id = any (match_ids)))
        order by ended_at limit most));
end $$;
