/* From a player's name to their matches, and from a match to its timeline. */
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "lobby/store/timeline.h"

enum {
    PLAYERS_FOUND_MAX = 20
};

static void on_timeline(struct rest_request *request, const PGresult *rows)
{
    const char *timeline = pg_text(rows, 0, 0);
    if (timeline != NULL) {
        request_reply_text(request, timeline);
    } else {
        request_fail(request, problem_of_refusal(REFUSAL_NOT_FOUND));
    }
}

void get_timeline(struct rest_request *request)
{
    timeline_of_match(request_read(request, on_timeline), request->path_id);
}

static bool is_printable_ascii(const char *text)
{
    while (*text >= ' ' && *text <= '~') {
        text++;
    }
    return *text == '\0';
}

void get_staff_players(struct rest_request *request)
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
    timeline_find_players(request_show(request), id_parse(ID_PLAYER, wanted), wanted,
                          PLAYERS_FOUND_MAX);
}

void get_staff_player_matches(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_MATCH, &page)) {
        timeline_matches_of(pagination_show(request), request->path_id, page.before, page.size + 1);
    }
}
