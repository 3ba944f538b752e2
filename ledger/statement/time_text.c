#include "ledger/statement/time_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ledger/statement/words.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"

enum {
    HOUR_S = 3600,
    DAY_S = 86400,
    SERIAL_OF_1970 = 25569, /* spreadsheets count days from 1900 */
    YEAR_MIN = 1970,
    YEAR_MAX = 2199,
};

/* For a date whose parts are joined by slashes. Those with an order depend on it. */
static const struct {
    const char *format;
    enum date_order order;
} DATES[] = {
    {"%Y/%m/%d", 0},         {"%d/%m/%Y", ORDER_DMY}, {"%m/%d/%Y", ORDER_MDY},
    {"%d/%m/%y", ORDER_DMY}, {"%m/%d/%y", ORDER_MDY}, {"%y/%m/%d", ORDER_YMD},
    {"%d/%b/%Y", 0},         {"%b/%d/%Y", 0},         {"%Y/%b/%d", 0},
    {"%d/%b/%y", 0},         {"%b/%d/%y", 0},         {"%a/%d/%b/%Y", 0},
    {"%a/%b/%d/%Y", 0},
};

/* CST, IST and others that payment providers use for more than one zone are left out. */
static const struct {
    const char *names;
    int hours;
} ZONES[] = {
    {"z utc gmt wet etc/utc", 0},
    {"cet mez west bst", 1},
    {"cest mesz eet", 2},
    {"eest", 3},
    {"hkt sgt awst", 8},
    {"jst kst", 9},
    {"aest", 10},
    {"aedt", 11},
    {"nzst", 12},
    {"nzdt", 13},
    {"edt", -4},
    {"est cdt", -5},
    {"mdt", -6},
    {"mst pdt", -7},
    {"pst", -8},
};

struct moment {
    enum row_time time;
    int64_t seconds;
    char zone[WORDS_SIZE];
};

static bool parse_format(const char *text, const char *format, int64_t *seconds)
{
    struct tm parts = {0};
    const char *end = strptime(text, format, &parts);
    if (end == NULL || *end != '\0' || parts.tm_year + 1900 < YEAR_MIN ||
        parts.tm_year + 1900 > YEAR_MAX) {
        return false;
    }
    int day = parts.tm_mday;
    *seconds = timegm(&parts);
    return parts.tm_mday == day; /* 30 February would become March */
}

/* Sets the time of day, and the zone to whatever follows it. */
static bool parse_clock(const char *text, struct moment *moment)
{
    static const char *const FORMATS[] = {"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M"};
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        struct tm parts = {0};
        const char *end = strptime(text, FORMATS[i], &parts);
        if (end != NULL) {
            end += *end == '.' || *end == ',' ? 1 + strspn(end + 1, DIGITS) : 0;
            moment->time = TIME_LOCAL;
            moment->seconds += parts.tm_hour * HOUR_S + parts.tm_min * 60 + parts.tm_sec;
            stpcpy(moment->zone, end + strspn(end, " "));
            return strchr(DIGITS ":", *end ? *end : ' ') == NULL &&
                   !words_rank("am* pm*", KEYWORD(end));
        }
    }
    return false;
}

/* A spreadsheet's serial number, 20260331, or Unix time in seconds or milliseconds. */
static bool parse_number(const char *text, size_t digits, struct moment *moment)
{
    int64_t whole = strtoll(text, NULL, 10);
    double fraction = 0;
    for (size_t i = strlen(text); i > digits + 1; i--) {
        fraction = (fraction + text[i - 1] - '0') / 10;
    }
    if (digits == 5 && whole > SERIAL_OF_1970) {
        moment->time = text[digits] != '\0' ? TIME_LOCAL : TIME_DAY;
        moment->seconds =
            (whole - SERIAL_OF_1970) * DAY_S + (int64_t)((fraction * DAY_S * 2 + 1) / 2);
        return true;
    }
    if (digits == 10 || digits == 13) {
        moment->time = TIME_INSTANT;
        moment->seconds = digits == 13 ? whole / 1000 : whole;
        return true;
    }
    moment->time = digits == 8 ? TIME_DAY : TIME_LOCAL;
    return (digits == 8 || digits == 14) &&
           parse_format(text, digits == 8 ? "%Y%m%d" : "%Y%m%d%H%M%S", &moment->seconds);
}

/* Joins the numbers and words before `end` with slashes. */
static void join_parts(char *out, const char *at, const char *end)
{
    for (const char *start = out; at < end;) {
        char part[WORDS_SIZE];
        size_t length = strspn(at, *at <= '9' ? DIGITS : LETTERS);
        *(char *)mempcpy(part, at, length) = '\0';
        if (length > 0 && (*at <= '9' || !words_rank("t at st nd rd th", part))) {
            out = stpcpy(stpcpy(out, out > start ? "/" : ""),
                         strcmp(part, "sept") == 0 ? "sep" : part);
        }
        at += length > 0 ? length : 1;
    }
    *out = '\0';
}

/* Returns whether `text` is a date in `order`, and sets `*any_order` if it is so in all. */
static bool parse(const char *text, enum date_order order, struct moment *moment, bool *any_order)
{
    moment->zone[0] = '\0';
    moment->time = TIME_DAY;
    *any_order = true;
    size_t digits = strspn(text, DIGITS);
    const char *rest = text + digits + (text[digits] == '.' || text[digits] == ',');
    if (rest[strspn(rest, DIGITS)] == '\0') {
        return parse_number(text, digits, moment);
    }
    const char *clock = strchrnul(text, ':');
    for (int i = 0; i < 2 && clock > text && strchr(text, ':') && strchr(DIGITS, clock[-1]); i++) {
        clock--;
    }
    char date[2 * WORDS_SIZE];
    join_parts(date, text, clock);
    for (size_t i = 0; i < sizeof DATES / sizeof *DATES; i++) {
        if ((DATES[i].order == 0 || DATES[i].order == order) &&
            parse_format(date, DATES[i].format, &moment->seconds)) {
            *any_order = DATES[i].order == 0;
            return *clock == '\0' || parse_clock(clock, moment);
        }
    }
    return false;
}

static bool parse_zone(const char *zone, int64_t *offset_s)
{
    for (size_t i = 0; i < sizeof ZONES / sizeof *ZONES; i++) {
        if (words_rank(ZONES[i].names, zone)) {
            *offset_s = (int64_t)ZONES[i].hours * HOUR_S;
            return true;
        }
    }
    zone += words_rank("utc* gmt*", zone) ? 3 + (zone[3] == ' ') : 0;
    char padded[WORDS_SIZE + 1]; /* strptime wants "+2" as "+02" */
    (void)snprintf(padded, sizeof padded, "%.1s%s%s", zone,
                   *zone && strspn(zone + 1, DIGITS) == 1 ? "0" : "", zone + (*zone != '\0'));
    struct tm parts = {0};
    const char *end = strptime(padded, "%z", &parts);
    *offset_s = parts.tm_gmtoff;
    return end != NULL && (*end == '\0' || *end == ' ') && labs(parts.tm_gmtoff) <= 14L * HOUR_S;
}

unsigned time_text_orders(const char *text)
{
    const char *folded = FOLDED(text);
    struct moment moment;
    unsigned orders = 0;
    bool any_order = false;
    for (enum date_order order = ORDER_DMY; order <= ORDER_MDY; order++) {
        if (parse(folded, order, &moment, &any_order)) {
            orders |= any_order ? 1U << ORDER_DMY | 1U << ORDER_MDY : 1U << order;
        }
        if (any_order && orders != 0) {
            break;
        }
    }
    return orders;
}

bool time_text_read(const char *text, const char *clock, const char *zone,
                    const struct time_notation *notation, struct statement_row *row,
                    struct statement_error *error)
{
    const char *folded = FOLDED(text);
    struct moment moment;
    struct moment other;
    bool any_order = false;
    bool found = parse(folded, notation->order ? notation->order : ORDER_DMY, &moment, &any_order);
    if (!notation->order && (!any_order || !found) &&
        parse(folded, ORDER_MDY, &other, &any_order)) {
        bool differ = found && other.seconds != moment.seconds;
        if (differ && notation->orders_seen != 1U << ORDER_DMY &&
            notation->orders_seen != 1U << ORDER_MDY) {
            return statement_fail(
                error, row->line,
                "%s may have its day or its month first, and %s; give --date-order dmy or mdy",
                STATEMENT_QUOTE(text),
                notation->orders_seen ? "other dates use both orders"
                                      : "no other date shows which");
        }
        moment = !found || notation->orders_seen == 1U << ORDER_MDY ? other : moment;
        found = true;
    }
    if (!found) {
        return statement_fail(error, row->line,
                              "%s is not a date%s; write it like 2026-03-31, or give another "
                              "--date-order or --date-column",
                              STATEMENT_QUOTE(text), notation->order ? " in that order" : "");
    }
    if (moment.time == TIME_DAY && *clock != '\0' && !parse_clock(FOLDED(clock), &moment)) {
        return statement_fail(error, row->line, "%s is not a time such as 23:59:00",
                              STATEMENT_QUOTE(clock));
    }
    zone = *moment.zone != '\0' ? moment.zone : zone;
    int64_t offset_s = 0;
    if (moment.time == TIME_LOCAL && *zone != '\0') {
        if (parse_zone(FOLDED(zone), &offset_s)) {
            moment.time = TIME_INSTANT;
            moment.seconds -= offset_s;
        } else if (!notation->zone_given) {
            return statement_fail(error, row->line,
                                  "the time zone %s is unknown or ambiguous; give --time-zone, "
                                  "such as America/Chicago",
                                  STATEMENT_QUOTE(zone));
        }
    }
    row->time = moment.time;
    row->seconds = moment.seconds;
    return true;
}
