#include "api/rest/routes.h"

#include <stdio.h>
#include <string.h>

#include "api/allowances.h"
#include "api/json/ids.h"
#include "api/rest/auth.h"
#include "api/rest/reply.h"
#include "api/rest/static_files.h"
#include "api/routes/handlers.h"
#include "api/state.h"

static const struct route ROUTES[] = {
    {"GET", "/healthz", ACCESS_PROBE, get_health},
    {"GET", "/readyz", ACCESS_PROBE, get_readiness},
    {"GET", "/v1/openapi.json", ACCESS_PUBLIC, get_openapi},
    {"GET", "/v1/info", ACCESS_PUBLIC, get_info},
    {"GET", SOCKET_PATH, ACCESS_PUBLIC, NULL},

    {"POST", "/v1/sign-in", ACCESS_SIGN_IN, post_sign_in},
    {"POST", "/v1/sandbox/sign-in", ACCESS_SANDBOX, post_sandbox_sign_in},
    {"POST", "/v1/sign-out", ACCESS_PLAYER, post_sign_out},

    {"GET", "/v1/me", ACCESS_PLAYER, get_me},
    {"GET", "/v1/me/account", ACCESS_PLAYER, get_account},
    {"GET", "/v1/me/activity", ACCESS_PLAYER, get_activity},
    {"GET", "/v1/me/matches", ACCESS_PLAYER, get_history},
    {"POST", "/v1/me/terms", ACCESS_PLAYER, post_terms},
    {"GET", "/v1/me/budgets", ACCESS_PLAYER, get_budgets},
    {"POST", "/v1/me/budgets", ACCESS_PLAYER, post_budgets},
    {"POST", "/v1/me/cool-off", ACCESS_PLAYER, post_cool_off},
    {"POST", "/v1/me/self-exclusion", ACCESS_PLAYER, post_self_exclusion},
    {"POST", "/v1/me/close", ACCESS_PLAYER, post_close},
    {"GET", "/v1/me/blocks", ACCESS_PLAYER, get_blocks},
    {"POST", "/v1/players/{player_id}/block", ACCESS_PLAYER, post_block},
    {"POST", "/v1/players/{player_id}/unblock", ACCESS_PLAYER, post_unblock},

    {"GET", "/v1/wallet", ACCESS_PLAYER, get_wallet},
    {"GET", "/v1/wallet/statement", ACCESS_PLAYER, get_statement},
    {"GET", "/v1/withdrawals", ACCESS_PLAYER, get_withdrawals},
    {"POST", "/v1/withdrawals", ACCESS_PLAYER, post_withdrawal},
    {"GET", "/v1/eligibility", ACCESS_PLAYER, get_eligibility},
    {"GET", "/v1/quote", ACCESS_PUBLIC, get_quote},
    {"GET", "/v1/queue", ACCESS_PLAYER, get_queue},
    {"POST", "/v1/queue", ACCESS_PLAYER, post_queue},
    {"DELETE", "/v1/queue", ACCESS_PLAYER, delete_queue},
    {"GET", "/v1/lobbies", ACCESS_PLAYER, get_lobbies},
    {"POST", "/v1/lobbies", ACCESS_PLAYER, post_lobby},
    {"POST", "/v1/lobbies/{id}/join", ACCESS_PLAYER, post_join},
    {"POST", "/v1/lobbies/{id}/leave", ACCESS_PLAYER, post_leave},
    {"GET", "/v1/matches", ACCESS_PLAYER, get_matches},
    {"GET", "/v1/matches/{id}", ACCESS_PLAYER, get_match},
    {"GET", "/v1/matches/{id}/ledger", ACCESS_PLAYER, get_match_ledger},
    {"GET", "/v1/matches/{id}/hints", ACCESS_PLAYER, get_match_hints},
    {"POST", "/v1/hints", ACCESS_PUBLIC, post_hints},

    {"GET", "/v1/ranks", ACCESS_PUBLIC, get_ranks},
    {"GET", "/v1/ratings", ACCESS_PLAYER, get_ratings},
    {"GET", "/v1/matches/{id}/ratings", ACCESS_PLAYER, get_match_ratings},
    {"GET", "/v1/players", ACCESS_PLAYER, get_profile_by_name},
    {"GET", "/v1/players/{player_id}", ACCESS_PLAYER, get_profile},
    {"GET", "/v1/leaderboard", ACCESS_PLAYER, get_leaderboard},
    {"GET", "/v1/seasons", ACCESS_PLAYER, get_seasons},

    {"GET", "/v1/matches/{id}/chat", ACCESS_PLAYER, get_chat},
    {"POST", "/v1/matches/{id}/chat", ACCESS_PLAYER, post_chat},
    {"POST", "/v1/matches/{id}/chat/mute", ACCESS_PLAYER, post_chat_mute},
    {"POST", "/v1/matches/{id}/chat/unmute", ACCESS_PLAYER, post_chat_unmute},
    {"POST", "/v1/matches/{id}/chat/report", ACCESS_PLAYER, post_chat_report},
    {"GET", "/v1/staff/chat-reports", ACCESS_SUPPORT | ACCESS_AUDITOR, get_chat_reports},
    {"GET", "/v1/staff/chat-reports/{report_id}", ACCESS_SUPPORT | ACCESS_AUDITOR, get_chat_report},
    {"POST", "/v1/staff/chat-reports/{report_id}/decision", ACCESS_SUPPORT,
     post_chat_report_decision},
    {"GET", "/v1/staff/players/{player_id}/conduct", ACCESS_SUPPORT | ACCESS_AUDITOR, get_conduct},
    {"POST", "/v1/staff/players/{player_id}/unsilence", ACCESS_SUPPORT, post_unsilence},

    {"POST", "/v1/matches/{id}/suspicions", ACCESS_PLAYER, post_suspicion},
    {"GET", "/v1/staff/flags", ACCESS_SUPPORT | ACCESS_FINANCE | ACCESS_AUDITOR, get_flags},
    {"GET", "/v1/staff/flags/{flag_id}", ACCESS_SUPPORT | ACCESS_FINANCE | ACCESS_AUDITOR,
     get_flag},
    {"POST", "/v1/staff/flags/{flag_id}/decision", ACCESS_SUPPORT | ACCESS_FINANCE,
     post_flag_decision},

    {"GET", "/v1/invite", ACCESS_PLAYER, get_invite},
    {"POST", "/v1/invite/join", ACCESS_PLAYER, post_invite_join},
    {"GET", "/v1/matches/{id}/rematch", ACCESS_PLAYER, get_rematch},
    {"POST", "/v1/matches/{id}/rematch", ACCESS_PLAYER, post_rematch},
    {"POST", "/v1/matches/{id}/rematch/decline", ACCESS_PLAYER, post_rematch_decline},

    {"GET", "/v1/arenas", ACCESS_PLAYER, get_arenas},
    {"GET", "/v1/arenas/{arena_id}", ACCESS_PLAYER, get_arena},
    {"GET", "/v1/arenas/{arena_id}/games", ACCESS_PLAYER, get_arena_games},
    {"POST", "/v1/arenas/{arena_id}/join", ACCESS_PLAYER, post_arena_join},
    {"POST", "/v1/arenas/{arena_id}/pause", ACCESS_PLAYER, post_arena_pause},
    {"POST", "/v1/arenas/{arena_id}/leave", ACCESS_PLAYER, post_arena_leave},
    {"GET", "/v1/staff/arenas", ACCESS_OPS | ACCESS_SUPPORT | ACCESS_AUDITOR, get_arenas},
    {"GET", "/v1/staff/arenas/{arena_id}", ACCESS_OPS | ACCESS_SUPPORT | ACCESS_AUDITOR, get_arena},
    {"POST", "/v1/staff/arenas", ACCESS_OPS | ACCESS_SUPPORT, post_arena},
    {"POST", "/v1/staff/arenas/{arena_id}/cancel", ACCESS_OPS | ACCESS_SUPPORT, post_arena_cancel},

    {"GET", "/v1/puzzles/daily", ACCESS_PLAYER, get_daily},
    {"POST", "/v1/puzzles/daily/moves", ACCESS_PLAYER, post_daily_move},
    {"GET", "/v1/puzzles/rush", ACCESS_PLAYER, get_rush},
    {"POST", "/v1/puzzles/rush", ACCESS_PLAYER, post_rush},
    {"POST", "/v1/puzzles/rush/moves", ACCESS_PLAYER, post_rush_move},
    {"POST", "/v1/puzzles/rush/resign", ACCESS_PLAYER, post_rush_resignation},
    {"GET", "/v1/puzzles/rush/scores", ACCESS_PLAYER, get_rush_scores},

    {"GET", "/v1/keys", ACCESS_PUBLIC, get_keys},
    {"GET", "/v1/matches/{id}/receipt", ACCESS_PLAYER, get_receipt},
    {"GET", "/v1/staff/matches/{id}/receipt", ACCESS_FINANCE | ACCESS_AUDITOR, get_staff_receipt},
    {"GET", "/v1/staff/head", ACCESS_FINANCE | ACCESS_AUDITOR, get_staff_head},

    {"POST", "/v1/webhooks/identity", ACCESS_IDENTITY_PROVIDER, post_identity_webhook},
    {"POST", "/v1/webhooks/payments", ACCESS_PAYMENT_PROVIDER, post_payments_webhook},

    {"GET", "/v1/staff/withdrawals", ACCESS_FINANCE | ACCESS_AUDITOR, get_staff_withdrawals},
    {"POST", "/v1/staff/withdrawals/{withdrawal_id}/decision", ACCESS_FINANCE,
     post_withdrawal_decision},
    {"GET", "/v1/staff/suspense", ACCESS_FINANCE | ACCESS_AUDITOR, get_suspense},
    {"POST", "/v1/staff/deposits/{deposit_id}/refund", ACCESS_FINANCE, post_deposit_refund},
    {"GET", "/v1/staff/proposals", ACCESS_FINANCE | ACCESS_AUDITOR, get_proposals},
    {"POST", "/v1/staff/proposals", ACCESS_FINANCE | ACCESS_SUPPORT, post_proposal},
    {"POST", "/v1/staff/proposals/{proposal_id}/decision", ACCESS_FINANCE, post_proposal_decision},

    {"GET", "/v1/staff/reports/trial-balance", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/statement", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/fees", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/solvency", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/aged", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/player-days", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/periods", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/export", ACCESS_FINANCE | ACCESS_AUDITOR, get_export},
    {"POST", "/v1/staff/periods", ACCESS_FINANCE, post_period},

    {"GET", "/v1/staff/me", ACCESS_STAFF, get_staff_member},
    {"GET", "/v1/staff/log", ACCESS_AUDITOR, get_staff_log},
    {"GET", "/v1/staff/players/{player_id}", ACCESS_SUPPORT | ACCESS_AUDITOR, get_staff_player},
    {"POST", "/v1/staff/players/{player_id}/verification", ACCESS_SUPPORT, post_staff_verification},
    {"POST", "/v1/staff/players/{player_id}/suspension", ACCESS_SUPPORT, post_staff_suspension},
    {"POST", "/v1/staff/staking", ACCESS_OPS, post_staff_staking},

    {"GET", "/v1/staff/players", ACCESS_SUPPORT | ACCESS_OPS | ACCESS_AUDITOR, get_staff_players},
    {"GET", "/v1/staff/players/{player_id}/matches", ACCESS_SUPPORT | ACCESS_OPS | ACCESS_AUDITOR,
     get_staff_player_matches},
    {"GET", "/v1/staff/matches/{id}/timeline", ACCESS_SUPPORT | ACCESS_OPS | ACCESS_AUDITOR,
     get_timeline},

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

    {"GET", "/v1/staff/transactions", ACCESS_FINANCE | ACCESS_AUDITOR, get_transactions},
    {"GET", "/v1/staff/transactions/{transaction_id}", ACCESS_FINANCE | ACCESS_AUDITOR,
     get_transaction},
    {"GET", "/v1/staff/matches/{id}", ACCESS_FINANCE | ACCESS_AUDITOR, get_staff_match},
    {"GET", "/v1/staff/audits", ACCESS_FINANCE | ACCESS_AUDITOR, get_audits},
};

enum {
    ALLOW_SIZE = 64
};

static enum id_kind kind_of_hole(const char *hole)
{
    static const struct {
        const char *name;
        enum id_kind kind;
    } HOLES[] = {
        {"{player_id}", ID_PLAYER},     {"{transaction_id}", ID_TRANSACTION},
        {"{deposit_id}", ID_DEPOSIT},   {"{withdrawal_id}", ID_WITHDRAWAL},
        {"{proposal_id}", ID_PROPOSAL}, {"{intervention_id}", ID_INTERVENTION},
        {"{node_id}", ID_NODE},         {"{arena_id}", ID_ARENA},
        {"{flag_id}", ID_FLAG},         {"{report_id}", ID_REPORT},
    };
    for (size_t i = 0; i < sizeof HOLES / sizeof HOLES[0]; i++) {
        if (strncmp(hole, HOLES[i].name, strlen(HOLES[i].name)) == 0) {
            return HOLES[i].kind;
        }
    }
    return ID_MATCH;
}

static bool path_matches(const char *pattern, const char *path, int64_t *path_id)
{
    size_t before = strcspn(pattern, "{");
    const char *hole = pattern + before;
    if (*hole == '\0' || strncmp(pattern, path, before) != 0) {
        return *hole == '\0' && strcmp(pattern, path) == 0;
    }
    size_t length = strcspn(path + before, "/");
    char id[ID_TEXT_SIZE];
    (void)snprintf(id, sizeof id, "%.*s", (int)length, path + before);
    *path_id = id_parse(kind_of_hole(hole), id);
    return length > 0 && strcmp(hole + strcspn(hole, "/"), path + before + length) == 0;
}

static bool is_served(const struct api *api, const struct net_server *server,
                      const struct route *route)
{
    if (server == api->ops_server) {
        return route->access & ACCESS_PROBE;
    }
    const struct webhook_secret *secret = admission_secret(api, route);
    return (!(route->access & ACCESS_SANDBOX) || api->options.sandbox) &&
           (secret == NULL || secret->bytes > 0);
}

static void allow_too(char allow[ALLOW_SIZE], const char *method)
{
    size_t used = strlen(allow);
    (void)snprintf(allow + used, ALLOW_SIZE - used, "%s%s%s", used > 0 ? ", " : "", method,
                   strcmp(method, "GET") == 0 ? ", HEAD" : "");
}

/* NULL if there is none, with the methods that the path does have in `allow`. */
static const struct route *find_route(const struct api *api, const struct net_server *server,
                                      const struct http_request *request, int64_t *path_id,
                                      char allow[ALLOW_SIZE])
{
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    for (size_t i = 0; i < sizeof ROUTES / sizeof ROUTES[0]; i++) {
        const struct route *route = &ROUTES[i];
        *path_id = 0;
        if (is_served(api, server, route) && path_matches(route->path, request->path, path_id)) {
            if (strcmp(route->method, method) == 0) {
                return route;
            }
            allow_too(allow, route->method);
        }
    }
    return NULL;
}

/* No part of the API, so it is in neither the table nor the OpenAPI file. */
static bool serve_metrics(const struct asker *asker, const struct http_request *request)
{
    if (strcmp(request->path, "/metrics") != 0) {
        return false;
    }
    if (strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0) {
        reply_metrics(asker);
    } else {
        reply_problem(asker, problem_of(PROBLEM_WRONG_METHOD),
                      &(struct http_header){"Allow", "GET, HEAD"});
    }
    return true;
}

void routes_serve(struct api *api, struct net_server *server, uint64_t connection,
                  const struct http_request *request)
{
    struct asker asker = {api, server, connection, .trail = trail_begin(api_now_ms())};
    bool origin_allowed = client_address_identify(&api->options.front, request, &asker.visitor);
    net_set_client(server, connection, client_of_asker(&asker));
    if (!origin_allowed) {
        if (allowances_admit_or_refuse(&asker, 1)) {
            reply_problem(&asker, problem_of(PROBLEM_WRONG_ORIGIN), NULL);
        }
        return;
    }
    if (server == api->ops_server ? serve_metrics(&asker, request)
                                  : static_files_serve(&asker, request)) {
        return;
    }

    int64_t path_id = 0;
    char allow[ALLOW_SIZE] = "";
    const struct route *route = find_route(api, server, request, &path_id, allow);
    if (route != NULL && route->handle == NULL) {
        /* Counted, but never refused: it may be a seated player's. */
        limiter_allow(&api->limits.addresses, asker.visitor.address, api_now_ms());
        session_accept(api, &asker);
    } else if (route != NULL) {
        admission_check(exchange_new(api, &asker, route, path_id, request), request);
    } else if (!allowances_admit_or_refuse(&asker, 1)) {
        return;
    } else if (allow[0] == '\0') {
        reply_problem(&asker, problem_of(PROBLEM_NO_ROUTE), NULL);
    } else if (strcmp(request->method, "OPTIONS") == 0) {
        reply_options(&asker, allow);
    } else {
        reply_problem(&asker, problem_of(PROBLEM_WRONG_METHOD),
                      &(struct http_header){"Allow", allow});
    }
}
