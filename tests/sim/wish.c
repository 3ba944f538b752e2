#include "tests/sim/wish.h"

static struct company draw_company(struct dice *dice, int seats)
{
    struct company company = {.one_device = dice_one_in(dice, 3)};
    company.computers = company.one_device ? 0 : (int)dice_between(dice, 1, seats - 1);
    for (int i = 0; i < company.computers; i++) {
        company.levels[i] = (int)dice_between(dice, 1, COMPUTER_LEVELS);
    }
    company.chooses_seat = company.computers == seats - 1 && dice_one_in(dice, 2);
    company.seat = dice_below(dice, seats);
    return company;
}

struct wish wish_draw(struct dice *dice)
{
    static const int64_t STAKES[] = {0, 0, 25, 99, 333, 500, 1000, 2501};
    static const enum format FORMATS[] = {FORMAT_DUEL, FORMAT_DUEL, FORMAT_TEAMS, FORMAT_FOUR,
                                          FORMAT_FOUR};
    struct wish wish = {.stake = STAKES[dice_below(dice, sizeof STAKES / sizeof STAKES[0])]};
    wish.format = FORMATS[dice_below(dice, sizeof FORMATS / sizeof FORMATS[0])];
    do {
        wish.mode = (enum mode)dice_below(dice, MODE_COUNT);
    } while (!variant_exists(wish.mode, wish.format));
    /* The shortest bank is the likeliest to run out. */
    wish.clock = dice_one_in(dice, 2) ? (enum clock_kind)dice_below(dice, 2)
                                      : (enum clock_kind)dice_below(dice, CLOCK_KIND_10M + 1);
    if (wish.stake == 0 && !dice_one_in(dice, 3)) {
        wish.company = draw_company(dice, format_seats(wish.format));
    }
    return wish;
}
