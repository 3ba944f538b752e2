#include "api/allowances.h"

#include <endian.h>

#include "api/state.h"
#include "api/ws/message_fast.h"
#include "engine/base/instant.h"

/* An address is the first half of an IPv6 address, or begins with zeros. The other clients are
 * numbered within ff00::/8, which is multicast and so nobody's source. */
enum client_kind {
    CLIENT_LOCALHOST = 0xff00, /* ::1, whose address is 0 */
    CLIENT_PLAYER,
    CLIENT_STAFF,
    CLIENT_PROXY,
};

enum {
    KIND_SHIFT = 48,
    CHARGE_MAX = 1000000,
    LOOK_UPS_AVERAGED = 16,
    LOOK_UP_MAX_US = 100000,
};

static uint64_t client_of(enum client_kind kind, int64_t id)
{
    return htobe64((uint64_t)kind << KIND_SHIFT | (uint64_t)id);
}

uint64_t client_of_address(uint64_t address)
{
    return address != 0 ? address : client_of(CLIENT_LOCALHOST, 0);
}

uint64_t client_of_player(int64_t player_id)
{
    return client_of(CLIENT_PLAYER, player_id);
}

uint64_t client_of_asker(const struct asker *asker)
{
    const struct path_cuts *trail = &asker->trail;
    return trail->player_id != 0   ? client_of_player(trail->player_id)
           : trail->member_id != 0 ? client_of(CLIENT_STAFF, trail->member_id)
                                   : client_of_address(asker->visitor.address);
}

/* Staff ids are made negative, to share one limiter with players'. 0 if there is none yet. */
static uint64_t account_of(const struct asker *asker)
{
    return (uint64_t)(asker->trail.player_id - asker->trail.member_id);
}

static int charge(struct limiter *limiter, uint64_t key, uint64_t more)
{
    return limiter_charge(limiter, key, more < CHARGE_MAX ? (int)more : CHARGE_MAX, api_now_ms());
}

/* A refusal costs as much as a cheap reply. Holding it back stops that connection meanwhile, and
 * stops nobody else: a proxy gives a connection to another client only after the reply. */
static bool admit(struct asker *asker, struct limiter *limiter, uint64_t key, int parts)
{
    int64_t now_ms = api_now_ms();
    if (asker->server != asker->api->server || limiter_allow_part(limiter, key, parts, now_ms)) {
        return true;
    }
    if (!limiter_allow(&asker->api->limits.excess, client_of_asker(asker), now_ms)) {
        asker->delay_ms = ALLOWANCE_DELAY_MS;
    }
    return false;
}

bool allowances_admit_address(struct asker *asker, int parts)
{
    return admit(asker, &asker->api->limits.addresses, asker->visitor.address, parts);
}

bool allowances_admit_account(struct asker *asker)
{
    return admit(asker, &asker->api->limits.accounts, account_of(asker), 1);
}

bool allowances_admit_or_refuse(struct asker *asker, int parts)
{
    bool admitted = allowances_admit_address(asker, parts);
    if (!admitted) {
        reply_problem(asker, problem_of(PROBLEM_RATE_LIMITED), NULL);
    }
    return admitted;
}

void allowances_charge_account(const struct asker *asker, uint64_t more)
{
    charge(&asker->api->limits.accounts, account_of(asker), more);
}

void allowances_charge(const struct asker *asker, uint64_t more)
{
    struct api *api = asker->api;
    /* An account takes no more from its neighbours than its own allowance. */
    if (account_of(asker) != 0) {
        more = (uint64_t)charge(&api->limits.accounts, account_of(asker), more);
    }
    if (asker->server == api->server) {
        charge(&api->limits.addresses, asker->visitor.address, more);
    }
}

void allowances_note_look_up(struct api *api, uint64_t cost_us)
{
    int64_t sample_us = min_ms((int64_t)cost_us, LOOK_UP_MAX_US);
    api->limits.look_up_us += (sample_us - api->limits.look_up_us) / LOOK_UPS_AVERAGED;
}

void allowances_charge_statement(const struct asker *asker, uint64_t cost_us)
{
    int64_t each_us =
        max_ms(ALLOWANCE_DATABASE_US, ALLOWANCE_LOOK_UPS * asker->api->limits.look_up_us);
    int64_t more = min_ms((int64_t)cost_us, ALLOWANCE_STATEMENT_MAX_US) / each_us;
    allowances_charge(asker, (uint64_t)more);
}

static uint64_t client_of_peer(void *context, const char *peer)
{
    const struct api *api = context;
    struct ip ip;
    return client_address_is_proxy(&api->options.front, peer, &ip)
               ? client_of(CLIENT_PROXY, 0)
               : client_of_address(ip_subscriber(ip));
}

/* A socket's work never counts against its account's messages, so it cannot cost a seat. */
static void charge_client(struct api *api, uint64_t client, uint64_t more)
{
    uint64_t kind = be64toh(client) >> KIND_SHIFT;
    if (kind == CLIENT_PLAYER) {
        charge(&api->limits.accounts, be64toh(client) - (kind << KIND_SHIFT), more);
    } else if (kind != CLIENT_PROXY) {
        charge(&api->limits.addresses, kind == CLIENT_LOCALHOST ? 0 : client, more);
    }
}

static void on_cost(void *context, uint64_t client, uint64_t cpu_us)
{
    charge_client(context, client, cpu_us / ALLOWANCE_LOOP_US);
}

static void on_overhead(void *context, uint64_t client)
{
    charge_client(context, client, 1);
}

/* The address's rate closes only a socket that lingers without `auth`: any other may be a seated
 * player's, on its way back. */
static void on_frame(void *context, void *socket, bool opening)
{
    struct api *api = context;
    struct session *session = socket;
    int64_t now_ms = api_now_ms();
    bool allowed = session->match_id != 0 ||
                   limiter_allow_part(&api->limits.addresses, session->address,
                                      ALLOWANCE_LIGHT_PARTS, now_ms) ||
                   opening || session->token_check != NULL;
    if (session->player_id != 0) {
        allowed = limiter_allow_part(&api->limits.messages, (uint64_t)session->player_id,
                                     ALLOWANCE_LIGHT_PARTS, now_ms);
    }
    if (!allowed) {
        session_turn_away(session, PROBLEM_RATE_LIMITED);
    }
}

static bool is_urgent(const struct websocket_message *raw)
{
    struct message message;
    return skim_message(raw, &message);
}

struct net_sharing allowances_sharing(void)
{
    return (struct net_sharing){client_of_peer, on_cost, on_overhead, on_frame, is_urgent};
}
