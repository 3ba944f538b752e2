/* What the ops page reads. */
#include <string.h>

#include "api/rest/pagination.h"
#include "api/rest/request.h"
#include "api/routes/handlers.h"
#include "ledger/money/amount.h"
#include "lobby/seating/roster.h"
#include "lobby/store/overview.h"

enum {
    MATCHES_DEFAULT = 25,
    OFFSET_MAX = 10000000,
};

/* Each reader of a parameter leaves its output alone if the parameter is absent. */
struct reading {
    const struct rest_request *request;
    size_t taken;
    struct problem problem;
};

static bool read_number(struct reading *reading, const char *name, int least, int most,
                        int64_t *out)
{
    char value[QUERY_VALUE_SIZE];
    return request_query_take(reading->request, name, value, &reading->taken) == NULL ||
           (amount_parse(value, out) && *out >= least && *out <= most) ||
           problem_set(&reading->problem, PROBLEM_BAD_FIELD, "%s must be from %d to %d.", name,
                       least, most);
}

static bool read_choice(struct reading *reading, const char *name, const char *no, const char *yes,
                        enum overview_choice *out)
{
    char value[QUERY_VALUE_SIZE];
    if (request_query_take(reading->request, name, value, &reading->taken) == NULL) {
        return true;
    }
    *out = strcmp(value, yes) == 0 ? CHOICE_YES : CHOICE_NO;
    return *out == CHOICE_YES || strcmp(value, no) == 0 ||
           problem_set(&reading->problem, PROBLEM_BAD_FIELD, "%s must be %s or %s.", name, no, yes);
}

static bool read_node(struct reading *reading, int64_t *out)
{
    char value[QUERY_VALUE_SIZE];
    if (request_query_take(reading->request, "node", value, &reading->taken) == NULL) {
        return true;
    }
    *out = id_parse(ID_NODE, value);
    return *out != 0 ||
           problem_set(&reading->problem, PROBLEM_BAD_FIELD, "node must be a node's id.");
}

/* A username that looks like an id is taken for the id. `filter` may come to point at `value`. */
static bool read_find(struct reading *reading, char value[QUERY_VALUE_SIZE],
                      struct overview_filter *filter)
{
    if (request_query_take(reading->request, "find", value, &reading->taken) == NULL) {
        return true;
    }
    filter->match_id = id_parse(ID_MATCH, value);
    filter->player_id = id_parse(ID_PLAYER, value);
    if (filter->match_id != 0 || filter->player_id != 0) {
        return true;
    }
    filter->username = value;
    return username_valid(value) ||
           problem_set(&reading->problem, PROBLEM_BAD_FIELD,
                       "find must be a match's id, a player's id or a whole username.");
}

void get_overview(struct rest_request *request)
{
    struct reading reading = {.request = request};
    struct overview_filter filter = {.page_size = MATCHES_DEFAULT};
    char find[QUERY_VALUE_SIZE];
    if (read_number(&reading, "limit", 1, PAGE_SIZE_MAX, &filter.page_size) &&
        read_number(&reading, "offset", 0, OFFSET_MAX, &filter.offset) &&
        read_choice(&reading, "status", "running", "paused", &filter.paused) &&
        read_choice(&reading, "stakes", "free", "staked", &filter.staked) &&
        read_node(&reading, &filter.node) && read_find(&reading, find, &filter) &&
        request_query_took_all(request, reading.taken, &reading.problem)) {
        overview_read(request_show(request), &filter);
    } else {
        request_fail(request, reading.problem);
    }
}

static const struct span {
    const char *name;
    int step_s;
    int steps;
} SPANS[] = {{"10m", 10, 60}, {"1h", 60, 60}, {"6h", 300, 72}, {"24h", 900, 96}};

static bool read_span(struct reading *reading, const struct span **out)
{
    char value[QUERY_VALUE_SIZE];
    if (request_query_take(reading->request, "span", value, &reading->taken) == NULL) {
        return true;
    }
    for (size_t i = 0; i < sizeof SPANS / sizeof SPANS[0]; i++) {
        if (strcmp(value, SPANS[i].name) == 0) {
            *out = &SPANS[i];
            return true;
        }
    }
    return problem_set(&reading->problem, PROBLEM_BAD_FIELD, "span must be 10m, 1h, 6h or 24h.");
}

void get_charts(struct rest_request *request)
{
    struct reading reading = {.request = request};
    const struct span *span = &SPANS[0];
    if (read_span(&reading, &span) &&
        request_query_took_all(request, reading.taken, &reading.problem)) {
        overview_read_charts(request_show(request), span->step_s, span->steps);
    } else {
        request_fail(request, reading.problem);
    }
}
