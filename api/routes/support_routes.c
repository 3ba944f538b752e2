/* From a player's name to their matches, and from a match to its timeline. */
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "lobby/store/timeline.h"

enum {
    PLAYERS_FOUND_MAX = 20
};

static void on_timeline(struct exchange *exchange, const PGresult *rows)
{
    const char *timeline = pg_text(rows, 0, 0);
    if (timeline != NULL) {
        exchange_reply_text(exchange, timeline);
    } else {
        exchange_fail(exchange, problem_of_refusal(REFUSAL_NOT_FOUND));
    }
}

void get_timeline(struct exchange *exchange)
{
    timeline_of_match(exchange_read(exchange, on_timeline), exchange->path_id);
}

static bool is_printable_ascii(const char *text)
{
    while (*text >= ' ' && *text <= '~') {
        text++;
    }
    return *text == '\0';
}

void get_staff_players(struct exchange *exchange)
{
    char wanted[QUERY_VALUE_SIZE];
    exchange_query(exchange, "q", wanted);
    if (wanted[0] == '\0' || !is_printable_ascii(wanted)) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_FIELD,
                    "q must be a player's id, or the start of a name: letters, digits and _.");
        exchange_fail(exchange, problem);
        return;
    }
    timeline_find_players(exchange_show(exchange), id_parse(ID_PLAYER, wanted), wanted,
                          PLAYERS_FOUND_MAX);
}

void get_staff_player_matches(struct exchange *exchange)
{
    struct page page;
    if (page_read(exchange, ID_MATCH, &page)) {
        timeline_matches_of(page_show(exchange), exchange->path_id, page.before, page.size + 1);
    }
}
