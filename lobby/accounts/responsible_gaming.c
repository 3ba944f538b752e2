#include "lobby/accounts/responsible_gaming.h"

void responsible_gaming_account(struct pg_call call, int64_t player_id)
{
    PG_SEND(call, "select account_json($1), await_standby()", PG_INT(player_id));
}

void responsible_gaming_activity(struct pg_call call, int64_t player_id)
{
    PG_SEND(call, "select activity_json($1), await_standby()", PG_INT(player_id));
}

void responsible_gaming_budgets(struct pg_call call, int64_t player_id)
{
    PG_SEND(call, "select budgets_json($1), await_standby()", PG_INT(player_id));
}

void responsible_gaming_blocks(struct pg_call call, int64_t player_id, int64_t before, int most)
{
    PG_SEND(call,
            "select blocked_id, display_name(blocked_id) from blocks "
            "where player_id = $1 and blocked_id < $2 order by blocked_id desc limit $3",
            PG_INT(player_id), PG_INT(before), PG_INT(most));
}

void responsible_gaming_accept_terms(struct action action, int64_t player_id, const char *version)
{
    ACTION_SEND(action, "accept_terms($2, $3)", PG_INT(player_id), version);
}

void responsible_gaming_set_budgets(struct action action, int64_t player_id, const char *budgets)
{
    ACTION_SEND(action, "set_budgets($2, $3)", PG_INT(player_id), budgets);
}

void responsible_gaming_cool_off(struct action action, int64_t player_id, int64_t days)
{
    ACTION_SEND(action, "take_break($2, $3, null)", PG_INT(player_id), PG_INT(days));
}

void responsible_gaming_exclude(struct action action, int64_t player_id, int64_t months)
{
    ACTION_SEND(action, "take_break($2, null, $3)", PG_INT(player_id), PG_INT(months));
}

void responsible_gaming_block(struct action action, int64_t player_id, int64_t other_id,
                              bool blocked)
{
    ACTION_SEND(action, "set_block($2, $3, $4)", PG_INT(player_id), PG_INT(other_id),
                PG_BOOL(blocked));
}

void responsible_gaming_close(struct action action, int64_t player_id)
{
    ACTION_SEND(action, "close_account($2)", PG_INT(player_id));
}

void responsible_gaming_verify(struct action action, const struct verification *verification,
                               int64_t decided_unix_ms, const char *person_id)
{
    ACTION_SEND(action,
                "verify_player($2, to_timestamp($3::bigint / 1000.0), $4, nullif($5, ''), $6)",
                PG_INT(verification->player_id), PG_INT(decided_unix_ms), verification->birth_date,
                verification->region, person_id);
}
