#include "api/routes.h"

#include <stdio.h>
#include <string.h>

#include "api/handlers.h"
#include "api/ids.h"
#include "api/reply.h"
#include "api/state.h"

static const struct route ROUTES[] = {
    {"GET", "/healthz", ACCESS_PROBE, get_health},
    {"GET", "/readyz", ACCESS_PROBE, get_readiness},
    {"GET", "/v1/openapi.json", ACCESS_PUBLIC, get_openapi},
    {"GET", SOCKET_PATH, ACCESS_PUBLIC, NULL},
    {"POST", "/v1/sandbox/sign-in", ACCESS_SANDBOX, post_sandbox_sign_in},
    {"GET", "/v1/me", ACCESS_PLAYER, get_me},
    {"GET", "/v1/me/matches", ACCESS_PLAYER, get_history},
    {"GET", "/v1/wallet", ACCESS_PLAYER, get_wallet},
    {"GET", "/v1/wallet/statement", ACCESS_PLAYER, get_statement},
    {"GET", "/v1/eligibility", ACCESS_PLAYER, get_eligibility},
    {"GET", "/v1/lobbies", ACCESS_PLAYER, get_lobbies},
    {"POST", "/v1/lobbies", ACCESS_PLAYER, post_lobby},
    {"POST", "/v1/lobbies/{id}/join", ACCESS_PLAYER, post_join},
    {"POST", "/v1/lobbies/{id}/leave", ACCESS_PLAYER, post_leave},
    {"GET", "/v1/matches/{id}", ACCESS_PLAYER, get_match},
    {"GET", "/v1/matches/{id}/ledger", ACCESS_PLAYER, get_match_ledger},
};

enum {
    ALLOW_SIZE = 64
};

static bool path_matches(const char *pattern, const char *path, int64_t *match_id)
{
    static const char HOLE[] = "{id}";
    const char *hole = strstr(pattern, HOLE);
    if (hole == NULL) {
        return strcmp(pattern, path) == 0;
    }
    size_t before = (size_t)(hole - pattern);
    if (strncmp(pattern, path, before) != 0) {
        return false;
    }
    size_t length = strcspn(path + before, "/");
    char id[ID_TEXT_SIZE];
    (void)snprintf(id, sizeof id, "%.*s", (int)length, path + before);
    *match_id = id_parse(ID_MATCH, id);
    return length > 0 && strcmp(hole + strlen(HOLE), path + before + length) == 0;
}

static bool is_served(const struct api *api, const struct net_server *server,
                      const struct route *route)
{
    if (server == api->ops_server) {
        return route->access == ACCESS_PROBE;
    }
    return route->access != ACCESS_SANDBOX || api->options.sandbox;
}

static void allow_too(char allow[ALLOW_SIZE], const char *method)
{
    size_t used = strlen(allow);
    (void)snprintf(allow + used, ALLOW_SIZE - used, "%s%s%s", used > 0 ? ", " : "", method,
                   strcmp(method, "GET") == 0 ? ", HEAD" : "");
}

void routes_serve(struct api *api, struct net_server *server, uint64_t connection,
                  const struct http_request *request)
{
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    char allow[ALLOW_SIZE] = "";
    for (size_t i = 0; i < sizeof ROUTES / sizeof ROUTES[0]; i++) {
        const struct route *route = &ROUTES[i];
        int64_t match_id = 0;
        if (!is_served(api, server, route) ||
            !path_matches(route->path, request->path, &match_id)) {
            continue;
        }
        if (strcmp(route->method, method) != 0) {
            allow_too(allow, route->method);
        } else if (route->handle == NULL) {
            session_accept(api, connection, request);
            return;
        } else {
            exchange_start(api, server, connection, route, match_id, request);
            return;
        }
    }
    if (allow[0] == '\0') {
        reply_problem(server, connection, problem_of(PROBLEM_NO_ROUTE), NULL);
    } else {
        reply_problem(server, connection, problem_of(PROBLEM_WRONG_METHOD),
                      &(struct http_header){"Allow", allow});
    }
}
