#include "tests/sim/plan.h"

struct plan plan_default(void)
{
    return (struct plan){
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
        .lease_ms = 5000,
        .database_silence_ms = 2000,
        .stall_ms = 1000,
        .crowd_min = 20,
    };
}

/* Short times make deadlines and faults meet more often. */
static struct timing draw_timing(struct dice *dice)
{
    struct timing timing = {.rtt_max_ms = 1000};
    timing.turn_ms = (int32_t)dice_between(dice, 2000, 30000);
    timing.ready_ms = (int32_t)dice_between(dice, 3000, 20000);
    timing.silence_ms = (int32_t)dice_between(dice, 6000, 15000);
    timing.reconnect_ms = (int32_t)dice_between(dice, 5000, 40000);
    timing.return_ms = timing.silence_ms + timing.reconnect_ms + dice_below(dice, 20000);
    timing.outage_void_ms = (int32_t)dice_between(dice, 40000, 150000);
    return timing;
}

struct plan plan_draw(struct dice *dice)
{
    struct plan plan = plan_default();
    plan.nodes = 1 + dice_below(dice, NODES_MAX);
    plan.players = 20 + dice_below(dice, 80);
    plan.commit_window_ms = 8;
    plan.erratic_computer = true;
    if (!dice_one_in(dice, 5)) {
        plan.timing = draw_timing(dice);
        plan.fee_bps = dice_one_in(dice, 2) ? 800 : dice_below(dice, 10001);
        plan.lease_ms = dice_between(dice, 1000, 5000);
        plan.commit_window_ms = dice_between(dice, 0, 20);
        plan.database_silence_ms = dice_between(dice, 1000, 3000);
        plan.stall_ms = dice_between(dice, 500, 1500);
        plan.crowd_min = dice_between(dice, 4, 20);
    }
    plan.database_latency_ms = dice_one_in(dice, 4) ? 40 : 3;
    plan.redial_ms = dice_between(dice, 0, plan.lease_ms / 2);
    plan.lag_ms = dice_between(dice, 5, 150);
    plan.hint_loss_percent = dice_one_in(dice, 3) ? dice_below(dice, 101) : 0;
    plan.fault_every_ms = dice_between(dice, 2000, dice_one_in(dice, 2) ? 10000 : 60000);
    return plan;
}
