-- A deposit as its player sees it, from its start. A start moves no money and reserves nothing: the
-- deposit is judged again when it arrives.

-- What eligibility reads about a deposit, and an id for it.
create function deposit_snapshot(player bigint)
returns table (status json, headroom bigint, day bigint, week bigint, month bigint, new_id bigint)
language sql as $$
    select player_status(player, '{}'), least(headroom(w), debt_headroom(w)),
           deposited(player, budget_span('deposit_day')), deposited(player, budget_span('deposit_week')),
           deposited(player, budget_span('deposit_month')), nextval('deposits_id_seq')
    from wallets w where w.id = player
$$;

-- Only a player's newest ten are kept.
create function start_deposit(idempotency json, new_id bigint, player bigint, wanted bigint)
returns boolean language plpgsql as $$
begin
    perform pg_advisory_xact_lock(hashtext('started deposits'), hashint8(player));
    delete from started_deposits
    where id = any (array(select id from started_deposits where player_id = player
                          order by id desc offset 9));
    insert into started_deposits (id, player_id, amount) values (new_id, player, wanted);
    return require_idempotency_key(idempotency);
end $$;

create function is_given_up(s started_deposits) returns boolean language sql stable as $$
    select s.started_at <= now() - interval '1 day'
$$;

-- A deposit takes the place of a start of the same player and amount: the one that its reference
-- names, or else the newest. Not one that is given up, whose old id would bury it in every list.
create function replace_started_deposit() returns trigger language plpgsql as $$
declare
    started bigint;
begin
    delete from started_deposits
    where id = (select id from started_deposits s
                where player_id = new.player_id and amount = new.amount
                  and (deposit_public_id(id) = new.reference or not is_given_up(s))
                order by deposit_public_id(id) = new.reference desc, id desc limit 1)
    returning id into started;
    new.id := coalesce(started, new.id);
    return new;
end $$;

create trigger replaces_start before insert on deposits for each row
    execute function replace_started_deposit();

create function deposit_status(d deposits) returns text language sql stable as $$
    select case
        when d.in_suspense > 0 then 'suspense'
        when d.charged_back > 0 then 'charged_back'
        when pending then 'refunding'
        when paid or d.refunded > 0 then 'refunded'
        when d.suspense_cause is not null then 'charged_back'
        else 'credited' end
    from (select bool_or(ended_at is null) as pending, bool_or(status = 'paid') as paid
          from withdrawals where deposit_id = d.id) orders
$$;

-- Newest first.
create function player_deposits(player bigint, before bigint, page_size integer) returns setof json
language sql stable as $$
    select json_build_object('id', deposit_public_id(id), 'amount', amount, 'status', status,
                             'cause', cause, 'kept', kept, 'at', rfc3339(at))
    from (
        (select id, amount, deposit_status(d) as status, suspense_cause as cause,
                case when suspense_cause is null then greatest(0, amount - charged_back - refunded)
                     else 0 end as kept,
                received_at as at
         from deposits d
         -- With a plain `=` the planner expects one row, and would as soon sort them all.
         where named_player = player_public_id(player) and coalesce(player_id = player, false) and id < before
         order by id desc limit page_size)
        union all
        select id, amount, 'started', null, 0, started_at from started_deposits s
        where player_id = player and id < before and not is_given_up(s)
    ) all_kinds
    order by id desc limit page_size
$$;
