#include "engine/variant.h"

#include <assert.h>
#include <string.h>

static const char *const mode_names[MODE_COUNT] = {
    [MODE_CLASSIC] = "classic", [MODE_CENTER] = "center", [MODE_FLAG] = "flag",
    [MODE_FOG] = "fog",         [MODE_HAMMER] = "hammer", [MODE_SHIFTING] = "shifting",
};

static const struct format_rules {
    const char *name;
    int seats;
    int sides; /* seats join the sides in rotation */
} formats[FORMAT_COUNT] = {
    [FORMAT_DUEL] = {.name = "duel", .seats = 2, .sides = 2},
    [FORMAT_TEAMS] = {.name = "teams", .seats = 4, .sides = 2},
    [FORMAT_FOUR] = {.name = "four", .seats = 4, .sides = 4},
};

static const struct format_rules *rules_of(enum format format)
{
    assert((unsigned)format < FORMAT_COUNT);
    return &formats[format];
}

const char *mode_name(enum mode mode)
{
    assert((unsigned)mode < MODE_COUNT);
    return mode_names[mode];
}

bool mode_parse(const char *name, enum mode *mode)
{
    for (int i = 0; i < MODE_COUNT; i++) {
        if (strcmp(name, mode_names[i]) == 0) {
            *mode = (enum mode)i;
            return true;
        }
    }
    return false;
}

const char *format_name(enum format format)
{
    return rules_of(format)->name;
}

bool format_parse(const char *name, enum format *format)
{
    for (int i = 0; i < FORMAT_COUNT; i++) {
        if (strcmp(name, formats[i].name) == 0) {
            *format = (enum format)i;
            return true;
        }
    }
    return false;
}

bool variant_exists(enum mode mode, enum format format)
{
    assert((unsigned)mode < MODE_COUNT);
    return format != FORMAT_TEAMS || mode == MODE_CLASSIC || mode == MODE_CENTER;
}

int format_seats(enum format format)
{
    return rules_of(format)->seats;
}

int format_winners(enum format format)
{
    return rules_of(format)->seats / rules_of(format)->sides;
}

unsigned format_side(enum format format, int seat)
{
    const struct format_rules *rules = rules_of(format);
    assert(seat >= 0 && seat < rules->seats);
    unsigned side = 0;
    for (int member = seat % rules->sides; member < rules->seats; member += rules->sides) {
        side |= 1U << member;
    }
    return side;
}
