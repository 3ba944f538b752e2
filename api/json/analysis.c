#include "api/json/analysis.h"

#include "api/json/views.h"

enum {
    CHANCE_DIGITS = 3
};

static double share(int chance)
{
    return (double)chance / CHANCE_CERTAIN;
}

static char *text_of(json_t *list)
{
    char *text = json_dumps(list, JSON_COMPACT | JSON_REAL_PRECISION(CHANCE_DIGITS));
    json_decref(list);
    return text;
}

char *review_text(const struct played_duel *duel, const struct reviewed_move *review)
{
    json_t *list = json_array();
    for (int ply = 0; ply < duel->count; ply++) {
        json_array_append_new(list, json_pack("{s:i, s:i, s:o, s:o, s:f, s:f}", "ply", ply, "seat",
                                              review[ply].seat, "move", view_move(duel->moves[ply]),
                                              "best", view_move(review[ply].best), "chance",
                                              share(review[ply].chance), "loss",
                                              share(review[ply].loss)));
    }
    return text_of(list);
}

char *help_signs_text(const struct help_signs *signs)
{
    json_t *list = json_array();
    for (const struct help_position *p = signs->positions; p < signs->positions + signs->count;
         p++) {
        json_array_append_new(
            list, json_pack("{s:i, s:o, s:o, s:f, s:I, s:b, s:b, s:i, s:i}", "ply", p->ply, "move",
                            view_move(p->move), "best", view_move(p->best), "loss", share(p->loss),
                            "key", (json_int_t)p->key, "hard", p->is_hard, "mistake", p->is_mistake,
                            "same_engine", p->same_engine, "any_engine", p->any_engine));
    }
    return text_of(list);
}
