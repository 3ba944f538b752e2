-- A player's file: all that staff decide on, in one reply. Its lists are cut short, so it costs the
-- same whatever the account's history, and it takes no lock.

-- Who last did `what` to one of these accounts, and why. Null if nobody has.
create function last_staff_action(accounts bigint[], what text, since timestamptz default '-infinity')
returns json language plpgsql stable as $$
begin
    return (select json_build_object('at', rfc3339(at), 'by', actor, 'reason', reason)
            from unnest(accounts) account,
                 lateral (select * from staff_log
                          where subject = player_public_id(account) and not is_read and action = what
                          order by id desc limit 1) latest
            where at >= since order by id desc limit 1);
end $$;

create function file_chargeback_json(c chargebacks) returns json language sql stable as $$
    select json_build_object(
        'reference', c.reference, 'deposit_reference', c.deposit_reference, 'amount', c.amount,
        'received_at', rfc3339(c.received_at), 'reversed', c.reversed,
        'blocks', player_public_id(c.suspends))
$$;

create function file_deposit_json(d deposits, most integer) returns json language sql stable as $$
    select json_build_object(
        'id', deposit_public_id(d.id), 'reference', d.reference, 'amount', d.amount,
        'received_at', rfc3339(d.received_at), 'cause', d.suspense_cause, 'in_suspense', d.in_suspense,
        'chargebacks', array(select file_chargeback_json(c) from (
            select * from chargebacks where deposit_reference = d.reference limit most) c
            order by received_at),
        'refunded', d.refunded,
        'refund_orders', array(select withdrawal_json(w) from withdrawals w
                               where deposit_id = d.id order by id desc limit most))
$$;

-- Those that were not credited are counted apart, so that later ones do not push them out of sight.
create function file_deposits(player bigint, most integer) returns json[] language plpgsql stable as $$
begin
    return array(
        select file_deposit_json(d, most)
        from ((select * from deposits where player_id = player and suspense_cause is null
               order by received_at desc limit most)
              union all
              (select * from deposits where player_id = player and suspense_cause is not null
               order by id desc limit most)) d
        order by received_at desc, id desc);
end $$;

create function file_flags(accounts bigint[], most integer) returns jsonb[] language plpgsql stable as $$
begin
    return array(
        select flag_json(f) from flags f where id = any (array(
            select id from unnest(accounts) account, lateral (
                (select id from flags where player_id = account and status <> 'cleared' limit most)
                union all
                (select id from flags where other_id = account and status <> 'cleared' limit most)) standing))
        order by id desc limit most);
end $$;

-- Null if there is no such player. The node adds `blocks`, since it holds the operator's rules.
create function player_file(player bigint, most integer, ages jsonb) returns jsonb
language plpgsql stable as $$
declare
    accounts bigint[] := accounts_of_person(player);
begin
    return (
        select account_json(player)::jsonb || jsonb_build_object(
            'match_id', (select match_public_id(match_id) from engagements where player_id = player),
            'verification_at', rfc3339(p.verification_at),
            'silenced_until', rfc3339(silenced_until(player)),
            'decisions', json_build_object(
                'verification', last_staff_action(
                    array[player], case when birth_date is null then 'player.unverify' else 'player.verify' end,
                    p.verification_at),
                'suspension', case when p.suspended then last_staff_action(accounts, 'player.suspend') end,
                'self_exclusion', case when p.excluded_until > now()
                                       then last_staff_action(accounts, 'player.exclude') end,
                'silence', case when silenced_until(player) is not null
                                then last_staff_action(accounts, 'player.silence') end),
            'chargeback_block', (
                select json_build_object('count', count(*), 'amount', sum(amount - reversed), 'items', array(
                           select file_chargeback_json(c) from blocking_chargebacks(player) c
                           order by received_at desc limit most))
                from blocking_chargebacks(player) having count(*) > 0),
            'other_accounts', array(
                select json_build_object('player', staff_player_json(id), 'available', available,
                                         'owed', owed)
                from wallets where id = any (accounts[2:]) order by id desc limit most),
            'budgets', budgets_json(player),
            'flags', file_flags(accounts, most),
            'balance', (select json_build_object(
                            'available', available, 'in_play', coalesce(in_play, 0),
                            'withdrawing', payment_total(player, 'withdrawing'), 'owed', owed,
                            'owed_by_person', owed_by_person(player))
                        from balances where id = player),
            'deposits', file_deposits(player, most),
            'withdrawals', array(select staff_withdrawal_json(w, ages) from withdrawals w
                                 where player_id = player order by id desc limit most),
            'goodwill', array(select proposal_json(g) from proposals g
                              where player_id = player and kind = 'goodwill' order by id desc limit most))
        from players p where p.id = player);
end $$;
