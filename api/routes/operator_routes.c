/* What operators watch, and their interventions: incidents, voids and drains. */
#include <string.h>

#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/request.h"
#include "api/rest/staff_action.h"
#include "api/routes/routes.h"
#include "ledger/money/amount.h"
#include "lobby/seating/roster.h"

#define ID_OR_NULL(id) ((id) != 0 ? PG_INT(id) : NULL)

/* Which live matches to list. Zeroed, a filter lets all through. */
struct overview_filter {
    int64_t page_size;
    int64_t offset;
    const char *paused; /* an SQL boolean, or NULL for either */
    const char *staked; /* an SQL boolean, or NULL for either */
    int64_t node;
    int64_t match_id;
    int64_t player_id;
    const char *username;
};

enum {
    MATCHES_DEFAULT = 25,
    OFFSET_MAX = 10000000,
};

/* Each reader of a parameter leaves its output alone if the parameter is absent. */
struct overview_query {
    const struct rest_request *request;
    size_t taken;
    struct problem problem;
};

static bool read_number(struct overview_query *query, const char *name, int least, int most,
                        int64_t *out)
{
    char value[QUERY_VALUE_SIZE];
    return request_query_take(query->request, name, value, &query->taken) == NULL ||
           (amount_parse(value, out) && *out >= least && *out <= most) ||
           problem_set(&query->problem, PROBLEM_BAD_FIELD, "%s must be from %d to %d.", name, least,
                       most);
}

static bool read_choice(struct overview_query *query, const char *name, const char *no,
                        const char *yes, const char **out)
{
    char value[QUERY_VALUE_SIZE];
    if (request_query_take(query->request, name, value, &query->taken) == NULL) {
        return true;
    }
    *out = PG_BOOL(strcmp(value, yes) == 0);
    return strcmp(value, yes) == 0 || strcmp(value, no) == 0 ||
           problem_set(&query->problem, PROBLEM_BAD_FIELD, "%s must be %s or %s.", name, no, yes);
}

static bool read_node(struct overview_query *query, int64_t *out)
{
    char value[QUERY_VALUE_SIZE];
    if (request_query_take(query->request, "node", value, &query->taken) == NULL) {
        return true;
    }
    *out = id_parse(ID_NODE, value);
    return *out != 0 ||
           problem_set(&query->problem, PROBLEM_BAD_FIELD, "node must be a node's id.");
}

/* A username may look like an id, so both are looked for. `filter` may come to point at `value`. */
static bool read_find(struct overview_query *query, char value[QUERY_VALUE_SIZE],
                      struct overview_filter *filter)
{
    if (request_query_take(query->request, "find", value, &query->taken) == NULL) {
        return true;
    }
    filter->match_id = id_parse(ID_MATCH, value);
    filter->player_id = id_parse(ID_PLAYER, value);
    filter->username = value;
    return filter->match_id != 0 || filter->player_id != 0 || username_valid(value) ||
           problem_set(&query->problem, PROBLEM_BAD_FIELD,
                       "find must be a match's id, a player's id or a whole username.");
}

static void get_overview(struct rest_request *request)
{
    struct overview_query query = {.request = request};
    struct overview_filter filter = {.page_size = MATCHES_DEFAULT};
    char find[QUERY_VALUE_SIZE];
    if (read_number(&query, "limit", 1, PAGE_SIZE_MAX, &filter.page_size) &&
        read_number(&query, "offset", 0, OFFSET_MAX, &filter.offset) &&
        read_choice(&query, "status", "running", "paused", &filter.paused) &&
        read_choice(&query, "stakes", "free", "staked", &filter.staked) &&
        read_node(&query, &filter.node) && read_find(&query, find, &filter) &&
        request_query_took_all(request, query.taken, &query.problem)) {
        PG_SEND(request_show(request), "select ops_overview($1, $2, $3, $4, $5, $6, $7, $8)",
                PG_INT(filter.page_size), PG_INT(filter.offset), filter.paused, filter.staked,
                ID_OR_NULL(filter.node), ID_OR_NULL(filter.match_id), ID_OR_NULL(filter.player_id),
                filter.username);
    } else {
        request_fail(request, query.problem);
    }
}

/* Each step is a multiple of 10 s, which is how often nodes store a sample. */
static const struct chart_span {
    const char *name;
    int step_s;
    int steps;
} SPANS[] = {{"10m", 10, 60}, {"1h", 60, 60}, {"6h", 300, 72}, {"24h", 900, 96}};

static bool read_span(struct overview_query *query, const struct chart_span **out)
{
    char value[QUERY_VALUE_SIZE];
    if (request_query_take(query->request, "span", value, &query->taken) == NULL) {
        return true;
    }
    for (size_t i = 0; i < sizeof SPANS / sizeof SPANS[0]; i++) {
        if (strcmp(value, SPANS[i].name) == 0) {
            *out = &SPANS[i];
            return true;
        }
    }
    return problem_set(&query->problem, PROBLEM_BAD_FIELD, "span must be 10m, 1h, 6h or 24h.");
}

static void get_charts(struct rest_request *request)
{
    struct overview_query query = {.request = request};
    const struct chart_span *span = &SPANS[0];
    if (read_span(&query, &span) && request_query_took_all(request, query.taken, &query.problem)) {
        PG_SEND(request_show(request), "select ops_charts($1, $2)", PG_INT(span->step_s),
                PG_INT(span->steps));
    } else {
        request_fail(request, query.problem);
    }
}

/* So that every one of them fits in what a node reads with its lease. */
enum {
    INCIDENTS_OPEN_MAX = 128
};

#define LIST(filter) \
    "select intervention_json(v) from interventions v where " filter " order by id desc limit $2"

static void get_interventions(struct rest_request *request)
{
    static const char *const NAMES[] = {"all", "open"};
    struct pagination page;
    int filter =
        pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0], "all or open");
    if (filter >= 0 && pagination_read(request, ID_INTERVENTION, &page)) {
        PG_SEND(pagination_show(request),
                filter > 0 ? LIST("id < $1 and ended_at is null") : LIST("id < $1"),
                PG_INT(page.before), PG_INT(page.size + 1));
    }
}

/* A misspelt scope that was ignored would pause every match. */
static bool read_scope(const json_t *body, int64_t *node, int64_t *match_id,
                       struct problem *problem)
{
    size_t known = 1 + (size_t)(json_object_get(body, "node") != NULL) +
                   (json_object_get(body, "match_id") != NULL);
    if (!input_id(body, "node", ID_NODE, OPTIONAL, node, problem) ||
        !input_id(body, "match_id", ID_MATCH, OPTIONAL, match_id, problem)) {
        return false;
    }
    return (json_object_size(body) == known && (*node == 0 || *match_id == 0)) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "Besides reason, send node, match_id or nothing.");
}

static void post_incident(struct rest_request *request)
{
    if (!staff_action_check_reason(request)) {
        return;
    }
    int64_t node = 0;
    int64_t match_id = 0;
    struct problem problem;
    if (read_scope(request->body, &node, &match_id, &problem)) {
        STAFF_ACTION_SEND(
            request,
            "staff_declare_incident($2, $3, nullif($4::bigint, 0), nullif($5::bigint, 0), $6)",
            PG_INT(node), PG_INT(match_id), PG_INT(INCIDENTS_OPEN_MAX));
    } else {
        request_fail(request, problem);
    }
}

static void post_incident_clear(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        STAFF_ACTION_SEND(request, "staff_clear_incident($2, $3, $4)", PG_INT(request->path_id));
    }
}

static void post_match_void(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        STAFF_ACTION_SEND(request, "staff_void_match($2, $3, $4)", PG_INT(request->path_id));
    }
}

static void post_node_drain(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        STAFF_ACTION_SEND(request, "staff_drain_node($2, $3, $4)", PG_INT(request->path_id));
    }
}

static void post_intervention_decision(struct rest_request *request)
{
    bool approved = false;
    if (staff_action_read_switch(request, "approved", &approved)) {
        STAFF_ACTION_SEND(request, "staff_decide_intervention($2, $3, $4, $5)",
                          PG_INT(request->path_id), PG_BOOL(approved));
    }
}

const struct route OPERATOR_ROUTES[] = {
    {"GET", "/v1/staff/overview", ACCESS_OPS | ACCESS_AUDITOR, get_overview},
    {"GET", "/v1/staff/charts", ACCESS_OPS | ACCESS_AUDITOR, get_charts},
    {"GET", "/v1/staff/interventions", ACCESS_OPS | ACCESS_SUPPORT | ACCESS_AUDITOR,
     get_interventions},
    {"POST", "/v1/staff/interventions/{intervention_id}/decision", ACCESS_OPS,
     post_intervention_decision},
    {"POST", "/v1/staff/incidents", ACCESS_OPS, post_incident},
    {"POST", "/v1/staff/incidents/{intervention_id}/clear", ACCESS_OPS, post_incident_clear},
    {"POST", "/v1/staff/matches/{id}/void", ACCESS_OPS, post_match_void},
    {"POST", "/v1/staff/nodes/{node_id}/drain", ACCESS_OPS, post_node_drain},
    {0},
};
