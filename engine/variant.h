/* Which game is played: a mode sets the rules, a format sets the seats and their sides. */
#pragma once

#include <stdbool.h>

enum {
    SEATS_MAX = 4,
    SEAT_NONE = -1,
    RULES_VERSION = 1
};

enum mode {
    MODE_CLASSIC,
    MODE_CENTER,
    MODE_FLAG,
    MODE_FOG,
    MODE_HAMMER,
    MODE_SHIFTING,
};

enum format {
    FORMAT_DUEL,
    FORMAT_TEAMS,
    FORMAT_FOUR,
};

/* Apart from the enums, so that a switch need not name them. */
enum {
    MODE_COUNT = MODE_SHIFTING + 1,
    FORMAT_COUNT = FORMAT_FOUR + 1,
};

/* Names are static. Parsing takes the exact name, and changes nothing on failure. */
const char *mode_name(enum mode mode);
bool mode_parse(const char *name, enum mode *mode);
const char *format_name(enum format format);
bool format_parse(const char *name, enum format *format);

/* Not every mode is played in teams. */
bool variant_exists(enum mode mode, enum format format);

int format_seats(enum format format);

/* How many seats share a win. */
int format_winners(enum format format);

/* A bit for each seat that wins when `seat` does, itself included. */
unsigned format_side(enum format format, int seat);
