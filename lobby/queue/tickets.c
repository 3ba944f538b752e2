#include "lobby/queue/tickets.h"

#include <assert.h>

#include "engine/base/names.h"

void tickets_take(struct pg_call call, const struct player_status *player_status,
                  const struct terms *terms, const char *memo)
{
    PG_SEND(call, "select enter_queue($1, $2, $3, $4, $5, $6, nullif($7, ''), $8)",
            PG_INT(player_status->player_id), PG_INT(player_status->version), PG_INT(terms->stake),
            mode_name(terms->mode), format_name(terms->format), clock_kind_name(terms->clock),
            player_status->location, memo);
}

void tickets_show(struct pg_call call, int64_t player_id)
{
    PG_SEND(call, "select queue_json($1)", PG_INT(player_id));
}

void tickets_cancel(struct pg_call call, int64_t player_id)
{
    PG_SEND(call, "select withdraw_ticket($1)", PG_INT(player_id));
}

enum cancellation tickets_read_cancellation(const PGresult *rows)
{
    static const char *const NAMES[] = {
        [CANCELLATION_DONE] = "cancelled",
        [CANCELLATION_NO_TICKET] = "none",
        [CANCELLATION_TOO_LATE] = "started",
    };
    int found = NAMES_FIND(NAMES, pg_text(rows, 0, 0));
    assert(found >= 0);
    return (enum cancellation)found;
}
