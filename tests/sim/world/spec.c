#include "tests/sim/world/spec.h"

struct world_spec world_spec_default(void)
{
    return (struct world_spec){
        .nodes = 2,
        .players = 2,
        .timing = {.turn_ms = 90000,
                   .reconnect_ms = 60000,
                   .ready_ms = 20000,
                   .rtt_max_ms = 1000,
                   .silence_ms = 15000,
                   .return_ms = 120000,
                   .outage_void_ms = 600000},
        .fee_bps = 800,
        .invite_ms = 1800000,
        .lease_ms = 5000,
        .database_silence_ms = 2000,
        .stall_ms = 1000,
        .crowd_min = 20,
    };
}

/* Short times make deadlines and faults meet more often. */
static struct timing draw_timing(struct rng *rng)
{
    struct timing timing = {.rtt_max_ms = 1000};
    timing.turn_ms = (int32_t)rng_between(rng, 2000, 30000);
    timing.ready_ms = (int32_t)rng_between(rng, 3000, 20000);
    timing.silence_ms = (int32_t)rng_between(rng, 6000, 15000);
    timing.reconnect_ms = (int32_t)rng_between(rng, 5000, 40000);
    timing.return_ms = timing.silence_ms + timing.reconnect_ms + rng_below(rng, 20000);
    timing.outage_void_ms = (int32_t)rng_between(rng, 40000, 150000);
    return timing;
}

struct world_spec world_spec_draw(struct rng *rng)
{
    struct world_spec spec = world_spec_default();
    spec.nodes = 1 + rng_below(rng, NODES_MAX);
    spec.players = 20 + rng_below(rng, 80);
    spec.commit_window_ms = 8;
    spec.erratic_computer = true;
    if (!rng_one_in(rng, 5)) {
        spec.timing = draw_timing(rng);
        spec.fee_bps = rng_one_in(rng, 2) ? 800 : rng_below(rng, 10001);
        spec.lease_ms = rng_between(rng, 1000, 5000);
        spec.commit_window_ms = rng_between(rng, 0, 20);
        spec.database_silence_ms = rng_between(rng, 1000, 3000);
        spec.invite_ms = rng_between(rng, 5000, 120000);
        spec.stall_ms = rng_between(rng, 500, 1500);
        spec.crowd_min = rng_between(rng, 4, 20);
    }
    spec.database_latency_ms = rng_one_in(rng, 4) ? 40 : 3;
    spec.redial_ms = rng_between(rng, 0, spec.lease_ms / 2);
    spec.lag_ms = rng_between(rng, 5, 150);
    spec.notification_loss_percent = rng_one_in(rng, 3) ? rng_below(rng, 101) : 0;
    spec.fault_every_ms = rng_between(rng, 2000, rng_one_in(rng, 2) ? 10000 : 60000);
    return spec;
}

static struct company draw_company(struct rng *rng, int seats)
{
    struct company company = {.one_device = rng_one_in(rng, 3)};
    company.computers = company.one_device ? 0 : (int)rng_between(rng, 1, seats - 1);
    for (int i = 0; i < company.computers; i++) {
        company.levels[i] = (int)rng_between(rng, 1, COMPUTER_LEVELS);
    }
    company.chooses_seat = company.computers == seats - 1 && rng_one_in(rng, 2);
    company.seat = rng_below(rng, seats);
    return company;
}

struct game_spec game_spec_draw(struct rng *rng)
{
    static const int64_t STAKES[] = {0, 0, 25, 99, 333, 500, 1000, 2501};
    static const enum format FORMATS[] = {FORMAT_DUEL, FORMAT_DUEL, FORMAT_TEAMS, FORMAT_FOUR,
                                          FORMAT_FOUR};
    struct game_spec game = {.stake = STAKES[rng_below(rng, sizeof STAKES / sizeof STAKES[0])]};
    game.format = FORMATS[rng_below(rng, sizeof FORMATS / sizeof FORMATS[0])];
    do {
        game.mode = (enum mode)rng_below(rng, MODE_COUNT);
    } while (!variant_exists(game.mode, game.format));
    /* The shortest bank is the likeliest to run out. */
    game.clock = rng_one_in(rng, 2) ? (enum clock_kind)rng_below(rng, 2)
                                    : (enum clock_kind)rng_below(rng, CLOCK_KIND_10M + 1);
    if (game.stake == 0 && !rng_one_in(rng, 3)) {
        game.company = draw_company(rng, format_seats(game.format));
    }
    game.private = rng_one_in(rng, 4);
    return game;
}
