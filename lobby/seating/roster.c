#include "lobby/seating/roster.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "engine/base/names.h"

static const char *const ORIGINS[] = {
    [ORIGIN_LOBBY] = "lobby",
    [ORIGIN_QUEUE] = "queue",
    [ORIGIN_ARENA] = "arena",
    [ORIGIN_REMATCH] = "rematch",
};

const char *origin_name(enum origin origin)
{
    return ORIGINS[origin];
}

bool origin_parse(const char *name, enum origin *origin)
{
    int found = NAMES_FIND(ORIGINS, name);
    if (found >= 0) {
        *origin = (enum origin)found;
    }
    return found >= 0;
}

bool username_valid(const char *name)
{
    size_t length = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    return name[length] == '\0' && length >= USERNAME_MIN && length < USERNAME_SIZE;
}

struct roster roster_new(int64_t id, const struct terms *terms)
{
    return (struct roster){.id = id, .status = STATUS_OPEN, .terms = *terms};
}

/* No I, O, 0 or 1, which people confuse. */
static const char ALPHABET[] = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";

void roster_make_private(struct roster *roster, uint64_t entropy)
{
    for (int i = 0; i < LOBBY_CODE_LENGTH; i++) {
        roster->code[i] = ALPHABET[entropy % (sizeof ALPHABET - 1)];
        entropy /= sizeof ALPHABET - 1;
    }
}

bool lobby_code_parse(const char *text, char code[LOBBY_CODE_LENGTH + 1])
{
    int length = 0;
    for (; *text != '\0'; text++) {
        char upper = (char)(*text >= 'a' && *text <= 'z' ? *text - 'a' + 'A' : *text);
        if (strchr(" -\t\r\n", upper) != NULL) {
            continue;
        }
        if (length == LOBBY_CODE_LENGTH || strchr(ALPHABET, upper) == NULL) {
            return false;
        }
        code[length++] = upper;
    }
    code[length] = '\0';
    return length == LOBBY_CODE_LENGTH;
}

bool roster_admits(const struct roster *roster, const char *code)
{
    if (roster->code[0] == '\0') {
        return true;
    }
    char guess[LOBBY_CODE_LENGTH + 1];
    if (code == NULL || !lobby_code_parse(code, guess)) {
        return false;
    }
    /* No early exit, so that timing tells nothing about a guess. */
    int difference = 0;
    for (int i = 0; i < LOBBY_CODE_LENGTH; i++) {
        difference |= guess[i] ^ roster->code[i];
    }
    return difference == 0;
}

int roster_seat_of(const struct roster *roster, int64_t player_id)
{
    for (int seat = 0; seat < roster->count; seat++) {
        if (roster->seats[seat].id == player_id) {
            return seat;
        }
    }
    return SEAT_NONE;
}

unsigned roster_seats_of(const struct roster *roster, int64_t player_id)
{
    unsigned seats = 0;
    for (int seat = 0; seat < roster->count; seat++) {
        seats |= (unsigned)(roster->seats[seat].id == player_id) << seat;
    }
    return seats;
}

unsigned roster_computers(const struct roster *roster)
{
    unsigned seats = 0;
    for (int seat = 0; seat < roster->count; seat++) {
        seats |= (unsigned)(player_computer_level(&roster->seats[seat]) > 0) << seat;
    }
    return seats;
}

unsigned roster_accounts(const struct roster *roster)
{
    unsigned seats = 0;
    for (int seat = 0; seat < roster->count; seat++) {
        seats |= 1U << roster_seat_of(roster, roster->seats[seat].id);
    }
    return seats & ~roster_computers(roster);
}

bool roster_is_invitation(const struct roster *roster)
{
    bool has_guests = __builtin_popcount(roster_accounts(roster)) > 1;
    return roster->code[0] != '\0' && roster->origin == ORIGIN_LOBBY &&
           (roster->status == STATUS_OPEN || (roster->status == STATUS_READYING && has_guests));
}

static enum refusal refuse_unless_lobby(const struct roster *roster)
{
    if (status_is_lobby(roster->status)) {
        return REFUSAL_NONE;
    }
    return roster->status == STATUS_CLOSED ? REFUSAL_LOBBY_CLOSED : REFUSAL_ALREADY_STARTED;
}

static void note_change(struct roster *roster)
{
    enum status status = STATUS_OPEN;
    if (roster->count == 0) {
        status = STATUS_CLOSED;
    } else if (roster->count == terms_seats(&roster->terms)) {
        status = STATUS_READYING;
    }
    status_step(&roster->status, status);
    roster->version++;
}

static struct player computer(int level)
{
    assert(level >= 1 && level <= COMPUTER_LEVELS);
    struct player player = {.id = -level};
    (void)snprintf(player.username, sizeof player.username, "Computer %d", level);
    return player;
}

void roster_open(struct roster *roster, const struct player *player, const struct company *company)
{
    int seats = terms_seats(&roster->terms);
    assert(roster->version == 0 && company->computers < seats);
    roster->count = company->one_device ? seats : 1 + company->computers;
    roster->keeps_order = company->chooses_seat;
    roster->rated = roster->terms.format == FORMAT_DUEL && roster->count == 1 &&
                    roster->code[0] == '\0' && roster->origin == ORIGIN_LOBBY;
    assert(roster->count == 1 || roster->terms.stake == 0);
    assert(!company->chooses_seat || (roster->count == seats && company->seat < seats));

    int own = company->chooses_seat ? company->seat : 0;
    for (int seat = 0; seat < roster->count; seat++) {
        roster->seats[seat] = seat == own || company->one_device
                                  ? *player
                                  : computer(company->levels[seat - (seat > own)]);
    }
    note_change(roster);
}

void roster_open_paired(struct roster *roster, enum origin origin, const struct player *players)
{
    assert(roster->version == 0);
    roster->origin = origin;
    roster->rated = roster->terms.format == FORMAT_DUEL;
    roster->count = terms_seats(&roster->terms);
    memcpy(roster->seats, players, (size_t)roster->count * sizeof *players);
    note_change(roster);
}

void roster_reopen(struct roster *roster, const struct player *player, const struct roster *before)
{
    struct company company = {
        .one_device = roster_seats_of(before, player->id) == (1U << before->count) - 1,
    };
    for (int seat = 0; seat < before->count; seat++) {
        if (player_computer_level(&before->seats[seat]) > 0) {
            company.levels[company.computers++] = player_computer_level(&before->seats[seat]);
        }
    }
    roster->origin = ORIGIN_REMATCH;
    roster->rematch_of = before->id;
    roster_open(roster, player, &company);
    roster->keeps_order = true;
    int64_t ids[SEATS_MAX];
    roster_player_ids(before, ids);
    roster_rotate(roster, ids);
}

void roster_rotate(struct roster *roster, const int64_t before[SEATS_MAX])
{
    for (int seat = 0; seat < roster->count && roster->status == STATUS_READYING; seat++) {
        for (int later = seat + 1; later < roster->count; later++) {
            if (roster->seats[later].id == before[(seat + 1) % roster->count]) {
                struct player moved = roster->seats[later];
                roster->seats[later] = roster->seats[seat];
                roster->seats[seat] = moved;
            }
        }
    }
}

enum refusal roster_consent(struct roster *roster, const struct player *player)
{
    enum refusal refusal = refuse_unless_lobby(roster);
    if (refusal != REFUSAL_NONE) {
        return refusal;
    }
    if (roster_seat_of(roster, player->id) != SEAT_NONE) {
        return REFUSAL_NOT_ELIGIBLE;
    }
    if (roster->status != STATUS_OPEN) {
        return REFUSAL_LOBBY_FULL;
    }
    roster->seats[roster->count++] = *player;
    note_change(roster);
    return REFUSAL_NONE;
}

enum refusal roster_join(struct roster *roster, const struct player *player, const char *code)
{
    bool admitted = roster->origin != ORIGIN_REMATCH && roster_admits(roster, code);
    if (!admitted && roster_seat_of(roster, player->id) == SEAT_NONE) {
        return REFUSAL_WRONG_CODE;
    }
    return roster_consent(roster, player);
}

enum refusal roster_leave(struct roster *roster, int64_t player_id)
{
    int seat = roster_seat_of(roster, player_id);
    if (seat == SEAT_NONE) {
        return roster->status == STATUS_CLOSED ? REFUSAL_LOBBY_CLOSED : REFUSAL_NOT_SEATED;
    }
    enum refusal refusal = refuse_unless_lobby(roster);
    if (refusal == REFUSAL_NONE) {
        roster_unseat(roster, 1U << (unsigned)seat);
    }
    return refusal;
}

void roster_unseat(struct roster *roster, unsigned seats)
{
    assert(seats != 0 && (seats & ~roster_accounts(roster)) == 0);
    const struct roster before = *roster;
    bool anyone_stays = before.origin == ORIGIN_LOBBY && (roster_accounts(&before) & ~seats) != 0;
    roster->count = 0;
    for (int seat = 0; anyone_stays && seat < before.count; seat++) {
        if (!(seats & roster_seats_of(&before, before.seats[seat].id))) {
            roster->seats[roster->count++] = before.seats[seat];
        }
    }
    note_change(roster);
}

void roster_shuffle(struct roster *roster, uint64_t entropy)
{
    assert(roster->status == STATUS_READYING);
    for (uint64_t left = (uint64_t)roster->count; left > 1 && !roster->keeps_order; left--) {
        struct player drawn = roster->seats[entropy % left];
        roster->seats[entropy % left] = roster->seats[left - 1];
        roster->seats[left - 1] = drawn;
        entropy /= left;
    }
}

void roster_player_ids(const struct roster *roster, int64_t ids[SEATS_MAX])
{
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        ids[seat] = seat < roster->count ? roster->seats[seat].id : 0;
    }
}
