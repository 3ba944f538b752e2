#include "lobby/store/overview.h"

#include "engine/base/instant.h"

#define PERCENTILE(ms) ((ms) >= 0 ? PG_INT(ms) : NULL)

void overview_store_sample(struct pg_call call, const struct sample *sample)
{
    PG_SEND(call,
            "insert into node_samples (node, span_ms, playing, paused, moves, endings, cpu_ms, "
            "memory_bytes, move_p50_ms, move_p99_ms, commit_p99_ms, payout_p99_ms, "
            "timer_late_p99_ms, lag_p99_ms) "
            "values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)",
            PG_INT(sample->node), PG_INT(sample->span_ms), PG_INT(sample->playing),
            PG_INT(sample->paused), PG_INT(sample->moves), PG_INT(sample->endings),
            PG_INT(sample->cpu_ms), PG_INT(sample->memory_bytes), PERCENTILE(sample->move_p50_ms),
            PERCENTILE(sample->move_p99_ms), PERCENTILE(sample->commit_p99_ms),
            PERCENTILE(sample->payout_p99_ms), PERCENTILE(sample->timer_late_p99_ms),
            PERCENTILE(sample->lag_p99_ms));
}

void overview_store_incident(struct pg_call call, const struct incident *incident, int64_t now_ms)
{
    PG_SEND(call, "select record_incident($1, $2, $3, $4, $5)", PG_INT(incident->node),
            PG_INT(incident->serial), cause_name(incident->cause),
            PG_INT(now_ms - incident->began_ms),
            incident->ended_ms != NEVER_MS ? PG_INT(now_ms - incident->ended_ms) : NULL);
}
