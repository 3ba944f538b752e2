-- Staff look-ups: the transactions behind a total, a match's goodwill, and the audits that have run.

create function transaction_json(t transactions) returns jsonb language sql stable as $$
    select jsonb_build_object(
        'id', transaction_public_id(t.id), 'kind', t.kind, 'posted_at', rfc3339(t.posted_at),
        'date', iso_day(posting_day(t.posted_at, t.dated_on)),
        'match_id', match_public_id(t.pot_id), 'reference', t.reference, 'memo', t.memo,
        'corrects', transaction_public_id(t.corrects),
        'goodwill_match_id', case when t.kind = 'goodwill' then (
            select match_public_id(match_id) from proposals
            where id = substring(t.key from '^proposal:([0-9]+)$')::bigint) end,
        'transfers', array(select jsonb_build_object('debit', account_name(debit_kind, debit_id),
                                                     'credit', account_name(credit_kind, credit_id),
                                                     'amount', amount)
                           from transfers where transaction_id = t.id order by line))
$$;

-- By seat, the goodwill that may still be proposed, which leaves room for what waits for approval.
create function goodwill_to_offer(m matches) returns bigint[] language plpgsql stable as $$
begin
    return array(
        select greatest(0, goodwill_left(player, m.id) - (
                   select coalesce(sum(amount) filter (where player_id = player and decided_at is null), 0)
                   from proposals where match_id = m.id))
        from unnest(m.players) with ordinality s (player, seat) order by seat);
end $$;

create function match_goodwill(wanted bigint) returns json language plpgsql stable as $$
begin
    return (select json_build_object(
                'players', array(select staff_seat_json(unnest(m.players))),
                'goodwill_left', goodwill_to_offer(m),
                'items', array(select proposal_json(p) from proposals p where match_id = m.id
                               order by p.id desc limit 100))
            from matches m where m.id = wanted);
end $$;

create function audit_json(a audits) returns json language sql stable as $$
    select json_build_object(
        'id', audit_public_id(a.id), 'started_at', rfc3339(a.started_at),
        'finished_at', rfc3339(a.finished_at),
        'transactions', a.transactions, 'matches', a.matches, 'findings', a.findings,
        'first_findings', a.first_findings)
$$;

-- A condition on `transfers` for each side of each kind. They are written out, since the planner
-- takes a partial index only for a kind that it can see.
create function account_conditions(kinds account_kind[], account bigint)
returns table (side text, condition text) language sql stable as $$
    select side, format('%I = %L', side || '_kind', kind)
        || case when account is null then '' else format(' and %I = %s', side || '_id', account) end
        || case when account is null or kind <> 'escrow' then '' else format(
               ' and transaction_id in (select id from transactions where key in (%L, %L))',
               'open:' || account, 'close:' || account) end
    from unnest(kinds) kind, unnest(array['debit', 'credit']) side
$$;

-- A condition on `transfers` for the transactions from `since` and before `until`, below `cursor`.
create function time_condition(since timestamptz, until timestamptz, cursor bigint) returns text
language plpgsql stable as $$
declare
    first_id bigint;
    last_id bigint;
    dated_ids bigint[];
begin
    if isfinite(since) or isfinite(until) and cursor is null then
        select * into first_id, last_id, dated_ids from ids_between(since, until);
    end if;
    return concat_ws(' and ', 'true',
        '(transaction_id between ' || first_id || ' and ' || last_id
            || coalesce(' or transaction_id = any (' || quote_literal(dated_ids) || ')', '') || ')',
        'transaction_id < ' || cursor,
        case when isfinite(since) or isfinite(until) then format(
            'transaction_id in (select id from transactions
             where posting_time(posted_at, dated_on) >= %L and posting_time(posted_at, dated_on) < %L)',
            since, until) end);
end $$;

-- A page of the transactions that touch the accounts of `kinds`, or the one with the id `account`,
-- newest first. The first page has the total of all pages, from the same snapshot, and so reads
-- the whole range: this is not for a pooled connection.
create function find_transactions(kinds account_kind[], account bigint, since timestamptz,
                                  until timestamptz, cursor bigint, page_size integer)
returns json language plpgsql stable set jit = off as $$
declare
    in_time text := time_condition(since, until, cursor);
    ids bigint[];
    total json;
begin
    execute (select format('select array(%s order by 1 desc limit $1)', string_agg(format(
                 '(select distinct transaction_id from transfers where %s and %s order by 1 desc limit $1)',
                 condition, in_time), ' union '))
             from account_conditions(kinds, account))
    into ids using page_size + 1;

    if cursor is null then
        execute (select format(
                     'select json_build_object(''debits'', coalesce(sum(amount) filter (where debit), 0),
                                               ''credits'', coalesce(sum(amount) filter (where not debit), 0))
                      from (%s) sides (debit, amount)', string_agg(format(
                     'select %L::boolean, sum(amount) from transfers where %s and %s',
                     side = 'debit', condition, in_time), ' union all '))
                 from account_conditions(kinds, account))
        into total;
    end if;

    return json_build_object(
        'items', array(
            select transaction_json(t) || (
                select jsonb_build_object(
                    'debits', coalesce(-sum(change) filter (where change < 0), 0),
                    'credits', coalesce(sum(change) filter (where change > 0), 0))
                from entries e
                where e.transaction_id = t.id and e.kind = any (kinds)
                  and (account is null or e.account_id = account))
            from transactions t where t.id = any (ids[:page_size]) order by t.id desc),
        'next', case when cardinality(ids) > page_size then transaction_public_id(ids[page_size]) end,
        'total', total);
end $$;
