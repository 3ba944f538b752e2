/* Arena tournaments, as players read and enter them. Staff read them by the same handlers, with a
 * caller whose id is 0. */
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "api/routes/join.h"
#include "lobby/arena/arenas.h"
#include "lobby/store/seating.h"

void get_arenas(struct rest_request *request)
{
    static const char *const NAMES[] = {"current", "upcoming", "running", "finished"};
    struct pagination page;
    int filter = pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0],
                                        "current, upcoming, running or finished");
    if (filter >= 0 && pagination_read(request, ID_ARENA, &page)) {
        arenas_list(pagination_show(request), NAMES[filter], request->caller.player.id, page.before,
                    page.size + 1);
    }
}

static void on_view(struct rest_request *request, const PGresult *rows)
{
    if (PQgetisnull(rows, 0, 0)) {
        request_fail(request, problem_of(PROBLEM_UNKNOWN_ARENA));
    } else {
        request_reply_text(request, pg_text(rows, 0, 0));
    }
}

void get_arena(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_PLACE, &page)) {
        arenas_view(request_read(request, on_view), request->path_id, request->caller.player.id,
                    page.before == INT64_MAX ? 0 : page.before, page.size);
    }
}

static void on_games(struct rest_request *request, const PGresult *rows)
{
    if (PQntuples(rows) > 0 && PQgetisnull(rows, 0, 0)) {
        request_fail(request, problem_of(PROBLEM_UNKNOWN_ARENA));
    } else {
        pagination_reply(request, rows);
    }
}

void get_arena_games(struct rest_request *request)
{
    static const char *const NAMES[] = {"all", "playing"};
    int status =
        pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0], "all or playing");
    struct pagination page;
    int64_t player_id = 0;
    if (status >= 0 && pagination_read_player(request, &player_id) &&
        pagination_read(request, ID_MATCH, &page)) {
        struct arena_games_filter filter = {request->path_id, player_id, status > 0};
        arenas_list_games(request_read(request, on_games), filter, page.before, page.size + 1);
    }
}

/* Only so that the player hears why not. Pairing and the start each judge them again. */
static void on_look_to_join(struct rest_request *request, const PGresult *rows)
{
    struct arena_door door = arenas_read_door(rows);
    struct player_status player_status = seating_read_player_status(rows);
    struct eligibility_query eligibility_query = join_apply(request, &player_status, 0);
    unsigned excused = door.must_be_free ? 0 : 1U << INELIGIBLE_SEATED;
    unsigned reasons = eligibility_check(&eligibility_query) & ~excused;
    if (door.refusal != NULL) {
        request_fail(request, problem_named(door.refusal));
    } else if (reasons != 0) {
        join_refuse(request, &eligibility_query, reasons);
    } else {
        arenas_join(request_act(request), request->path_id, player_status.player_id,
                    player_status.location);
    }
}

void post_arena_join(struct rest_request *request)
{
    arenas_look(request_read(request, on_look_to_join), request->path_id,
                request->caller.player.id);
}

void post_arena_pause(struct rest_request *request)
{
    arenas_pause(request_act(request), request->path_id, request->caller.player.id);
}

void post_arena_leave(struct rest_request *request)
{
    arenas_leave(request_act(request), request->path_id, request->caller.player.id);
}
