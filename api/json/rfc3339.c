#include "api/json/rfc3339.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

enum {
    SECOND_MS = 1000,
    LEAP_SECOND = 60,
};

/* Moves `*text` past what it reads, which must be as long as `shape`: strptime alone would allow
 * spaces and missing zeros. */
static bool take(const char **text, const char *format, const char *shape, struct tm *fields)
{
    size_t length = strlen(shape);
    bool ok = strspn(*text, "0123456789-:") >= length &&
              strptime(*text, format, fields) == *text + length;
    *text += ok ? length : 0;
    return ok;
}

static bool take_one_of(const char **text, const char *characters)
{
    bool found = strspn(*text, characters) > 0;
    *text += found;
    return found;
}

static bool take_date(const char **text, int64_t *unix_ms)
{
    struct tm date = {0};
    bool ok = take(text, "%Y-%m-%d", "YYYY-MM-DD", &date) && date.tm_year >= 0;
    /* timegm turns 30 February into a day of March, which gives it away. */
    int day = date.tm_mday;
    *unix_ms = (int64_t)timegm(&date) * SECOND_MS;
    return ok && date.tm_mday == day;
}

bool rfc3339_parse_date(const char *text, int64_t *unix_ms)
{
    return take_date(&text, unix_ms) && *text == '\0';
}

bool rfc3339_parse_time(const char *text, int64_t *unix_ms)
{
    struct tm time = {0};
    if (!take_date(&text, unix_ms) || !take_one_of(&text, "Tt ") ||
        !take(&text, "%H:%M:%S", "HH:MM:SS", &time) || time.tm_sec > LEAP_SECOND) {
        return false;
    }
    if (*text == '.' && isdigit((uint8_t)text[1])) {
        text++;
        for (int worth_ms = SECOND_MS / 10; isdigit((uint8_t)*text); text++, worth_ms /= 10) {
            *unix_ms += (int64_t)(*text - '0') * worth_ms;
        }
    }
    struct tm offset = {0};
    int sign = *text == '-' ? -1 : 1;
    bool ok = take_one_of(&text, "Zz") ||
              (take_one_of(&text, "+-") && take(&text, "%H:%M", "HH:MM", &offset));
    int64_t hours = time.tm_hour - sign * offset.tm_hour;
    int64_t minutes = hours * 60 + (time.tm_min - sign * offset.tm_min);
    *unix_ms += (minutes * 60 + time.tm_sec) * SECOND_MS;
    return ok && *text == '\0';
}
