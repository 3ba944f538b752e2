#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/handlers.h"
#include "lobby/accounts/interventions.h"

void get_interventions(struct rest_request *request)
{
    static const char *const NAMES[] = {"all", "open"};
    struct pagination page;
    int filter =
        pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0], "all or open");
    if (filter >= 0 && pagination_read(request, ID_INTERVENTION, &page)) {
        interventions_list(pagination_show(request), filter > 0, page.before, page.size + 1);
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

void post_incident(struct rest_request *request)
{
    if (!staff_action_check_reason(request)) {
        return;
    }
    int64_t node = 0;
    int64_t match_id = 0;
    struct problem problem;
    if (read_scope(request->body, &node, &match_id, &problem)) {
        interventions_declare(staff_action_of(request), node, match_id);
    } else {
        request_fail(request, problem);
    }
}

void post_incident_clear(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        interventions_clear(staff_action_of(request), request->path_id);
    }
}

void post_match_void(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        interventions_void(staff_action_of(request), request->path_id);
    }
}

void post_node_drain(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        interventions_drain(staff_action_of(request), request->path_id);
    }
}

void post_intervention_decision(struct rest_request *request)
{
    bool approved = false;
    if (staff_action_read_switch(request, "approved", &approved)) {
        interventions_decide(staff_action_of(request), request->path_id, approved);
    }
}
