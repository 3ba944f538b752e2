#include "ledger/reconcile/statement/date_parse.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ledger/reconcile/statement/cell_text.h"

enum {
    DAY_S = 86400,
    DAY_MINUTES = 1440,
    YEAR_FIRST = 1971,
    YEAR_LAST = 2199,
    /* Spreadsheets count days from 1899-12-30. */
    SERIAL_OF_1970 = 25569,
    WORD_SIZE = 16,
    PARTS = 3,
};

/* English, German, French, Spanish, Italian, Portuguese and Dutch. */
static const char *const MONTHS[] = {
    "jan january januar janv janvier ene enero gen gennaio janeiro januari",
    "feb february februar fev fevr fevrier febrero febbraio fevereiro februari",
    "mar march marz mrz mars marzo marco mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio maio mei",
    "jun june juni juin junio giu giugno junho",
    "jul july juli juil juillet julio lug luglio julho",
    "aug august aout ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember decembre dic diciembre dicembre dezembro",
};

static const char FILLERS[] = "t st nd rd th er of de at um mon tue tues wed thu thur thurs fri "
                              "sat sun monday tuesday wednesday thursday friday saturday sunday";

/* Abbreviations that name several zones, such as CST, IST and BST, are left out. */
static const struct {
    const char *names;
    int hours;
} ZONES[] = {
    {"z utc gmt wet", 0}, {"cet mez west", 1}, {"cest mesz eet", 2}, {"eest", 3},     {"jst", 9},
    {"edt", -4},          {"est", -5},         {"mdt", -6},          {"mst pdt", -7}, {"pst", -8},
};

struct spelling {
    int parts[PARTS];
    size_t lengths[PARTS]; /* in digits; 0 for a month's name */
    int count;
    bool has_time;
    int hour, minute;
    int offset_minutes;
};

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static int take_number(const char **text, size_t digits)
{
    int value = 0;
    for (; digits > 0; digits--) {
        value = value * 10 + *(*text)++ - '0';
    }
    return value;
}

static bool from_civil(int year, int month, int date, int32_t *day)
{
    static const int BEFORE[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    if (year < YEAR_FIRST || year > YEAR_LAST || month < 1 || month > 12) {
        return false;
    }
    bool leap = year % 4 == 0 && year != 2100;
    int leap_days = (year - 1969) / 4 - (year > 2100) + (leap && month > 2);
    *day = (year - 1970) * 365 + leap_days + BEFORE[month - 1] + date - 1;
    return date >= 1 && date <= BEFORE[month] - BEFORE[month - 1] + (leap && month == 2);
}

static bool add_part(struct spelling *spelling, int value, size_t length)
{
    if (spelling->count == PARTS) {
        return false;
    }
    spelling->parts[spelling->count] = value;
    spelling->lengths[spelling->count++] = length;
    return true;
}

static bool take_time(const char **text, struct spelling *spelling)
{
    spelling->has_time = true;
    spelling->hour = take_number(text, count_digits(*text));
    if (count_digits(++*text) != 2) {
        return false;
    }
    spelling->minute = take_number(text, 2);
    if (**text == ':') {
        *text += 1 + count_digits(*text + 1);
        *text += **text == '.' || **text == ',' ? 1 + count_digits(*text + 1) : 0;
    }
    return spelling->hour < 24 && spelling->minute < 60;
}

static bool take_offset(const char **text, struct spelling *spelling)
{
    int sign = *(*text)++ == '-' ? -1 : 1;
    size_t digits = count_digits(*text);
    if (digits != 1 && digits != 2 && digits != 4) {
        return false;
    }
    int minutes = 60 * take_number(text, digits == 1 ? 1 : 2);
    *text += **text == ':';
    minutes += count_digits(*text) == 2 ? take_number(text, 2) : 0;
    spelling->offset_minutes = sign * minutes;
    return minutes < DAY_MINUTES;
}

static bool take_word(const char **text, struct spelling *spelling)
{
    char word[WORD_SIZE] = {0};
    for (size_t i = 0; i < WORD_SIZE - 1 && islower((unsigned char)**text); i++) {
        word[i] = *(*text)++;
    }
    if (spelling->has_time && text_rank("am pm", word) >= 0) {
        spelling->hour = spelling->hour % 12 + (word[0] == 'p' ? 12 : 0);
        return true;
    }
    for (size_t i = 0; i < sizeof ZONES / sizeof *ZONES; i++) {
        if (text_rank(ZONES[i].names, word) >= 0) {
            spelling->offset_minutes += spelling->offset_minutes == 0 ? ZONES[i].hours * 60 : 0;
            return true;
        }
    }
    for (int month = 1; month <= 12; month++) {
        if (text_rank(MONTHS[month - 1], word) >= 0) {
            return add_part(spelling, month, 0);
        }
    }
    return text_rank(FILLERS, word) >= 0;
}

static bool take_token(const char **text, struct spelling *spelling)
{
    size_t digits = count_digits(*text);
    if (digits > 0 && digits <= 2 && (*text)[digits] == ':') {
        return !spelling->has_time && take_time(text, spelling);
    }
    if (digits == 8) {
        return add_part(spelling, take_number(text, 4), 4) &&
               add_part(spelling, take_number(text, 2), 2) &&
               add_part(spelling, take_number(text, 2), 2);
    }
    if (digits > 0) {
        return digits <= 4 && add_part(spelling, take_number(text, digits), digits);
    }
    if (islower((unsigned char)**text)) {
        return take_word(text, spelling);
    }
    if (spelling->has_time && spelling->count > 1 && (**text == '+' || **text == '-')) {
        return take_offset(text, spelling);
    }
    int32_t point = text_take(text);
    return point >= 0x80 || strchr(" ,./-'()", point) != NULL;
}

static bool arrange(const struct spelling *spelling, enum date_order order, int32_t *day)
{
    static const struct {
        int year, month, date;
    } PLACES[] = {[ORDER_DMY] = {2, 1, 0}, [ORDER_MDY] = {2, 0, 1}, [ORDER_YMD] = {0, 1, 2}};
    const size_t *lengths = spelling->lengths;
    if (lengths[0] == 4) {
        order = ORDER_YMD;
    } else if (lengths[0] == 0) {
        order = ORDER_MDY;
    } else if (lengths[1] == 0 && (order != ORDER_YMD || lengths[2] == 4)) {
        order = ORDER_DMY;
    }
    size_t year_digits = lengths[PLACES[order].year];
    return (year_digits == 2 || year_digits == 4) && lengths[PLACES[order].date] > 0 &&
           from_civil(spelling->parts[PLACES[order].year] + (year_digits == 2 ? 2000 : 0),
                      spelling->parts[PLACES[order].month], spelling->parts[PLACES[order].date],
                      day);
}

/* A spreadsheet's serial number, or Unix time in seconds or milliseconds. */
static bool parse_count(const char *text, int32_t *day)
{
    size_t digits = count_digits(text);
    const char *rest = text + digits;
    rest += *rest == '.' || *rest == ',' ? 1 + count_digits(rest + 1) : 0;
    if (*rest != '\0' || (digits != 5 && digits != 10 && digits != 13)) {
        return false;
    }
    long long count = strtoll(text, NULL, 10);
    *day =
        (int32_t)(digits == 5 ? count - SERIAL_OF_1970 : count / (digits == 13 ? 1000 : 1) / DAY_S);
    return *day > 0;
}

bool day_parse(const char *folded, enum date_order order, int32_t *day)
{
    if (parse_count(folded, day)) {
        return true;
    }
    struct spelling spelling = {0};
    while (*folded != '\0') {
        if (!take_token(&folded, &spelling)) {
            return false;
        }
    }
    if (spelling.count != PARTS || !arrange(&spelling, order, day)) {
        return false;
    }
    if (spelling.has_time) {
        int minutes = spelling.hour * 60 + spelling.minute - spelling.offset_minutes;
        *day += (minutes >= DAY_MINUTES) - (minutes < 0);
    }
    return true;
}

bool day_parse_iso(const char *text, int32_t *day)
{
    return day_parse(text, ORDER_YMD, day) && strcmp(text, DAY_TEXT(*day)) == 0;
}

const char *day_format(char text[DAY_TEXT_SIZE], int32_t day)
{
    time_t instant = (time_t)day * DAY_S;
    struct tm civil;
    if (day == DAY_NONE || gmtime_r(&instant, &civil) == NULL ||
        strftime(text, DAY_TEXT_SIZE, "%Y-%m-%d", &civil) == 0) {
        text[0] = '\0';
    }
    return text;
}
