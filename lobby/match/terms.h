/* What a match is played under. Terms are fixed when the lobby opens, whatever the settings of the
 * node that runs it later. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/variant.h"
#include "ledger/money/settlement.h"

enum clock_kind {
    CLOCK_KIND_TURN,
    CLOCK_KIND_3M,
    CLOCK_KIND_5M,
    CLOCK_KIND_10M,
};

struct timing {
    int32_t turn_ms;
    int32_t reconnect_ms;   /* how long a seated player may be away */
    int32_t ready_ms;       /* how long the ready check lasts */
    int32_t rtt_max_ms;     /* the slowest median round trip that passes it */
    int32_t silence_ms;     /* after which a socket counts as gone */
    int32_t return_ms;      /* the least time to come back after an incident */
    int32_t outage_void_ms; /* a longer outage voids the match */
};

struct terms {
    int64_t stake;
    enum mode mode;
    enum format format;
    enum clock_kind clock;
    int32_t fee_bps;
    int32_t rules_version;
    struct timing timing;
};

/* What a player is shown before confirming. */
struct quote {
    int64_t pot;
    int64_t fee;
    int64_t payout; /* the least that a winner gets */
};

int terms_seats(const struct terms *terms);
struct pot terms_pot(const struct terms *terms);
struct quote terms_quote(const struct terms *terms);

/* Each seat's time for the whole game, or 0 if the clock has no bank. */
int32_t terms_bank_ms(const struct terms *terms);

/* The time for a turn that begins with `bank_ms`. */
int32_t terms_turn_ms(const struct terms *terms, int32_t bank_ms);

const char *clock_kind_name(enum clock_kind clock);
bool clock_kind_parse(const char *name, enum clock_kind *clock);
