/* `barricade routes` prints, as JSON, the routes that this program serves and who may use each, the
 * messages that its socket takes, its problem codes, and its reasons for ineligibility. */
#include <stdio.h>
#include <stdlib.h>

#include <jansson.h>

#include "api/api.h"
#include "api/net/http/http.h"
#include "api/ws/message.h"
#include "ops/cli/commands.h"

static json_t *list_access(unsigned access)
{
    static const struct {
        unsigned bit;
        const char *name;
    } CALLERS[] = {
        {ACCESS_PROBE, "probe"},
        {ACCESS_PUBLIC, "public"},
        {ACCESS_SIGN_IN, "sign_in"},
        {ACCESS_SANDBOX, "sandbox"},
        {ACCESS_IDENTITY_PROVIDER, "identity_provider"},
        {ACCESS_PAYMENT_PROVIDER, "payment_provider"},
        {ACCESS_PLAYER, "player"},
        {ACCESS_FINANCE, "finance"},
        {ACCESS_AUDITOR, "auditor"},
        {ACCESS_OPS, "ops"},
        {ACCESS_SUPPORT, "support"},
    };
    json_t *names = json_array();
    for (size_t i = 0; i < sizeof CALLERS / sizeof CALLERS[0]; i++) {
        if (access & CALLERS[i].bit) {
            json_array_append_new(names, json_string(CALLERS[i].name));
        }
    }
    return names;
}

static json_t *list_routes(void)
{
    struct feature features[API_FEATURES_MAX];
    size_t count = api_list_features(features);
    json_t *routes = json_array();
    for (size_t i = 0; i < count; i++) {
        for (const struct route *route = features[i].routes; route->method != NULL; route++) {
            json_array_append_new(routes,
                                  json_pack("{s:s, s:s, s:o}", "method", route->method, "path",
                                            route->path, "access", list_access(route->access)));
        }
    }
    return routes;
}

int routes_run(const struct settings *settings, const struct arguments *arguments)
{
    (void)settings;
    (void)arguments;
    json_t *messages = json_array();
    for (size_t i = 0; message_type_at(i) != NULL; i++) {
        json_array_append_new(messages, json_string(message_type_at(i)));
    }
    json_t *codes = json_array();
    for (enum problem_kind kind = 0; kind < PROBLEM_COUNT; kind++) {
        json_array_append_new(codes, json_string(problem_of(kind).code));
    }
    for (enum net_problem kind = NET_PROBLEM_NONE + 1; kind < NET_PROBLEM_COUNT; kind++) {
        json_array_append_new(codes, json_string(net_problem_describe(kind)->code));
    }
    json_t *reasons = json_array();
    for (enum ineligible reason = 0; reason < INELIGIBLE_COUNT; reason++) {
        json_array_append_new(reasons, json_string(ineligible_code(reason)));
    }

    json_t *all = json_pack("{s:o, s:o, s:o, s:o}", "routes", list_routes(), "messages", messages,
                            "codes", codes, "reasons", reasons);
    bool written =
        json_dumpf(all, stdout, JSON_INDENT(2)) == 0 && puts("") >= 0 && fflush(stdout) == 0;
    json_decref(all);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
