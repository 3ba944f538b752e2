/* What staff read of a player or a match, and what they decide about the player. */
#include <string.h>

#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/routes.h"
#include "lobby/store/seating.h"

enum {
    PLAYERS_FOUND_MAX = 20,
    FILE_LIST_MAX = 20,
    ACCESS_FILE = ACCESS_SUPPORT | ACCESS_FINANCE | ACCESS_AUDITOR,
};

static bool is_set(const json_t *file, const char *key)
{
    const json_t *value = json_object_get(file, key);
    return !json_is_null(value) && !json_is_false(value);
}

/* Eligibility has one code for closed, suspended and charged back. Staff must tell them apart. */
static json_t *view_blocks(const json_t *file, struct player_status status,
                           const struct policy *policy)
{
    static const char *const ON_FILE[][2] = {
        {"closed_at", "closed"},
        {"suspended", "suspended"},
        {"chargeback_block", "charged_back"},
        {"silenced_until", "silenced"},
    };
    static const enum ineligible BY_RULE[] = {
        INELIGIBLE_EXCLUDED, INELIGIBLE_COOLING, INELIGIBLE_UNVERIFIED, INELIGIBLE_UNDERAGE,
        INELIGIBLE_REGION,   INELIGIBLE_TERMS,   INELIGIBLE_BUDGET,
    };
    json_t *blocks = json_array();
    for (size_t i = 0; i < sizeof ON_FILE / sizeof ON_FILE[0]; i++) {
        if (is_set(file, ON_FILE[i][0])) {
            json_array_append_new(blocks, json_string(ON_FILE[i][1]));
        }
    }
    /* Only their own requests say where they are, so they are judged as if at home. */
    memcpy(status.location, status.region, sizeof status.location);
    unsigned reasons = eligibility_check(&(struct eligibility_query){
        .policy = policy, .player_status = &status, .stake = policy->stake_min});
    if (status.region[0] == '\0') {
        reasons &= ~(1U << INELIGIBLE_REGION);
    }
    for (size_t i = 0; i < sizeof BY_RULE / sizeof BY_RULE[0]; i++) {
        if (reasons & 1U << BY_RULE[i]) {
            json_array_append_new(blocks, json_string(ineligible_code(BY_RULE[i])));
        }
    }
    return blocks;
}

static void on_file(struct rest_request *request, const PGresult *rows)
{
    const struct support_deps *deps = request->deps;
    if (PQgetisnull(rows, 0, 1)) {
        request_fail(request, problem_of(PROBLEM_UNKNOWN_PLAYER));
        return;
    }
    struct player_status status = seating_read_player_status(rows);
    json_t *file = json_loads(pg_text(rows, 0, 1), 0, NULL);
    json_object_set_new(file, "blocks", view_blocks(file, status, deps->policy));
    json_object_set_new(file, "age",
                        is_set(file, "verified") ? json_integer(status.age) : json_null());
    request_reply(request, 200, file);
}

static void get_staff_player(struct rest_request *request)
{
    const struct support_deps *deps = request->deps;
    PG_SEND(request_read(request, on_file),
            "select player_status($1, '{}'), player_file($1, $2, $3), await_standby()",
            PG_INT(request->path_id), PG_INT(FILE_LIST_MAX), deps->ages);
}

static void post_staff_verification(struct rest_request *request)
{
    bool verified = false;
    if (!staff_action_read_switch(request, "verified", &verified)) {
        return;
    }
    struct verification verification = {.player_id = request->path_id};
    struct problem problem;
    if (!verified || input_verification(request->body, &verification, &problem)) {
        STAFF_ACTION_SEND(request, "staff_verify($2, $3, $4, $5, nullif($6, ''))",
                          PG_INT(verification.player_id), verification.birth_date,
                          verification.region);
    } else {
        request_fail(request, problem);
    }
}

static void post_staff_suspension(struct rest_request *request)
{
    bool suspended = false;
    if (staff_action_read_switch(request, "suspended", &suspended)) {
        STAFF_ACTION_SEND(request, "staff_suspend($2, $3, $4, $5)", PG_INT(request->path_id),
                          PG_BOOL(suspended));
    }
}

static void post_staff_self_exclusion(struct rest_request *request)
{
    struct problem problem;
    int64_t months = 0;
    if (!input_within(request->body, "months", EXCLUSION_MONTHS_MIN, EXCLUSION_MONTHS_MAX, &months,
                      &problem)) {
        request_fail(request, problem);
    } else if (staff_action_check_reason(request)) {
        STAFF_ACTION_SEND(request, "staff_exclude($2, $3, $4, $5)", PG_INT(request->path_id),
                          PG_INT(months));
    }
}

static void post_lift_chargeback_block(struct rest_request *request)
{
    struct problem problem;
    int64_t seen = 0;
    bool stated = input_field(request->body, "amount") != NULL;
    if (stated && !input_amount(request->body, "amount", &seen, &problem)) {
        request_fail(request, problem);
    } else if (staff_action_check_reason(request)) {
        STAFF_ACTION_SEND(request, "staff_lift_chargeback_block($2, $3, $4, $5)",
                          PG_INT(request->path_id), stated ? PG_INT(seen) : NULL);
    }
}

static void on_match(struct rest_request *request, const PGresult *rows)
{
    const char *text = pg_text(rows, 0, 0);
    if (text != NULL) {
        request_reply_text(request, text);
    } else {
        request_fail(request, problem_of_refusal(REFUSAL_NOT_FOUND));
    }
}

static void get_timeline(struct rest_request *request)
{
    PG_SEND(request_read(request, on_match), "select match_timeline($1)", PG_INT(request->path_id));
}

static void get_goodwill(struct rest_request *request)
{
    PG_SEND(request_read(request, on_match), "select match_goodwill($1)", PG_INT(request->path_id));
}

static bool is_printable_ascii(const char *text)
{
    while (*text >= ' ' && *text <= '~') {
        text++;
    }
    return *text == '\0';
}

static void get_staff_players(struct rest_request *request)
{
    char wanted[QUERY_VALUE_SIZE];
    request_query(request, "q", wanted);
    if (wanted[0] == '\0' || !is_printable_ascii(wanted)) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_FIELD,
                    "q must be a player's id, or the start of a name: letters, digits and _.");
        request_fail(request, problem);
        return;
    }
    PG_SEND(request_show(request), "select find_players($1, $2, $3, $4)",
            PG_INT(id_parse(ID_PLAYER, wanted)), wanted, PG_INT(PLAYERS_FOUND_MAX),
            PG_BOOL(access_of_role(request->member.role) & ACCESS_FILE));
}

static void get_staff_player_matches(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_MATCH, &page)) {
        PG_SEND(pagination_show(request),
                "select staff_match_json(m) from matches m where id = any (array("
                "select match_id from appearances where player_id = $1 and match_id < $2 "
                "order by match_id desc limit $3)) order by id desc",
                PG_INT(request->path_id), PG_INT(page.before), PG_INT(page.size + 1));
    }
}

const struct route SUPPORT_ROUTES[] = {
    {"GET", "/v1/staff/players", ACCESS_STAFF, get_staff_players},
    {"GET", "/v1/staff/players/{player_id}", ACCESS_FILE, get_staff_player},
    {"GET", "/v1/staff/players/{player_id}/matches", ACCESS_STAFF, get_staff_player_matches},
    {"POST", "/v1/staff/players/{player_id}/verification", ACCESS_SUPPORT, post_staff_verification},
    {"POST", "/v1/staff/players/{player_id}/suspension", ACCESS_SUPPORT, post_staff_suspension},
    {"POST", "/v1/staff/players/{player_id}/self-exclusion", ACCESS_SUPPORT,
     post_staff_self_exclusion},
    {"POST", "/v1/staff/players/{player_id}/lift-chargeback-block", ACCESS_SUPPORT | ACCESS_FINANCE,
     post_lift_chargeback_block},
    {"GET", "/v1/staff/matches/{id}/timeline", ACCESS_SUPPORT | ACCESS_OPS | ACCESS_AUDITOR,
     get_timeline},
    {"GET", "/v1/staff/matches/{id}/goodwill", ACCESS_FILE, get_goodwill},
    {0},
};
