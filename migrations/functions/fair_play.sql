-- Flags for staff to review. Nothing here moves money: a flag only holds the withdrawals that are
-- asked for while it stands. docs/fair-play.md has the rules in words.

create view fair_play_limits as
    select interval '30 days' as span, 2.6 as deviations, 0.6 as one_sidedness, 5 as early_moves,
           3 as give_ups, 0.25 as give_up_share, 2 as reporters, 50 as games_shown;

create function flags_of(accounts bigint[]) returns setof flags language plpgsql stable as $$
begin
    return query select * from flags where player_id = any (accounts)
                 union select * from flags where other_id = any (accounts);
end $$;

create function is_flagged(player bigint) returns boolean language sql stable as $$
    select exists (select from flags_of(accounts_of_human(player)) where holds and status <> 'cleared')
$$;

-- What staff have cleared is never evidence again. An `other` of 0 stands for anyone.
create function cleared_at(its_kind flag_kind, player bigint, other bigint) returns timestamptz
language plpgsql stable as $$
begin
    return (select coalesce(max(decided_at) filter (where status = 'cleared'), '-infinity') from flags
            where player_id in (player, other) and kind = its_kind
              and (other = 0 or player_id + other_id = player + other));
end $$;

-- Or brings the evidence of the standing one up to date.
create function raise_flag(its_kind flag_kind, player bigint, other bigint, games bigint[],
                           its_facts jsonb, held boolean default true) returns void
language plpgsql as $$
begin
    -- One at a time, since two screenings could meet the same flags in opposite orders.
    perform pg_advisory_xact_lock(hashtext('flags'), 0);
    insert into flags as f (kind, player_id, other_id, holds, match_ids, facts)
    select its_kind, player, other, held, games[:games_shown], its_facts from fair_play_limits
    on conflict (player_id, other_id, kind) where status <> 'cleared' do update
    set holds = f.holds or held, match_ids = excluded.match_ids, facts = excluded.facts
    where excluded.match_ids[1] <> f.match_ids[1] or held and not f.holds or f.kind = 'outside_help';
end $$;

-- A player's staked game, against one of its opponents.
create type encounter as (
    match_id bigint, other bigint, ended_at timestamptz, stake bigint,
    -- The stake if the player won and the other did not, and minus that if it was the reverse.
    won bigint,
    gave_up boolean, other_gave_up boolean, shared_address boolean
);

create function encounters_of(player bigint) returns setof encounter language plpgsql stable as $$
begin
    return query
    select m.id, o.id, e.at, m.stake::bigint,
           m.stake * ((own.seat = any (winners))::integer - (o.place - 1 = any (winners))::integer),
           own.seat = any (quitters), o.place - 1 = any (quitters),
           coalesce(m.housemates >> (4 * least(own.seat, o.place - 1)
                                     + greatest(own.seat, o.place - 1))::integer & 1 = 1, false)
    from fair_play_limits l
    join appearances a on a.player_id = player and a.started_at > now() - l.span
    join matches m on m.id = a.match_id and m.stake > 0,
    lateral (select array_position(m.players, player) - 1 as seat) own,
    lateral (select at, kind, outcome, winners from match_events where match_id = m.id
             order by seq desc limit 1) e,
    lateral (select array(select seat from match_events
                          where match_id = m.id and seq <= 1 + l.early_moves * m.seat_count
                            and reason in ('resigned', 'abandoned', 'timeout')
                            and seat is not null) as quitters offset 0) early,
    unnest(m.players) with ordinality o (id, place)
    where e.kind = 'ended' and e.outcome <> 'void' and o.id <> player
      and not (m.format = 'teams' and (o.place - 1) % 2 = own.seat % 2);
end $$;

-- Between equals each game is a coin toss for its stake, so the net has the deviation below. A
-- better player soon passes that too, and is told apart by losing a share of the games.
create function screen_flow(player bigint, games encounter[]) returns void language plpgsql as $$
begin
    perform raise_flag('one_way', case when sum(won) > 0 then other else player end,
                       case when sum(won) > 0 then player else other end,
                       array_agg(match_id order by ended_at desc),
                       jsonb_build_object('games', count(*), 'staked', sum(stake), 'net', abs(sum(won))))
    from unnest(games), fair_play_limits
    where ended_at > cleared_at('one_way', player, other)
    group by other, deviations, one_sidedness
    having abs(sum(won)) >= greatest(deviations * sqrt(sum(stake::numeric ^ 2)),
                                     one_sidedness * sum(stake));
end $$;

-- To one opponent, who is then flagged too, or else to anyone.
create function screen_give_ups(player bigint, games encounter[]) returns void language plpgsql as $$
begin
    perform raise_flag('early_resignations', quitter, taker, given_up,
                       jsonb_build_object('games', played, 'given_up', cardinality(given_up)))
    from (select distinct on (quitter, given_up) *
          from (select quitter, taker, count(*) as played,
                       array_agg(match_id order by ended_at desc) filter (where quit) as given_up
                from (select distinct match_id, ended_at, quitter, taker, quit
                      from unnest(games), lateral (values
                          (player, other, gave_up), (other, player, other_gave_up), (player, 0, gave_up)
                      ) sides (quitter, taker, quit)) g
                where ended_at > cleared_at('early_resignations', quitter, taker)
                group by quitter, taker) tallies, fair_play_limits
          where cardinality(given_up) >= greatest(give_ups, give_up_share * played)
          order by quitter, given_up, taker desc) findings;
end $$;

-- A household that staff have cleared is left alone for a span.
create function screen_addresses(player bigint, games encounter[]) returns void
language plpgsql as $$
begin
    perform raise_flag('shared_address', least(player, other), greatest(player, other),
                       array_agg(match_id order by ended_at desc),
                       jsonb_build_object('games', count(*), 'staked', sum(stake), 'net', abs(sum(won))))
    from unnest(games), fair_play_limits
    where shared_address and ended_at > cleared_at('shared_address', player, other) + span
    group by other;
end $$;

-- Raises whatever flags the player's recent games call for. A repeat changes nothing.
create function screen(player bigint) returns void language plpgsql as $$
declare
    games encounter[] := array(select e from encounters_of(player) e);
begin
    perform screen_flow(player, games);
    perform screen_give_ups(player, games);
    perform screen_addresses(player, games);
end $$;

-- Every signal shows in the games of whoever did not win. If `budget` runs out, the next run goes on.
create function screen_recent_matches(most integer, budget interval) returns void
language plpgsql as $$
declare
    deadline timestamptz := clock_timestamp() + budget;
    reached timestamptz := (select up_to from screening where only_row);
    settled record;
begin
    for settled in select pot_id, posted_at from transactions
                   where posted_at >= reached and kind in ('payout', 'refund')
                   order by posted_at fetch first most rows with ties loop
        -- Never in the middle of a batch, whose settlements share their time.
        exit when settled.posted_at > reached and clock_timestamp() > deadline;
        perform screen(s.id)
        from matches m, unnest(m.players) with ordinality s (id, place), fair_play_limits,
        lateral (select winners from match_events where match_id = m.id order by seq desc limit 1) e
        where m.id = settled.pot_id and s.place - 1 <> all (e.winners)
          and (m.housemates is not null
               or exists (select from appearances where player_id = s.id offset give_ups - 1));
        reached := settled.posted_at;
    end loop;
    -- Not up to now, since a settlement commits a little after its time.
    update screening set up_to = least(reached + interval '1 microsecond', now() - interval '10 seconds')
    where only_row;
end $$;

create function suspicions_against(accused bigint) returns setof suspicions
language sql stable as $$
    select * from suspicions
    where accused_id = accused and at > cleared_at('outside_help', accused, 0)
$$;

-- One sore loser holds nobody's money: that takes several people, each after a staked game.
create function report_outside_help(player bigint, its_match bigint, accused bigint, its_note text)
returns json language plpgsql as $$
declare
    m matches := match_of(its_match);
begin
    if refuse_stranger(m, player) is not null then
        return refusal(refuse_stranger(m, player));
    elsif m.status not in ('playing', 'ended') or accused = player or accused <> all (m.players) then
        return refusal('not_an_opponent');
    end if;
    perform pg_advisory_xact_lock(hashtext('flags'), 0);
    insert into suspicions as s (accused_id, match_id, reporter_id, note)
    values (accused, its_match, player, its_note)
    on conflict (accused_id, match_id, reporter_id) do update set note = coalesce(its_note, s.note);

    perform raise_flag('outside_help', accused, 0, array_agg(distinct match_id order by match_id desc),
                       jsonb_build_object('games', count(distinct match_id), 'reports', count(*)),
                       count(distinct human) filter (where stake > 0) >= reporters)
    from suspicions_against(accused) s join matches x on x.id = s.match_id, fair_play_limits,
    lateral (select min(account) as human from unnest(accounts_of_human(reporter_id)) account) h
    group by reporters;
    return json_build_object('id', 'm_' || its_match, 'player_id', 'p_' || accused);
end $$;

-- What staff read and do.

create function flag_json(f flags) returns jsonb language sql stable as $$
    select jsonb_build_object(
        'id', 'f_' || f.id, 'kind', f.kind, 'status', f.status, 'raised_at', rfc3339(f.raised_at),
        'holds_withdrawals', f.holds and f.status <> 'cleared', 'facts', f.facts,
        'player', player_card(f.player_id), 'other', player_card(f.other_id),
        'decision', case when f.decided_at is not null then jsonb_build_object(
            'at', rfc3339(f.decided_at), 'reason', f.reason,
            'by', (select name from staff where id = f.decider_id)) end)
$$;

-- Newest first. With a `player`, those of all that human's accounts, whatever their status.
create function list_flags(wanted flag_status, player bigint, before bigint, most integer)
returns setof jsonb language plpgsql stable as $$
begin
    if player is null then
        return query select flag_json(f) from flags f where status = wanted and id < before
                     order by id desc limit most;
    else
        return query select flag_json(f) from flags_of(accounts_of_human(player)) f where id < before
                     order by id desc limit most;
    end if;
end $$;

create function read_flag(flag bigint) returns json language sql stable as $$
    select coalesce((
        select (flag_json(f) || jsonb_build_object(
            'matches', array(
                select match_card(m) || jsonb_build_object('moves', (
                           select count(*) from match_events where match_id = m.id and kind = 'moved'))
                from matches m where m.id = any (f.match_ids) order by m.id desc),
            'reports', array(
                select jsonb_build_object('match_id', 'm_' || s.match_id, 'at', rfc3339(s.at),
                                          'reporter', player_card(s.reporter_id), 'note', s.note)
                from suspicions s
                where f.kind = 'outside_help' and s.accused_id = f.player_id
                  and s.match_id = any (f.match_ids) order by s.at desc)))::json
        from flags f where f.id = flag), refusal('unknown_flag'))
$$;

-- A confirmed flag goes on holding withdrawals until it is cleared.
create function staff_decide_flag(member bigint, why text, flag bigint, confirmed boolean)
returns json language plpgsql as $$
declare
    wanted flag_status := case when confirmed then 'confirmed' else 'cleared' end;
    f flags;
begin
    perform pg_advisory_xact_lock(hashtext('flags'), 0);
    select * into f from flags where id = flag;
    if not found or f.status >= wanted then
        return refusal(case when found then 'already_decided' else 'unknown_flag' end);
    end if;
    update flags set status = wanted, holds = holds or confirmed, decided_at = now(),
                     decider_id = member, reason = why
    where id = flag returning * into f;
    perform log_deed(member, null, case when confirmed then 'flag.confirm' else 'flag.clear' end,
                     'f_' || flag, why);
    return flag_json(f);
end $$;

-- A flag on a pair stays, with a bare id, since it is about the other player too.
create function erase_flags(erased bigint[]) returns void language plpgsql as $$
begin
    delete from suspicions where accused_id = any (erased);
    update suspicions set note = null where reporter_id = any (erased);
    delete from flags where player_id = any (erased) and other_id + 0 = 0;
end $$;
