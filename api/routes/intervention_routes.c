#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/handlers.h"
#include "lobby/accounts/interventions.h"

void get_interventions(struct exchange *exchange)
{
    static const char *const NAMES[] = {"all", "open"};
    struct page page;
    int filter = page_read_status(exchange, NAMES, sizeof NAMES / sizeof NAMES[0], "all or open");
    if (filter >= 0 && page_read(exchange, ID_INTERVENTION, &page)) {
        interventions_list(page_show(exchange), filter > 0, page.before, page.size + 1);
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

void post_incident(struct exchange *exchange)
{
    if (!staff_action_check_reason(exchange)) {
        return;
    }
    int64_t node = 0;
    int64_t match_id = 0;
    struct problem problem;
    if (read_scope(exchange->body, &node, &match_id, &problem)) {
        interventions_declare(staff_action_of(exchange), node, match_id);
    } else {
        exchange_fail(exchange, problem);
    }
}

void post_incident_clear(struct exchange *exchange)
{
    if (staff_action_check_reason(exchange)) {
        interventions_clear(staff_action_of(exchange), exchange->path_id);
    }
}

void post_match_void(struct exchange *exchange)
{
    if (staff_action_check_reason(exchange)) {
        interventions_void(staff_action_of(exchange), exchange->path_id);
    }
}

void post_node_drain(struct exchange *exchange)
{
    if (staff_action_check_reason(exchange)) {
        interventions_drain(staff_action_of(exchange), exchange->path_id);
    }
}

void post_intervention_decision(struct exchange *exchange)
{
    bool approved = false;
    if (staff_action_read_switch(exchange, "approved", &approved)) {
        interventions_decide(staff_action_of(exchange), exchange->path_id, approved);
    }
}
