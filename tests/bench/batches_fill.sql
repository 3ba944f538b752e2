-- Makes :matches full lobbies, each with two new players, and for each the two writes that a node
-- would send to commit_batch: its start with the escrow, and a resignation with the payout.
begin;
create temporary table pairs as
select nextval('pot_ids') as id,
       array[(sandbox_sign_in('a_' || n, sha256(('a' || n)::bytea), 1, 10000)).id,
             (sandbox_sign_in('b_' || n, sha256(('b' || n)::bytea), 1, 10000)).id] as players
from generate_series(1, :matches) n;

insert into matches (id, status, version, players, stake, mode, format, clock, seat_count,
                     rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms, silence_ms,
                     return_ms, outage_void_ms)
select id, 'readying', 2, players, 500, 'classic', 'duel', 'turn', 2,
       1, 800, 90000, 60000, 20000, 1000, 15000, 120000, 600000
from pairs;
insert into engagements (player_id, match_id) select unnest(players), id from pairs;
commit;

select json_build_object(
    'start', json_build_object(
        'match_id', id, 'epoch', 1, 'status', 'playing', 'version', 2, 'players', players,
        'account_versions', array(select (select version from account_versions v where v.id = player)
                                  from unnest(players) player),
        'events', array[json_build_object('match_id', id, 'epoch', 1, 'seq', 1, 'kind', 'started',
                                          'turn', 0, 'remaining_ms', 90000)],
        'postings', array[('stake', 'open:' || id, id, array[
            ('wallet', players[1], 'escrow', id, 500)::transfer,
            ('wallet', players[2], 'escrow', id, 500)::transfer])::posting]),
    'end', json_build_object(
        'match_id', id, 'epoch', 1, 'status', 'ended',
        'events', array[json_build_object('match_id', id, 'epoch', 1, 'seq', 2, 'kind', 'ended',
                                          'outcome', 'win', 'reason', 'resigned', 'winners', array[1])],
        'postings', array[('payout', 'close:' || id, id, array[
            ('escrow', id, 'wallet', players[2], 920)::transfer,
            ('escrow', id, 'fees', null, 80)::transfer])::posting]))
from pairs order by id;
