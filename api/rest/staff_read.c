#include "api/rest/staff_read.h"

#include <string.h>

struct staff_read {
    const char *path;     /* under /v1/staff/ */
    const char *action;   /* NULL if it shows nothing of any one player */
    enum id_kind subject; /* of the id in its path */
    const char *filter;   /* the parameter that narrows it to one player */
    bool in_outage;       /* operators need it while the standby is away */
};

static const struct staff_read READS[] = {
    {.path = "me"},
    {.path = "log"},
    {.path = "head"},
    {.path = "charts"},
    {.path = "arenas"},
    {.path = "interventions"},
    {.path = "reports/trial-balance"},
    {.path = "reports/fees"},
    {.path = "reports/solvency"},
    {.path = "reports/periods"},
    {.path = "reports/summary-journal"},
    {.path = "periods/checks"},

    {"players", .action = "player.search"},
    {"players/{player_id}", "player.read", .subject = ID_PLAYER},
    {"players/{player_id}/matches", "player.read", .subject = ID_PLAYER},
    {"players/{player_id}/conduct", "player.read", .subject = ID_PLAYER},
    {"matches/{id}", "match.read", .subject = ID_MATCH},
    {"matches/{id}/timeline", "match.read", .subject = ID_MATCH},
    {"matches/{id}/goodwill", "match.read", .subject = ID_MATCH},
    {"matches/{id}/receipt", "match.read", .subject = ID_MATCH},
    {"chat-reports", .action = "chat_report.list"},
    {"chat-reports/{report_id}", "chat_report.read", .subject = ID_REPORT},
    {"flags", "flag.list", .filter = "player_id"},
    {"flags/{flag_id}", "flag.read", .subject = ID_FLAG},
    {"flags/{flag_id}/restitution", "flag.read", .subject = ID_FLAG},
    {"arenas/{arena_id}", "arena.read", .subject = ID_ARENA},
    {"overview", "live_match.list", .in_outage = true},

    {"withdrawals", .action = "withdrawal.list"},
    {"suspense", .action = "deposit.list"},
    {"refused-events", .action = "event.list"},
    {"proposals", .action = "proposal.list"},
    {"audits", .action = "audit.list"},
    {"transactions", "transaction.list", .filter = "account"},
    {"transactions/{transaction_id}", "transaction.read", .subject = ID_TRANSACTION},
    {"reports/statement", "statement.read", .filter = "account"},
    {"reports/aged", .action = "aged.read"},
    {"reports/player-days", "player_days.read", .filter = "player"},
    {"export", .action = "ledger.export"},
};

/* A route that nobody has listed is logged all the same. */
static const struct staff_read *read_of(const struct route *route)
{
    static const struct staff_read UNLISTED = {.action = "other.read"};
    for (size_t i = 0; i < sizeof READS / sizeof READS[0]; i++) {
        if (strcmp(READS[i].path, route->path + strlen("/v1/staff/")) == 0) {
            return &READS[i];
        }
    }
    return &UNLISTED;
}

/* 0 unless the parameter is a player's id, or an account's name that ends in one. So no typed text
 * is logged. */
static int64_t player_in(const struct rest_request *request, const char *parameter)
{
    char value[QUERY_VALUE_SIZE];
    request_query(request, parameter, value);
    const char *colon = strrchr(value, ':');
    return id_parse(ID_PLAYER, colon != NULL ? colon + 1 : value);
}

bool staff_read_log(struct rest_request *request, request_step_fn step)
{
    if (request->member.id == 0 || strcmp(request->route->method, "GET") != 0) {
        return false;
    }
    const struct staff_read *read = read_of(request->route);
    if (read->action == NULL) {
        return false;
    }
    enum id_kind kind = read->filter != NULL ? ID_PLAYER : read->subject;
    int64_t id = read->filter != NULL ? player_in(request, read->filter) : request->path_id;
    PG_SEND(request_read(request, step), "select log_staff_read($1, $2, $3, $4)",
            PG_INT(request->member.id), read->action,
            id != 0 && kind != 0 ? ID_TEXT(kind, id) : NULL, PG_BOOL(read->in_outage));
    return true;
}
