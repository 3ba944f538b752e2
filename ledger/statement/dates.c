/* Dates, times and zones as people write them. */
#include <time.h>

#include "ledger/statement/reader.h"

enum {
    DAY_S = 86400,
    SERIAL_OF_1970 = 25569, /* spreadsheets count days from 1900 */
};

/* For a date whose parts are joined by slashes: those that need no order, and those of each. */
static const char *const FORMATS[][8] = {
    {"%Y/%m/%d", "%d/%b/%Y", "%b/%d/%Y", "%Y/%b/%d", "%d/%b/%y", "%a/%d/%b/%Y", "%a/%b/%d/%Y"},
    [ORDER_DMY] = {"%d/%m/%Y", "%d/%m/%y"},
    [ORDER_MDY] = {"%m/%d/%Y", "%m/%d/%y"},
    [ORDER_YMD] = {"%y/%m/%d"},
};

struct moment {
    enum row_time time; /* TIME_NONE if the text is no date */
    int64_t seconds;
    const char *zone;
};

static struct moment parse_format(const char *text, const char *format, enum row_time time)
{
    struct tm parts = {0};
    const char *end = strptime(text, format, &parts);
    int day = parts.tm_mday; /* timegm makes March of 30 February */
    bool ok = end != NULL && *end == '\0' && parts.tm_year >= 70 && parts.tm_year < 300;
    int64_t seconds = ok ? timegm(&parts) : 0;
    return (struct moment){ok && parts.tm_mday == day ? time : TIME_NONE, seconds, ""};
}

/* Adds a time of day, after which comes the zone. */
static struct moment add_clock(struct moment day, const char *text)
{
    static const char *const CLOCKS[] = {"%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p"};
    for (size_t i = 0; i < sizeof CLOCKS / sizeof *CLOCKS && day.time == TIME_DAY; i++) {
        struct tm t = {0};
        const char *end = strptime(text, CLOCKS[i], &t);
        end = end && (*end == '.' || *end == ',') ? end + 1 + strspn(end + 1, DIGITS) : end;
        if (end != NULL && !strspn(end, DIGITS ":") && !words_rank("am* pm*", KEYWORD(end))) {
            int64_t seconds = day.seconds + (t.tm_hour * 60L + t.tm_min) * 60 + t.tm_sec;
            return (struct moment){TIME_LOCAL, seconds, end + strspn(end, " ")};
        }
    }
    return (struct moment){0};
}

/* A spreadsheet's serial number, 20260331, or Unix time in seconds or milliseconds. */
static struct moment parse_number(const char *text, size_t digits)
{
    int64_t whole = strtoll(text, NULL, 10);
    double fraction = 0;
    for (size_t i = strlen(text); i > digits + 1; i--) {
        fraction = (fraction + text[i - 1] - '0') / 10;
    }
    if (digits == 5 && whole > SERIAL_OF_1970) {
        int64_t seconds =
            (whole - SERIAL_OF_1970) * DAY_S + (int64_t)(fraction * DAY_S * 2 + 1) / 2;
        return (struct moment){text[digits] != '\0' ? TIME_LOCAL : TIME_DAY, seconds, ""};
    }
    return digits == 10 || digits == 13
               ? (struct moment){TIME_INSTANT, digits == 13 ? whole / 1000 : whole, ""}
           : digits == 14 ? parse_format(text, "%Y%m%d%H%M%S", TIME_LOCAL)
                          : parse_format(text, "%Y%m%d", digits == 8 ? TIME_DAY : TIME_NONE);
}

/* `order` may be 0, for the spellings that need none. */
static struct moment parse(const char *text, int order)
{
    size_t digits = strspn(text, DIGITS);
    const char *rest = text + digits + (text[digits] == '.' || text[digits] == ',');
    if (rest[strspn(rest, DIGITS)] == '\0') {
        return order == 0 ? parse_number(text, digits) : (struct moment){0};
    }
    const char *clock = strchrnul(text, ':');
    for (int i = 0; i < 2 && *clock != '\0' && clock > text && strspn(clock - 1, DIGITS); i++) {
        clock--;
    }
    char date[2 * WORD_SIZE] = "";
    for (char *out = date; text < clock;) {
        char part[WORD_SIZE];
        size_t length = strspn(text, *text <= '9' ? DIGITS : LETTERS);
        *(char *)mempcpy(part, text, length) = '\0';
        if (length > 0 && (*text <= '9' || !words_rank("t at st nd rd th", part))) {
            out = stpcpy(stpcpy(out, out > date ? "/" : ""), strcmp(part, "sept") ? part : "sep");
        }
        text += length > 0 ? length : 1;
    }
    struct moment day = {0};
    for (const char *const *format = FORMATS[order]; *format && !day.time; format++) {
        day = parse_format(date, *format, TIME_DAY);
    }
    return *clock != '\0' ? add_clock(day, clock) : day;
}

static bool parse_zone(const struct reader *r, const char *zone, struct tm *parts)
{
    const char *known =
        strpbrk(zone, DIGITS) ? NULL : words_value(r->any->lists[ZONES], KEYWORD(zone));
    zone += !known && words_rank("utc* gmt*", zone) ? 3 + (zone[3] == ' ') : 0;
    char offset[WORD_SIZE + 1]; /* strptime wants "+2" as "+02" */
    (void)snprintf(offset, sizeof offset, "%.1s%s%s", zone,
                   *zone && strspn(zone + 1, DIGITS) == 1 ? "0" : "", zone + (*zone != '\0'));
    const char *end = strptime(known ? known : offset, "%z", parts);
    return end != NULL && strchr(" \n", *end) && labs(parts->tm_gmtoff) <= 14L * 3600;
}

unsigned dates_orders(const char *text)
{
    const char *folded = FOLDED(text);
    bool any = parse(folded, 0).time;
    return (any || parse(folded, ORDER_DMY).time ? 1U << ORDER_DMY : 0) |
           (any || parse(folded, ORDER_MDY).time ? 1U << ORDER_MDY : 0);
}

void dates_read(struct reader *r, const char *text, const char *clock, const char *zone,
                struct statement_row *row)
{
    const char *folded = FOLDED(text);
    int order = r->options->order;
    struct moment moment = parse(folded, 0);
    if (!moment.time) {
        moment = parse(folded, order ? order : ORDER_DMY);
        struct moment other = order ? moment : parse(folded, ORDER_MDY);
        if (other.time && (!moment.time || r->orders_seen == 1U << ORDER_MDY)) {
            moment = other;
        } else if (other.time && other.seconds != moment.seconds &&
                   r->orders_seen != 1U << ORDER_DMY) {
            FAIL(r, "%s may have its day or its month first, and %s; give --date-order dmy or mdy",
                 QUOTE(text),
                 r->orders_seen ? "other dates use both orders" : "no other date shows which");
        }
    }
    if (!moment.time) {
        FAIL(r,
             "%s is not a date; write it like 2026-03-31, or give another --date-order or "
             "--date-column",
             QUOTE(text));
        return;
    }
    const char *folded_clock = FOLDED(clock);
    moment = moment.time == TIME_DAY && *clock != '\0' ? add_clock(moment, folded_clock) : moment;
    if (!moment.time) {
        FAIL(r, "%s is not a time such as 23:59:00", QUOTE(clock));
        return;
    }
    zone = *moment.zone != '\0' ? moment.zone : zone;
    struct tm parts = {0};
    if (moment.time == TIME_LOCAL && *zone != '\0' && parse_zone(r, FOLDED(zone), &parts)) {
        moment = (struct moment){TIME_INSTANT, moment.seconds - parts.tm_gmtoff, ""};
    } else if (moment.time == TIME_LOCAL && *zone != '\0' && r->options->time_zone == NULL) {
        FAIL(r,
             "the time zone %s is unknown or ambiguous; give --time-zone, such as America/Chicago",
             QUOTE(zone));
    }
    row->time = moment.time;
    row->seconds = moment.seconds;
}
