/* Ratings, profiles and leaderboards. The statements give JSON without ranks. Ratings are written
 * by the commit that ends a match. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/ids.h"
#include "api/json/rfc3339.h"
#include "api/json/views.h"
#include "api/rest/pagination.h"
#include "api/routes/routes.h"
#include "api/routes/stored_matches.h"
#include "lobby/accounts/rank.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"

/* A board is named by its season's first day, YYYY-MM-DD, or is one of these. */
#define BOARD_OF_RATINGS "infinity"
#define BOARD_OF_THIS_SEASON NULL

/* The last entry of the page before. */
struct board_cursor {
    int64_t score;
    int64_t wins;
    int64_t player_id;
};

#define BOARD_TOP ((struct board_cursor){.score = INT32_MAX})

/* A number within `bound` of zero, and then `end`. */
static bool take_number(const char **text, char end, int64_t bound, int64_t *number)
{
    char *rest = NULL;
    errno = 0;
    *number = strtoll(*text, &rest, 10);
    bool taken = errno == 0 && rest != *text && *rest == end;
    *text = rest + 1;
    return taken && *number >= -bound && *number <= bound;
}

/* Reads a page's `next`. */
static bool board_cursor_parse(const char *text, struct board_cursor *cursor)
{
    return take_number(&text, '_', INT32_MAX, &cursor->score) &&
           take_number(&text, '_', INT32_MAX, &cursor->wins) &&
           take_number(&text, '\0', INT64_MAX, &cursor->player_id);
}

enum {
    RATINGS_MAX = PAGE_SIZE_MAX,
    ID_LIST_SIZE = RATINGS_MAX * ID_TEXT_SIZE,
    DAY_SIZE = sizeof "YYYY-MM-DD",
};

/* Puts a rank beside every rating, so that the table of ranks is written once. */
/* NOLINTNEXTLINE(misc-no-recursion): only as deep as our own replies. */
static void add_ranks(json_t *json)
{
    size_t index = 0;
    const char *name = NULL;
    json_t *part = NULL;
    json_array_foreach (json, index, part) {
        add_ranks(part);
    }
    json_object_foreach (json, name, part) {
        add_ranks(part);
    }
    const json_t *rating = json_object_get(json, "rating");
    if (rating != NULL) {
        json_object_set_new(json, "rank",
                            json_is_null(rating)
                                ? json_null()
                                : json_string(rank_name((int)json_integer_value(rating))));
    }
}

static json_t *read_ranked(const PGresult *rows, int row)
{
    json_t *json = json_loads(pg_text(rows, row, 0), 0, NULL);
    add_ranks(json);
    return json;
}

static void on_ranked(struct rest_request *request, const PGresult *rows)
{
    request_reply(request, 200, read_ranked(rows, 0));
}

static void fail_field(struct rest_request *request, const char *detail)
{
    struct problem problem;
    problem_set(&problem, PROBLEM_BAD_FIELD, "%s", detail);
    request_fail(request, problem);
}

static json_t *view_rank(const struct rank *rank)
{
    if (rank == NULL) {
        return json_null();
    }
    return json_pack("{s:s, s:o}", "name", rank->name, "from",
                     rank == RANKS ? json_null() : json_integer(rank->from));
}

static void get_ranks(struct rest_request *request)
{
    json_t *items = json_array();
    for (int i = 0; i < RANK_COUNT; i++) {
        json_array_append_new(items, view_rank(&RANKS[i]));
    }
    request_reply(request, 200, pagination_json(items, RANK_COUNT, RANK_COUNT));
}

static void on_profile(struct rest_request *request, const PGresult *rows)
{
    if (PQgetisnull(rows, 0, 0)) {
        struct problem problem;
        problem_set(&problem, PROBLEM_UNKNOWN_PLAYER, "There is no such player.");
        request_fail(request, problem);
        return;
    }
    json_t *profile = read_ranked(rows, 0);
    int rating = (int)json_integer_value(json_object_get(profile, "rating"));
    json_object_set_new(profile, "next_rank", view_rank(rank_above(rating)));
    request_reply(request, 200, profile);
}

static void get_profile(struct rest_request *request)
{
    PG_SEND(request_read(request, on_profile), "select profile_json($1)", PG_INT(request->path_id));
}

static void get_profile_by_name(struct rest_request *request)
{
    char username[QUERY_VALUE_SIZE];
    request_query(request, "username", username);
    if (username_valid(username)) {
        PG_SEND(request_read(request, on_profile),
                "select profile_json((select id from players "
                "where lower(username) = lower($1 collate \"C\")))",
                username);
    } else {
        fail_field(request, "username must be 3 to 20 letters, digits or _.");
    }
}

/* From "p_1,p_2" to "1,2". Uses `list` up. */
static bool parse_players(char *list, char numbers[ID_LIST_SIZE])
{
    int used = 0;
    for (int count = 0; list != NULL; count++) {
        int64_t id = id_parse(ID_PLAYER, strsep(&list, ","));
        if (id == 0 || count == RATINGS_MAX) {
            return false;
        }
        used += snprintf(numbers + used, (size_t)(ID_LIST_SIZE - used), "%s%" PRId64,
                         count > 0 ? "," : "", id);
    }
    return true;
}

static void get_ratings(struct rest_request *request)
{
    char list[ID_LIST_SIZE];
    char numbers[ID_LIST_SIZE];
    request_query_sized(request, "players", list, sizeof list);
    if (parse_players(list, numbers)) {
        PG_SEND(request_read(request, on_ranked),
                "select ratings_json(string_to_array($1, ',')::bigint[])", numbers);
        return;
    }
    struct problem problem;
    problem_set(&problem, PROBLEM_BAD_FIELD, "players must be 1 to %d ids, with commas between.",
                RATINGS_MAX);
    request_fail(request, problem);
}

static void on_match_for_ratings(struct rest_request *request, const PGresult *rows)
{
    struct match_record record = catalog_read(rows, 0);
    struct problem problem = problem_of_refusal(REFUSAL_NOT_FOUND);
    if (view_can_show(&record, &problem) && match_is_open_to(request, &record.roster)) {
        PG_SEND(request_read(request, on_ranked), "select match_ratings_json($1)",
                PG_INT(request->path_id));
    } else {
        request_fail(request, problem);
    }
    record_free(&record);
}

static void get_match_ratings(struct rest_request *request)
{
    catalog_find_roster(request_read(request, on_match_for_ratings), request->path_id);
}

/* From YYYY-MM to its first day. */
static bool parse_season(const char *text, char day[DAY_SIZE])
{
    int64_t unix_ms = 0;
    return snprintf(day, DAY_SIZE, "%s-01", text) == DAY_SIZE - 1 &&
           rfc3339_parse_date(day, &unix_ms);
}

static void show_board(struct rest_request *request, const char *board)
{
    char cursor[QUERY_VALUE_SIZE];
    struct board_cursor after = BOARD_TOP;
    if (!pagination_read_size(request)) {
        return;
    }
    if (pagination_is_first(request, cursor) || board_cursor_parse(cursor, &after)) {
        PG_SEND(request_read(request, on_ranked), "select leaderboard_json($1, $2, $3, $4, $5, $6)",
                board, PG_INT(request->caller.player.id), PG_INT(after.score), PG_INT(after.wins),
                PG_INT(after.player_id), PG_INT(request->page_size));
    } else {
        request_fail(request, problem_of(PROBLEM_BAD_CURSOR));
    }
}

static void get_leaderboard(struct rest_request *request)
{
    char season[QUERY_VALUE_SIZE];
    char day[DAY_SIZE];
    if (request_query(request, "season", season) == HTTP_QUERY_ABSENT) {
        show_board(request, BOARD_OF_RATINGS);
    } else if (strcmp(season, "current") == 0) {
        show_board(request, BOARD_OF_THIS_SEASON);
    } else if (parse_season(season, day)) {
        show_board(request, day);
    } else {
        fail_field(request, "season must be a month, as YYYY-MM, or current.");
    }
}

static void on_seasons(struct rest_request *request, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        json_array_append_new(items, read_ranked(rows, row));
    }
    request_reply(request, 200, pagination_json(items, PQntuples(rows), request->page_size));
}

static void get_seasons(struct rest_request *request)
{
    char cursor[QUERY_VALUE_SIZE];
    char day[DAY_SIZE];
    if (!pagination_read_size(request)) {
        return;
    }
    bool first = pagination_is_first(request, cursor);
    if (first || parse_season(cursor, day)) {
        PG_SEND(request_read(request, on_seasons), "select * from list_seasons($1, $2)",
                first ? NULL : day, PG_INT(request->page_size + 1));
    } else {
        request_fail(request, problem_of(PROBLEM_BAD_CURSOR));
    }
}

const struct route RATING_ROUTES[] = {
    {"GET", "/v1/ranks", ACCESS_PUBLIC, get_ranks},
    {"GET", "/v1/ratings", ACCESS_PLAYER, get_ratings},
    {"GET", "/v1/matches/{id}/ratings", ACCESS_PLAYER, get_match_ratings},
    {"GET", "/v1/players", ACCESS_PLAYER, get_profile_by_name},
    {"GET", "/v1/players/{player_id}", ACCESS_PLAYER, get_profile},
    {"GET", "/v1/leaderboard", ACCESS_PLAYER, get_leaderboard},
    {"GET", "/v1/seasons", ACCESS_PLAYER, get_seasons},
    {0},
};
