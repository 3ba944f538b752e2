-- The database roles that nodes serve under. They may call post(), but neither rewrite the books
-- nor change the schema. `barricade migrate` calls grant_serving() after every run.

-- post() has the owner's rights, so a serve role needs none on postings or balances, and has no way
-- round it. pg_temp comes last, or a caller's temporary table could stand in for `wallets`.
do $$
begin
    execute format('alter function post security definer set search_path = %I, pg_temp',
                   current_schema());
end $$;
revoke execute on function post from public;

-- What a serve role may do to each relation. A view is only read, since a write through one has its
-- owner's rights. A table is open, less what a statement trigger guards with refuse_change(): so a
-- new table needs no entry here.
create function serving_privileges() returns table (relation regclass, privilege text)
language sql stable as $$
    with relations as (
        select oid, relkind,
               relkind in ('r', 'p') and relname not in (
                   'transactions', 'transfers', 'staff', 'schema_migrations', 'schema_functions',
                   'serve_roles', 'wallet_checkpoints', 'restores'
               ) as writable
        from pg_class
        where relnamespace = (select relnamespace from pg_class where oid = 'transfers'::regclass)
    ), guards as (
        select tgrelid, tgtype & 8 <> 0 as on_delete, tgtype & 16 <> 0 as on_update,
               tgattr::smallint[] as columns
        from pg_trigger where tgfoid = 'refuse_change'::regproc and tgtype & 1 = 0
    )
    select oid, 'usage' from relations where relkind = 'S'
    union all
    select oid, 'select' from relations where relkind in ('r', 'p', 'v', 'm', 'S')
    union all
    select oid, 'insert' from relations where writable
    union all
    select oid, 'delete' from relations r
    where writable and not exists (select from guards where tgrelid = r.oid and on_delete)
    union all
    select r.oid, format('update (%s)', string_agg(quote_ident(attname), ', '))
    from relations r join pg_attribute on attrelid = r.oid and attnum > 0 and not attisdropped
    where writable and not exists (
        select from guards
        where tgrelid = r.oid and on_update and (cardinality(columns) = 0 or attnum = any (columns)))
    group by r.oid
    union all
    -- Locking a row takes the right to update some column of it.
    select 'wallets'::regclass::oid, 'update (id)'
$$;

-- How `who` could get round the schema's guards, completing "the role ...". Null if it cannot.
create function excess_power(who name) returns text language sql stable as $$
    select power
    from pg_roles r, lateral (values
        (1, 'is a superuser', rolsuper),
        (2, 'owns the database or part of the schema',
         r.oid in (select datdba from pg_database where datname = current_database())
         or r.oid in (select relowner from pg_class where relkind = 'r'
                        and relnamespace::regnamespace::text = quote_ident(current_schema()))
         or r.oid in (select proowner from pg_proc where oid in ('post'::regproc, 'refuse_change'::regproc))),
        (3, 'can create roles', rolcreaterole),
        (4, 'can reach the server''s files',
         rolname in ('pg_write_server_files', 'pg_execute_server_program')),
        (5, 'can switch triggers off',
         has_parameter_privilege(r.oid, 'session_replication_role', 'set, alter system')),
        (6, 'can change postings, balances or staff',
         exists (select from unnest('{transfers,transactions,staff}'::regclass[]) guarded
                 where has_any_column_privilege(r.oid, guarded, 'insert, update')
                    or has_table_privilege(r.oid, guarded, 'delete, truncate, trigger'))
         or has_column_privilege(r.oid, 'wallets', 'available', 'update')
         or has_column_privilege(r.oid, 'wallets', 'owed', 'update')
         or has_column_privilege(r.oid, 'pots', 'held', 'update')),
        -- A table of its own, even a temporary one, gives it a trigger, and so pg_trigger_depth() > 0.
        (7, 'can create tables',
         has_database_privilege(r.oid, current_database(), 'create, temporary')
         or exists (select from pg_namespace n where nspname !~ '^pg_'
                      and has_schema_privilege(r.oid, n.oid, 'create')))
    ) powers (rank, power, held)
    where held and pg_has_role(who, r.oid, 'member')
    order by rank limit 1
$$;

create function set_serving_privileges(who name) returns void language plpgsql as $$
declare
    item record;
begin
    -- Every role has these by default, or had them in a database from before PostgreSQL 15.
    execute format('revoke temporary on database %I from public', current_database());
    execute format('revoke create on schema %I from public', current_schema());
    revoke execute on function post from public;

    execute format('grant connect on database %I to %I', current_database(), who);
    execute format('grant usage on schema %I to %I', current_schema(), who);
    execute format('revoke all on all tables in schema %I from %I', current_schema(), who);
    execute format('revoke all on all sequences in schema %I from %I', current_schema(), who);
    execute format('grant execute on function post to %I', who);
    for item in select * from serving_privileges() loop
        execute format('grant %s on %s to %I', item.privilege, item.relation, who);
    end loop;
end $$;

create function add_serve_role(who name) returns void language plpgsql as $$
begin
    if not exists (select from pg_roles where rolname = who) then
        begin
            execute format('create role %I login', who);
        exception
            when duplicate_object or unique_violation then
                null; -- Roles belong to the whole cluster, and another database's run was first.
            when insufficient_privilege then
                raise exception 'there is no role "%", and % may not create it; run createuser first',
                    who, current_user;
        end;
    end if;
    insert into serve_roles (name) values (who) on conflict do nothing;
end $$;

-- Brings the privileges of every serve role into line with the schema, after adding `new_role`.
create function grant_serving(new_role name default null) returns void language plpgsql as $$
begin
    if new_role is not null then
        perform add_serve_role(new_role);
    end if;
    -- Never the owner, who would lose its own privileges.
    perform set_serving_privileges(rolname)
    from serve_roles join pg_roles on rolname = name
    where pg_roles.oid <> (select relowner from pg_class where oid = 'transfers'::regclass);

    if excess_power(new_role) is not null then
        raise exception 'the role "%" %, so it cannot be confined; name another with --serve-role',
            new_role, excess_power(new_role);
    end if;
end $$;
