/* A date as it is written for people, read as a count of UTC days since 1970-01-01. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DAY_NONE INT32_MIN

enum {
    DAY_TEXT_SIZE = 11
};

enum date_order {
    ORDER_DMY,
    ORDER_MDY,
    ORDER_YMD,
    ORDER_COUNT,
};

/* `folded` comes from text_fold. `order` counts only where the text leaves it open. A time with a
 * zone moves the day to UTC; one without is taken as UTC. */
bool day_parse(const char *folded, enum date_order order, int32_t *day);

/* Accepts YYYY-MM-DD and nothing else. */
bool day_parse_iso(const char *text, int32_t *day);

/* YYYY-MM-DD, or "" for DAY_NONE. */
const char *day_format(char text[DAY_TEXT_SIZE], int32_t day);

/* The text lasts to the end of the enclosing block. */
#define DAY_TEXT(day) day_format((char[DAY_TEXT_SIZE]){0}, (day))
