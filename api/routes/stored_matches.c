#include "api/routes/stored_matches.h"

#include <stdlib.h>

#include "api/json/views.h"
#include "api/net/clock.h"
#include "api/rest/request.h"
#include "engine/base/memory.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"

struct replay_batch {
    struct viewpoint viewpoint; /* from this node, as the rows came */
    const struct runtime *runtime;
    stored_matches_fn done;
    int count;
    struct stored_match *matches;
};

/* Any node will answer for a match that is over, or wait with a player for an adoption. */
static struct viewpoint viewpoint_on(const struct replay_batch *batch,
                                     const struct match_record *record)
{
    struct viewpoint viewpoint = batch->viewpoint;
    if (record->socket_url != NULL && !status_is_over(record->roster.status)) {
        viewpoint.socket_url = record->socket_url;
    }
    return viewpoint;
}

static void replay_rows(void *context, const PGresult *rows)
{
    struct replay_batch *batch = context;
    for (int row = 0; row < batch->count; row++) {
        struct stored_match *stored = &batch->matches[row];
        stored->record = catalog_read(rows, row);
        const struct match_record *record = &stored->record;
        if (record->found && !record->damaged &&
            match_restore(&stored->match, &record->roster, record->events, record->event_count,
                          batch->viewpoint.now_ms - record->last_event_ago_ms)) {
            stored->view = view_match(&stored->match, viewpoint_on(batch, record));
        }
    }
}

/* The owner has the true clock. Others reckon it from when the last event was stored. */
static void prefer_live(const struct replay_batch *batch, struct stored_match *stored)
{
    const struct match_record *record = &stored->record;
    if (record->damaged || !status_is_in_play(record->roster.status)) {
        return;
    }
    const struct match *live = runtime_find(batch->runtime, record->roster.id);
    if (live != NULL && live->seq >= record->event_count) {
        struct viewpoint viewpoint = viewpoint_on(batch, record);
        viewpoint.now_ms = api_now_ms();
        viewpoint.live = true;
        json_decref(stored->view);
        stored->view = view_match(live, viewpoint);
    }
}

static void on_replayed(struct rest_request *request, void *context)
{
    const struct replay_batch *batch = context;
    for (int i = 0; i < batch->count; i++) {
        prefer_live(batch, &batch->matches[i]);
    }
    batch->done(request, batch->matches, batch->count);
}

static void free_batch(void *context)
{
    struct replay_batch *batch = context;
    for (int i = 0; i < batch->count; i++) {
        json_decref(batch->matches[i].view);
        match_free(&batch->matches[i].match);
        record_free(&batch->matches[i].record);
    }
    free(batch->matches);
    free(batch);
}

void stored_matches_replay(struct rest_request *request, const struct runtime *runtime,
                           const char *socket_url, const PGresult *rows, stored_matches_fn done)
{
    struct replay_batch *batch = memory_zeroed(1, sizeof *batch);
    *batch = (struct replay_batch){
        .viewpoint = {.now_ms = api_now_ms(),
                      .socket_url = socket_url,
                      .player_id = request->caller.player.id},
        .runtime = runtime,
        .done = done,
        .count = PQntuples(rows),
        .matches = memory_zeroed((size_t)PQntuples(rows), sizeof *batch->matches),
    };
    request_offload(request, rows, (struct offload){replay_rows, on_replayed, free_batch, batch});
}

bool stored_match_can_show(const struct rest_request *request, const struct stored_match *stored,
                           struct problem *problem)
{
    if (!view_can_show(&stored->record, problem)) {
        return false;
    }
    bool open = match_is_open_to(request, &stored->record.roster);
    *problem = problem_of_refusal(open ? REFUSAL_DAMAGED : REFUSAL_NOT_FOUND);
    return open && stored->view != NULL;
}

void stored_match_reply(struct rest_request *request, const struct stored_match *stored, int count)
{
    (void)count;
    struct problem problem;
    if (stored_match_can_show(request, stored, &problem)) {
        request_reply(request, 200, json_incref(stored->view));
    } else {
        request_fail(request, problem);
    }
}

bool match_is_open_to(const struct rest_request *request, const struct roster *roster)
{
    char code[QUERY_VALUE_SIZE];
    request_query(request, "code", code);
    return roster_seat_of(roster, request->caller.player.id) != SEAT_NONE ||
           roster_admits(roster, code);
}
