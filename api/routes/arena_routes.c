/* Arena tournaments, as players read and enter them. Staff read them by the same handlers, with a
 * caller whose id is 0. */
#include "api/rest/join.h"
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "lobby/arena/arenas.h"
#include "lobby/store/seating.h"

void get_arenas(struct exchange *exchange)
{
    static const char *const NAMES[] = {"current", "upcoming", "running", "finished"};
    struct page page;
    int filter = page_read_status(exchange, NAMES, sizeof NAMES / sizeof NAMES[0],
                                  "current, upcoming, running or finished");
    if (filter >= 0 && page_read(exchange, ID_ARENA, &page)) {
        arenas_list(page_show(exchange), NAMES[filter], exchange->caller.player.id, page.before,
                    page.size + 1);
    }
}

static void on_view(struct exchange *exchange, const PGresult *rows)
{
    if (PQgetisnull(rows, 0, 0)) {
        exchange_fail(exchange, problem_of(PROBLEM_UNKNOWN_ARENA));
    } else {
        exchange_reply_text(exchange, pg_text(rows, 0, 0));
    }
}

void get_arena(struct exchange *exchange)
{
    struct page page;
    if (page_read(exchange, ID_PLACE, &page)) {
        arenas_view(exchange_read(exchange, on_view), exchange->path_id, exchange->caller.player.id,
                    page.before == INT64_MAX ? 0 : page.before, page.size);
    }
}

static void on_games(struct exchange *exchange, const PGresult *rows)
{
    if (PQntuples(rows) > 0 && PQgetisnull(rows, 0, 0)) {
        exchange_fail(exchange, problem_of(PROBLEM_UNKNOWN_ARENA));
    } else {
        page_reply(exchange, rows);
    }
}

void get_arena_games(struct exchange *exchange)
{
    static const char *const NAMES[] = {"all", "playing"};
    int status =
        page_read_status(exchange, NAMES, sizeof NAMES / sizeof NAMES[0], "all or playing");
    struct page page;
    int64_t player_id = 0;
    if (status >= 0 && page_read_player(exchange, &player_id) &&
        page_read(exchange, ID_MATCH, &page)) {
        struct arena_games_filter filter = {exchange->path_id, player_id, status > 0};
        arenas_list_games(exchange_read(exchange, on_games), filter, page.before, page.size + 1);
    }
}

/* Only so that the player hears why not. Pairing and the start each judge them again. */
static void on_look_to_join(struct exchange *exchange, const PGresult *rows)
{
    struct arena_door door = arenas_read_door(rows);
    struct player_status player_status = seating_read_player_status(rows);
    struct eligibility_query eligibility_query = join_apply(exchange, &player_status, 0);
    unsigned excused = door.must_be_free ? 0 : 1U << INELIGIBLE_SEATED;
    unsigned reasons = eligibility_check(&eligibility_query) & ~excused;
    if (door.refusal != NULL) {
        exchange_fail(exchange, problem_named(door.refusal));
    } else if (reasons != 0) {
        join_refuse(exchange, &eligibility_query, reasons);
    } else {
        arenas_join(exchange_act(exchange), exchange->path_id, player_status.player_id,
                    player_status.location);
    }
}

void post_arena_join(struct exchange *exchange)
{
    arenas_look(exchange_read(exchange, on_look_to_join), exchange->path_id,
                exchange->caller.player.id);
}

void post_arena_pause(struct exchange *exchange)
{
    arenas_pause(exchange_act(exchange), exchange->path_id, exchange->caller.player.id);
}

void post_arena_leave(struct exchange *exchange)
{
    arenas_leave(exchange_act(exchange), exchange->path_id, exchange->caller.player.id);
}
