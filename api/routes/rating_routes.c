#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "api/json/ids.h"
#include "api/json/rfc3339.h"
#include "api/json/views.h"
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "lobby/ratings/leaderboards.h"
#include "lobby/ratings/rank.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"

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

static void on_ranked(struct exchange *exchange, const PGresult *rows)
{
    exchange_reply(exchange, 200, read_ranked(rows, 0));
}

static void fail_field(struct exchange *exchange, const char *detail)
{
    struct problem problem;
    problem_set(&problem, PROBLEM_BAD_FIELD, "%s", detail);
    exchange_fail(exchange, problem);
}

static json_t *view_rank(const struct rank *rank)
{
    if (rank == NULL) {
        return json_null();
    }
    return json_pack("{s:s, s:o}", "name", rank->name, "from",
                     rank == RANKS ? json_null() : json_integer(rank->from));
}

void get_ranks(struct exchange *exchange)
{
    json_t *items = json_array();
    for (int i = 0; i < RANK_COUNT; i++) {
        json_array_append_new(items, view_rank(&RANKS[i]));
    }
    exchange_reply(exchange, 200, page_json(items, RANK_COUNT, RANK_COUNT));
}

static void on_profile(struct exchange *exchange, const PGresult *rows)
{
    if (PQgetisnull(rows, 0, 0)) {
        struct problem problem;
        problem_set(&problem, PROBLEM_UNKNOWN_PLAYER, "There is no such player.");
        exchange_fail(exchange, problem);
        return;
    }
    json_t *profile = read_ranked(rows, 0);
    int rating = (int)json_integer_value(json_object_get(profile, "rating"));
    json_object_set_new(profile, "next_rank", view_rank(rank_above(rating)));
    exchange_reply(exchange, 200, profile);
}

void get_profile(struct exchange *exchange)
{
    leaderboards_profile(exchange_read(exchange, on_profile), exchange->path_id);
}

void get_profile_by_name(struct exchange *exchange)
{
    char username[QUERY_VALUE_SIZE];
    exchange_query(exchange, "username", username);
    if (username_valid(username)) {
        leaderboards_profile_named(exchange_read(exchange, on_profile), username);
    } else {
        fail_field(exchange, "username must be 3 to 20 letters, digits or _.");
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

void get_ratings(struct exchange *exchange)
{
    char list[ID_LIST_SIZE];
    char numbers[ID_LIST_SIZE];
    exchange_query_sized(exchange, "players", list, sizeof list);
    if (parse_players(list, numbers)) {
        leaderboards_ratings(exchange_read(exchange, on_ranked), numbers);
        return;
    }
    struct problem problem;
    problem_set(&problem, PROBLEM_BAD_FIELD, "players must be 1 to %d ids, with commas between.",
                RATINGS_MAX);
    exchange_fail(exchange, problem);
}

static void on_match_for_ratings(struct exchange *exchange, const PGresult *rows)
{
    struct match_record record = catalog_read(rows, 0);
    struct problem problem = problem_of_refusal(REFUSAL_NOT_FOUND);
    if (view_can_show(&record, &problem) && view_is_open_to(exchange, &record.roster)) {
        leaderboards_match_ratings(exchange_read(exchange, on_ranked), exchange->path_id);
    } else {
        exchange_fail(exchange, problem);
    }
    record_free(&record);
}

void get_match_ratings(struct exchange *exchange)
{
    catalog_find_roster(exchange_read(exchange, on_match_for_ratings), exchange->path_id);
}

/* From YYYY-MM to its first day. */
static bool parse_season(const char *text, char day[DAY_SIZE])
{
    int64_t unix_ms = 0;
    return snprintf(day, DAY_SIZE, "%s-01", text) == DAY_SIZE - 1 &&
           rfc3339_parse_date(day, &unix_ms);
}

static void show_board(struct exchange *exchange, const char *board)
{
    char cursor[QUERY_VALUE_SIZE];
    struct board_cursor after = BOARD_TOP;
    if (!page_read_size(exchange)) {
        return;
    }
    if (page_is_first(exchange, cursor) || board_cursor_parse(cursor, &after)) {
        leaderboards_page(exchange_read(exchange, on_ranked), board, exchange->caller.player.id,
                          after, exchange->page_size);
    } else {
        exchange_fail(exchange, problem_of(PROBLEM_BAD_CURSOR));
    }
}

void get_leaderboard(struct exchange *exchange)
{
    char season[QUERY_VALUE_SIZE];
    char day[DAY_SIZE];
    if (exchange_query(exchange, "season", season) == HTTP_QUERY_ABSENT) {
        show_board(exchange, BOARD_OF_RATINGS);
    } else if (strcmp(season, "current") == 0) {
        show_board(exchange, BOARD_OF_THIS_SEASON);
    } else if (parse_season(season, day)) {
        show_board(exchange, day);
    } else {
        fail_field(exchange, "season must be a month, as YYYY-MM, or current.");
    }
}

static void on_seasons(struct exchange *exchange, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        json_array_append_new(items, read_ranked(rows, row));
    }
    exchange_reply(exchange, 200, page_json(items, PQntuples(rows), exchange->page_size));
}

void get_seasons(struct exchange *exchange)
{
    char cursor[QUERY_VALUE_SIZE];
    char day[DAY_SIZE];
    if (!page_read_size(exchange)) {
        return;
    }
    bool first = page_is_first(exchange, cursor);
    if (first || parse_season(cursor, day)) {
        leaderboards_seasons(exchange_read(exchange, on_seasons), first ? NULL : day,
                             exchange->page_size + 1);
    } else {
        exchange_fail(exchange, problem_of(PROBLEM_BAD_CURSOR));
    }
}
