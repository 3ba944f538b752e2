#include "api/jobs/rechecker.h"

static void on_committed(void *context, const struct pg_reply *reply)
{
    struct rechecker *rechecker = context;
    if (reply->status == PG_OK && rechecker->last.is_full) {
        pacer_hurry(&rechecker->pacer);
    }
    pacer_done(&rechecker->pacer);
}

static void on_due(void *context, const struct pg_reply *reply)
{
    struct rechecker *rechecker = context;
    if (reply->status == PG_OK && !rechecker->pacer.closed) {
        rechecker->last = recheck_judge(reply->rows, rechecker->policy);
    }
    if (rechecker->last.outcome != NULL) {
        recheck_commit((struct pg_call){rechecker->writes, on_committed, rechecker, PG_NODE},
                       &rechecker->last);
    } else {
        pacer_done(&rechecker->pacer);
    }
}

static void begin_pass(void *context)
{
    struct rechecker *rechecker = context;
    int64_t node = runtime_node(rechecker->runtime);
    /* In case their notifications were lost. No sooner, or `lobby` could overtake `unseated`. */
    for (size_t i = 0; i < rechecker->last.changed_count; i++) {
        const struct owned_match *lobby = &rechecker->last.changed[i];
        runtime_lobby_changed(rechecker->runtime, lobby->match_id, lobby->version, node);
    }
    rechecker->last.changed_count = 0;
    if (runtime_is_ready(rechecker->runtime)) {
        recheck_ask((struct pg_call){rechecker->reads, on_due, rechecker, PG_NODE}, node);
    } else {
        pacer_done(&rechecker->pacer);
    }
}

void rechecker_init(struct rechecker *rechecker, uv_loop_t *loop)
{
    pacer_init(&rechecker->pacer, loop, begin_pass, rechecker);
}
