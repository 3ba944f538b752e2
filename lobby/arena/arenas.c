#include "lobby/arena/arenas.h"

void arenas_schedule(struct staff_action staff_action, const struct arena_plan *plan)
{
    ACTION_SEND(
        staff_action.action,
        "staff_schedule_arena($2, $3, $4, $5, $6, to_timestamp($7::bigint / 1000.0), $8, $9)",
        PG_INT(staff_action.member_id), staff_action.reason, plan->name, mode_name(plan->mode),
        clock_kind_name(plan->clock), PG_INT(plan->starts_unix_ms), PG_INT(plan->duration_ms),
        PG_INT(ARENAS_OPEN_MAX));
}

void arenas_cancel(struct staff_action staff_action, int64_t arena_id)
{
    ACTION_SEND(staff_action.action, "staff_cancel_arena($2, $3, $4)",
                PG_INT(staff_action.member_id), staff_action.reason, PG_INT(arena_id));
}

void arenas_list(struct pg_call call, const char *filter, int64_t viewer, int64_t after_id,
                 int most)
{
    PG_SEND(call, "select list_arenas($1, $2, $3, $4)", filter, PG_INT(viewer), PG_INT(after_id),
            PG_INT(most));
}

void arenas_view(struct pg_call call, int64_t arena_id, int64_t viewer, int64_t after_place,
                 int size)
{
    PG_SEND(call, "select arena_view($1, $2, $3, $4), await_standby()", PG_INT(arena_id),
            PG_INT(viewer), PG_INT(after_place), PG_INT(size));
}

void arenas_list_games(struct pg_call call, struct arena_games_filter filter, int64_t before,
                       int most)
{
    PG_SEND(call,
            "select list_arena_games($1, $2, nullif($3::bigint, 0), $4, $5) "
            "union all select null where not exists (select from arenas where id = $1)",
            PG_INT(filter.arena_id), PG_BOOL(filter.only_playing), PG_INT(filter.player_id),
            PG_INT(before), PG_INT(most));
}

void arenas_look(struct pg_call call, int64_t arena_id, int64_t player_id)
{
    PG_SEND(call, "select * from arena_snapshot($1, $2)", PG_INT(arena_id), PG_INT(player_id));
}

struct arena_door arenas_read_door(const PGresult *rows)
{
    return (struct arena_door){pg_text(rows, 0, 1), pg_bool(rows, 0, 2)};
}

void arenas_join(struct action action, int64_t arena_id, int64_t player_id, const char *location)
{
    ACTION_SEND(action, "join_arena($2, $3, nullif($4, ''), $5, $6)", PG_INT(arena_id),
                PG_INT(player_id), location, PG_INT(ARENA_PLAYERS_MAX), PG_INT(ARENA_TOP_PLACES));
}

void arenas_pause(struct action action, int64_t arena_id, int64_t player_id)
{
    ACTION_SEND(action, "pause_or_leave_arena($2, $3, 'paused', $4)", PG_INT(arena_id),
                PG_INT(player_id), PG_INT(ARENA_TOP_PLACES));
}

void arenas_leave(struct action action, int64_t arena_id, int64_t player_id)
{
    ACTION_SEND(action, "pause_or_leave_arena($2, $3, 'left', $4)", PG_INT(arena_id),
                PG_INT(player_id), PG_INT(ARENA_TOP_PLACES));
}
