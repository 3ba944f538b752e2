/* A player's list of their matches, joined as text from stored summaries.
 *
 *     list -> (load a few -> replay off the loop -> store their summaries)* -> reply
 *
 * A match lacks a summary while it is played, and until the first list after that. One that does
 * not replay is left out. */
#include <stdlib.h>

#include "api/json/views.h"
#include "api/net/buffer.h"
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "api/routes/stored_matches.h"
#include "api/state.h"
#include "engine/base/memory.h"
#include "lobby/store/catalog.h"

/* What one round may load, so that it holds neither a connection nor the loop for long. */
enum {
    ROUND_MATCHES_MAX = 25,
    ROUND_EVENTS_MAX = 2000,
};

struct item {
    int64_t match_id;
    int64_t event_count;
    char *text; /* NULL until it is known */
};

struct history {
    struct item items[PAGE_SIZE_MAX];
    int count;
    bool has_more;
    int next; /* the first item that has not had its round */
    struct item *round[ROUND_MATCHES_MAX];
};

static void load_round(struct rest_request *request);

static void free_history(void *state)
{
    struct history *history = state;
    for (int i = 0; i < history->count; i++) {
        free(history->items[i].text);
    }
    free(history);
}

static void reply(struct rest_request *request)
{
    const struct history *history = request->state;
    struct buffer text = {0};
    const char *comma = "";
    buffer_append_text(&text, "{\"items\":[");
    for (int i = 0; i < history->count; i++) {
        if (history->items[i].text != NULL) {
            buffer_append_text(&text, comma);
            buffer_append_text(&text, history->items[i].text);
            comma = ",";
        }
    }
    if (history->has_more) {
        char id[ID_TEXT_SIZE];
        buffer_printf(&text, "],\"next\":\"%s\"}",
                      id_format(ID_MATCH, history->items[history->count - 1].match_id, id));
    } else {
        buffer_append_text(&text, "],\"next\":null}");
    }
    request_reply_text(request, text.data);
    buffer_release(&text);
}

static void on_stored(struct rest_request *request, const PGresult *rows)
{
    (void)rows;
    load_round(request);
}

static void on_replayed(struct rest_request *request, const struct stored_match *matches, int count)
{
    const struct history *history = request->state;
    struct buffer ended = {0};
    for (int i = 0; i < count; i++) {
        if (matches[i].view == NULL) {
            continue;
        }
        history->round[i]->text = reply_text(json_incref(matches[i].view));
        if (matches[i].record.roster.status == STATUS_ENDED) {
            buffer_append_text(&ended, ended.bytes == 0 ? "[" : ",");
            buffer_append_text(&ended, history->round[i]->text);
        }
    }
    if (ended.bytes > 0) {
        buffer_append_text(&ended, "]");
        catalog_store_summaries(request_write(request, on_stored), ended.data);
    } else {
        load_round(request);
    }
    buffer_release(&ended);
}

static void on_loaded(struct rest_request *request, const PGresult *rows)
{
    stored_matches_replay(request, rows, on_replayed);
}

static void load_round(struct rest_request *request)
{
    struct history *history = request->state;
    int64_t ids[ROUND_MATCHES_MAX];
    size_t count = 0;
    int64_t events = 0;
    for (; history->next < history->count && count < ROUND_MATCHES_MAX; history->next++) {
        struct item *item = &history->items[history->next];
        if (item->text != NULL) {
            continue;
        }
        events += item->event_count;
        if (count > 0 && events > ROUND_EVENTS_MAX) {
            break;
        }
        history->round[count] = item;
        ids[count++] = item->match_id;
    }
    if (count > 0) {
        catalog_find_each(request_read(request, on_loaded), ids, count);
    } else {
        reply(request);
    }
}

static void on_listed(struct rest_request *request, const PGresult *rows)
{
    struct history *history = memory_zeroed(1, sizeof *history);
    request->state = history;
    request->free_state = free_history;
    history->has_more = PQntuples(rows) > request->page_size;
    history->count = history->has_more ? request->page_size : PQntuples(rows);
    for (int row = 0; row < history->count; row++) {
        struct history_entry entry = catalog_read_history(rows, row);
        history->items[row] =
            (struct item){entry.match_id, entry.event_count,
                          entry.summary != NULL ? memory_copy_text(entry.summary) : NULL};
    }
    load_round(request);
}

void get_history(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_MATCH, &page)) {
        const char *socket_url = API(request)->socket_url;
        json_t *invite_url = view_invite_url(socket_url, "");
        catalog_history(request_read(request, on_listed), request->caller.player.id, page.before,
                        page.size + 1, socket_url, json_string_value(invite_url));
        json_decref(invite_url);
    }
}
