#include "ops/loadgen/pace.h"

#include "ops/loadgen/duel.h"

static int64_t slot_due_ns(const struct load *load, int64_t slot)
{
    return load->pace_began_ns + slot * NS_PER_S / load->plan->rate;
}

int64_t pace_due_ns(const struct duel *duel, int offer)
{
    return slot_due_ns(duel->load, (int64_t)offer * duel->load->plan->matches + duel->index);
}

int64_t pace_window_start_ns(const struct load *load)
{
    return load->pace_began_ns + load->plan->warm_up_s * NS_PER_S;
}

int64_t pace_window_end_ns(const struct load *load)
{
    return pace_window_start_ns(load) + load->plan->window_s * NS_PER_S;
}

bool pace_in_window(const struct load *load, int64_t at_ns)
{
    return at_ns >= pace_window_start_ns(load) && at_ns < pace_window_end_ns(load);
}

/* Spreads them evenly over the rotation. */
static bool is_to_expire(const struct duel *duel)
{
    const struct load_plan *plan = duel->load->plan;
    return (int64_t)duel->index * plan->expiring % plan->matches < plan->expiring;
}

void pace_offer(struct load *load, int64_t until_ns)
{
    for (; slot_due_ns(load, load->next_slot) < until_ns; load->next_slot++) {
        struct duel *duel = &load->duels[load->next_slot % load->plan->matches];
        if (duel->expiring) {
            continue;
        }
        bool counts = pace_in_window(load, slot_due_ns(load, load->next_slot));
        load->tally.offered += counts;
        duel_offer(duel, counts && is_to_expire(duel));
    }
}
