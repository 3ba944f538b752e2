#include "api/jobs/arena_rounds.h"

/* After a failure, which the pool logs, the next tick tries again. */
static void on_rounds(void *context, const struct pg_reply *reply)
{
    struct arena_rounds *rounds = context;
    rounds->busy = false;
    rounds->due_ms = rounds->asked_ms + (reply->status == PG_OK ? pg_int(reply->rows, 0, 0) : 0);
}

void arena_rounds_tick(struct arena_rounds *rounds, struct pg_pool *pool, int64_t now_ms)
{
    if (!rounds->busy && (rounds->woken || now_ms >= rounds->due_ms)) {
        *rounds = (struct arena_rounds){.asked_ms = now_ms, .busy = true};
        PG_SEND(((struct pg_call){pool, on_rounds, rounds, PG_NODE}),
                "select least(run_arena_rounds(), $1)", PG_INT(ARENA_REST_MAX_MS));
    }
}

void arena_rounds_wake(struct arena_rounds *rounds)
{
    rounds->woken = true;
}
