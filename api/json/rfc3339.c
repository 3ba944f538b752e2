#include "api/json/rfc3339.h"

#include <string.h>
#include <time.h>

enum {
    FIRST_YEAR = 1900,
    SECOND_MS = 1000,
};

/* Each of these moves `*text` past what it takes. */
static bool take_one_of(const char **text, const char *characters)
{
    bool found = **text != '\0' && strchr(characters, **text) != NULL;
    *text += found;
    return found;
}

static bool take_number(const char **text, int digits, int most, int *number)
{
    *number = 0;
    for (int i = 0; i < digits; i++) {
        if (!take_one_of(text, "0123456789")) {
            return false;
        }
        *number = *number * 10 + (*text)[-1] - '0';
    }
    return *number <= most;
}

static bool take_date(const char **text, int64_t *unix_ms)
{
    int year = 0;
    int month = 0;
    int day = 0;
    if (!take_number(text, 4, 9999, &year) || !take_one_of(text, "-") ||
        !take_number(text, 2, 12, &month) || !take_one_of(text, "-") ||
        !take_number(text, 2, 31, &day)) {
        return false;
    }
    /* timegm turns 30 February into a day of March, which gives it away. */
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *unix_ms = (int64_t)timegm(&date) * SECOND_MS;
    return year >= FIRST_YEAR && date.tm_mon == month - 1 && date.tm_mday == day;
}

static bool take_hours_and_minutes(const char **text, int64_t *ms)
{
    int hours = 0;
    int minutes = 0;
    bool ok = take_number(text, 2, 23, &hours) && take_one_of(text, ":") &&
              take_number(text, 2, 59, &minutes);
    *ms = ((int64_t)hours * 60 + minutes) * 60 * SECOND_MS;
    return ok;
}

static bool take_seconds(const char **text, int64_t *ms)
{
    int seconds = 0;
    if (!take_one_of(text, ":") || !take_number(text, 2, 60, &seconds)) {
        return false;
    }
    *ms = (int64_t)seconds * SECOND_MS;
    if (!take_one_of(text, ".")) {
        return true;
    }
    const char *fraction = *text;
    int digit = 0;
    for (int64_t worth_ms = SECOND_MS / 10; take_number(text, 1, 9, &digit); worth_ms /= 10) {
        *ms += digit * worth_ms;
    }
    return *text > fraction;
}

bool rfc3339_parse_date(const char *text, int64_t *unix_ms)
{
    return take_date(&text, unix_ms) && *text == '\0';
}

bool rfc3339_parse_time(const char *text, int64_t *unix_ms)
{
    int64_t minutes_ms = 0;
    int64_t seconds_ms = 0;
    int64_t offset_ms = 0;
    if (!take_date(&text, unix_ms) || !take_one_of(&text, "Tt ") ||
        !take_hours_and_minutes(&text, &minutes_ms) || !take_seconds(&text, &seconds_ms)) {
        return false;
    }
    bool behind = *text == '-';
    if (!take_one_of(&text, "Zz") &&
        !(take_one_of(&text, "+-") && take_hours_and_minutes(&text, &offset_ms))) {
        return false;
    }
    *unix_ms += minutes_ms + seconds_ms + (behind ? offset_ms : -offset_ms);
    return *text == '\0';
}
