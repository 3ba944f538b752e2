-- A clock that the session sets. Function bodies find it before PostgreSQL's own.
create schema test;
create function test.now() returns timestamptz language sql stable as $$
    select current_setting('test.now')::timestamptz
$$;
create function test.clock_timestamp() returns timestamptz language sql as $$ select test.now() $$;
alter table appearances alter started_at set default test.now();
alter table match_events alter at set default test.now();
alter table deposits alter received_at set default test.now();
alter table withdrawals alter requested_at set default test.now();
set search_path = test, public, pg_catalog;
