/* The review of an ended duel. The first request for one waits while it is made. */
#include <stdlib.h>

#include "api/jobs/analyst.h"
#include "api/json/views.h"
#include "api/net/clock.h"
#include "api/routes/routes.h"
#include "api/routes/stored_matches.h"
#include "engine/base/memory.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"

enum {
    WAIT_MAX_MS = 20000
};

static void on_review(struct rest_request *request, const PGresult *rows);

static void ask(struct rest_request *request)
{
    PG_SEND(request_write(request, on_review), "select * from ask_for_review($1, $2)",
            PG_INT(request->caller.player.id), PG_INT(request->path_id));
}

static void on_review(struct rest_request *request, const PGresult *rows)
{
    const struct review_deps *deps = request->deps;
    const int64_t *until_ms = request->state;
    const char *refusal = pg_text(rows, 0, 0);
    const char *review = pg_text(rows, 0, 1);
    if (refusal != NULL) {
        request_fail(request, problem_named(refusal));
    } else if (review != NULL) {
        request_reply_text(request, review);
    } else if (api_now_ms() > *until_ms ||
               !analyst_await(deps->analyst, (struct analyst_waiter){request, ask})) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BUSY, "The review is being made. Try again shortly.");
        request_reject(request, problem);
    }
}

static void on_match(struct rest_request *request, const PGresult *rows)
{
    struct match_record record = catalog_read(rows, 0);
    struct problem problem;
    if (!view_can_show(&record, &problem)) {
        request_fail(request, problem);
    } else if (!match_is_open_to(request, &record.roster)) {
        request_fail(request, problem_of_refusal(REFUSAL_NOT_FOUND));
    } else if (record.roster.status != STATUS_ENDED || record.roster.terms.format != FORMAT_DUEL) {
        request_fail(request, problem_of(PROBLEM_NOT_REVIEWABLE));
    } else {
        request->state = memory_copy(&(int64_t){api_now_ms() + WAIT_MAX_MS}, sizeof(int64_t));
        request->free_state = free;
        ask(request);
    }
    record_free(&record);
}

static void get_review(struct rest_request *request)
{
    catalog_find_roster(request_read(request, on_match), request->path_id);
}

const struct route REVIEW_ROUTES[] = {
    {"GET", "/v1/matches/{id}/review", ACCESS_PLAYER, get_review},
    {0},
};
