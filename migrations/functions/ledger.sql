-- The books: double entry and append-only. Balances follow from postings by trigger, and can be
-- changed in no other way.

create trigger fixed before update or delete or truncate on installation
    execute function refuse_change('the currency and the kind of money are fixed at first start');

-- Each transfer seen from both sides. `change` is what the account gains.
create view entries as
    select transaction_id, line, debit_kind as kind, debit_id as account_id,
           -amount::bigint as change
    from transfers
    union all
    select transaction_id, line, credit_kind, credit_id, amount::bigint from transfers;

create type balance_change as (of_pot boolean, id bigint, change bigint, debt bigint, closes boolean,
                               last_transaction bigint);

create function apply_transfers() returns trigger language plpgsql as $$
declare
    changes balance_change[];
    applied bigint;
begin
    if exists (select from posted p where now() is distinct from
                   (select posted_at from transactions where id = p.transaction_id)) then
        raise exception 'a transfer must be posted together with its transaction'
            using errcode = 'restrict_violation';
    end if;

    changes := array(
        select (side.kind = 'escrow', side.id,
                coalesce(sum(side.change) filter (where side.kind <> 'owed'), 0),
                coalesce(-sum(side.change) filter (where side.kind = 'owed'), 0),
                bool_or(t.kind in ('payout', 'refund')), max(t.id))
        from posted p
        join transactions t on t.id = p.transaction_id
        cross join lateral (values (p.debit_kind, p.debit_id, -p.amount::bigint),
                                   (p.credit_kind, p.credit_id, p.amount::bigint))
            side (kind, id, change)
        where side.id is not null
        group by side.kind = 'escrow', side.id);

    with wallets_changed as (
        update wallets w
        set available = available + c.change, owed = owed + c.debt, version = version + 1
        from unnest(changes) c where not c.of_pot and w.id = c.id
        returning w.id, c.last_transaction, w.available, w.version
    ), checkpoints as (
        insert into wallet_checkpoints (wallet_id, transaction_id, available)
        select id, last_transaction, available from wallets_changed where version % 8 = 0
    ), pots_changed as (
        update pots p set held = held + c.change, closed = closed or c.closes
        from unnest(changes) c where c.of_pot and p.id = c.id returning 1
    )
    select (select count(*) from wallets_changed) + (select count(*) from pots_changed)
    into applied;

    if applied <> cardinality(changes) then
        raise exception 'a transfer names a wallet or a pot that does not exist'
            using errcode = 'foreign_key_violation';
    end if;
    return null;
end $$;

create trigger apply after insert on transfers referencing new table as posted
    execute function apply_transfers();
create trigger append_only before update or delete or truncate on transactions
    execute function refuse_change('post a correction instead');
create trigger append_only before update or delete or truncate on transfers
    execute function refuse_change('post a correction instead');
create trigger append_only before update or delete or truncate on wallet_checkpoints
    execute function refuse_change('only a posting changes a balance');
create trigger opens_empty before insert on wallets for each row
    when (new.available <> 0 or new.owed <> 0)
    execute function refuse_change('only a posting changes a balance');
create trigger opens_empty before insert on pots for each row when (new.held <> 0)
    execute function refuse_change('only a posting changes a balance');
create trigger follows_postings before update or delete or truncate on wallets
    when (pg_trigger_depth() = 0) execute function refuse_change('only a posting changes a balance');
create trigger follows_postings before update or delete or truncate on pots
    when (pg_trigger_depth() = 0) execute function refuse_change('only a posting changes a balance');

create type transfer as (
    debit_kind account_kind, debit_id bigint, credit_kind account_kind, credit_id bigint,
    amount bigint
);

create type posting as (kind transaction_kind, key text, pot_id bigint, transfers transfer[]);

create function wallets_of(postings posting[]) returns bigint[] language plpgsql immutable as $$
begin
    return array(
        select distinct side.id
        from unnest(postings) p, unnest(p.transfers) t,
             lateral (values (t.debit_kind, t.debit_id), (t.credit_kind, t.credit_id))
                 side (kind, id)
        where side.kind in ('wallet', 'owed'));
end $$;

-- The one way into the books. The notes go on each of the transactions.
create function post(postings posting[], reference text default null, memo text default null,
                     corrects bigint default null, dated_on date default null)
returns void language plpgsql as $$
declare
    wallet_ids bigint[] := wallets_of(postings);
begin
    -- In id order against deadlock; and before ids are drawn, so that one wallet's transactions
    -- commit in id order and its statement can page by id.
    perform from wallets where id = any (wallet_ids) order by id for no key update;

    with numbered as materialized (
        select nextval('transaction_ids') as id, p.* from unnest(postings) p
    ), opened as (
        insert into transactions (id, kind, key, pot_id, reference, memo, corrects, dated_on)
        select id, kind, key, pot_id, post.reference, post.memo, post.corrects, post.dated_on
        from numbered
    )
    insert into transfers
        (transaction_id, line, debit_kind, debit_id, credit_kind, credit_id, amount)
    select n.id, t.ordinality, t.debit_kind, t.debit_id, t.credit_kind, t.credit_id, t.amount
    from numbered n, unnest(n.transfers) with ordinality t;
end $$;

create function transfer(debit account_kind, credit account_kind, amount bigint,
                         player bigint default null) returns transfer language sql immutable as $$
    select (debit, case when debit in ('wallet', 'owed') then player end,
            credit, case when credit in ('wallet', 'owed') then player end, amount)::transfer
$$;

-- Posts one transaction that has no pot, leaving out transfers of nothing. Returns its id.
create function post_one(kind transaction_kind, key text, transfers transfer[],
                         reference text default null, memo text default null,
                         corrects bigint default null, dated_on date default null)
returns bigint language plpgsql as $$
begin
    perform post(array[(kind, key, null, array(select t from unnest(transfers) t
                                               where t.amount <> 0))::posting],
                 reference, memo, corrects, dated_on);
    perform prompt_recheck(debit_id) from unnest(transfers) where debit_kind = 'wallet';
    perform notify_wallet_changed(wallets_of(array[(kind, key, null, transfers)::posting]));
    return currval('transaction_ids');
end $$;

-- What a wallet gained by the transactions from `first` to `last`.
create function wallet_change(wallet bigint, first bigint, last bigint) returns numeric
language plpgsql stable as $$
begin
    return (select coalesce(sum(change), 0) from entries
            where kind = 'wallet' and account_id = wallet and transaction_id between first and last);
end $$;

-- A wallet's transactions below `before`, newest first, each with the balance that it left.
create function wallet_statement(wallet bigint, before bigint, page_size integer)
returns table (id bigint, kind transaction_kind, pot_id bigint, change bigint, balance bigint,
               posted_at timestamptz)
language plpgsql as $$
begin
    return query
    with ids as (
        (select distinct transaction_id from transfers
         where debit_kind = 'wallet' and debit_id = wallet and transaction_id < before
         order by 1 desc limit page_size)
        union
        (select distinct transaction_id from transfers
         where credit_kind = 'wallet' and credit_id = wallet and transaction_id < before
         order by 1 desc limit page_size)
        order by 1 desc limit page_size
    ), page as materialized (
        select transaction_id, wallet_change(wallet, transaction_id, transaction_id) as change from ids
    ), known as (
        -- The nearest balance on record at or after the cursor.
        (select transaction_id, available from wallet_checkpoints
         where wallet_id = wallet and transaction_id >= before order by 1 limit 1)
        union all
        select 9223372036854775807, available from wallets w where w.id = wallet
        order by 1 limit 1
    ), closing as materialized (
        select available - wallet_change(wallet, before, transaction_id) as balance from known
    )
    select t.id, t.kind, t.pot_id, p.change::bigint,
           (c.balance + p.change - sum(p.change) over (order by t.id desc))::bigint, t.posted_at
    from page p join transactions t on t.id = p.transaction_id cross join closing c
    order by t.id desc;
    perform await_standby();
end $$;

-- An account is still in one match at most, so that is where all that it can win back is.
create view balances as
    select w.id, w.available, w.owed,
           (select m.stake from engagements e join matches m on m.id = e.match_id
            where e.player_id = w.id and m.status = 'playing') as in_play
    from wallets w;
