-- Ids as clients see them: a letter for the kind, then the row's number. Null gives null.
-- tests/integration/ops/ids_test.c holds these equal to enum id_kind, and checks that the planner
-- inlines them. Stored text, such as the staff log, has these prefixes, so none may change.

create function match_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'm_' || id::text $$;

create function player_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'p_' || id::text $$;

create function transaction_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 't_' || id::text $$;

create function deposit_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'i_' || id::text $$;

create function withdrawal_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'w_' || id::text $$;

create function proposal_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'a_' || id::text $$;

create function audit_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'u_' || id::text $$;

create function node_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'n_' || id::text $$;

create function intervention_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'v_' || id::text $$;

create function arena_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'r_' || id::text $$;

create function place_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'k_' || id::text $$;

create function flag_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'f_' || id::text $$;

create function report_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'c_' || id::text $$;

create function chat_line_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'l_' || id::text $$;

create function refused_event_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'e_' || id::text $$;

create function notice_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'o_' || id::text $$;

create function staff_action_public_id(id bigint) returns text
language sql immutable parallel safe as $$ select 'd_' || id::text $$;
