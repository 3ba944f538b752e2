#include "tests/integration/auth/site.h"

#include <stdio.h>
#include <stdlib.h>

static void give_up(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    abort();
}

static void on_overdue(uv_timer_t *timer)
{
    (void)timer;
    give_up("the test waited too long");
}

void site_open(struct site *site,
               void (*on_request)(void *context, uint64_t id, const struct http_request *request),
               void *context)
{
    uv_loop_init(&site->loop);
    uv_timer_init(&site->loop, &site->watchdog);
    uv_timer_start(&site->watchdog, on_overdue, SITE_PATIENCE_MS, 0);
    const struct net_server_options options = {.listen = "127.0.0.1:0",
                                               .limits.close_ms = 1,
                                               .context = context,
                                               .on_request = on_request};
    char error[NET_ERROR_BYTES];
    site->server = net_server_start(&site->loop, &options, error);
    if (site->server == NULL) {
        give_up(error);
    }
    snprintf(site->url, sizeof site->url, "http://%s", net_server_address(site->server));
}

void site_await(struct site *site, const int *count, int goal)
{
    while (*count < goal) {
        uv_run(&site->loop, UV_RUN_ONCE);
    }
}

void site_close(struct site *site)
{
    net_server_close(site->server, NULL);
    uv_unref((uv_handle_t *)&site->watchdog);
    uv_run(&site->loop, UV_RUN_DEFAULT);
    uv_close((uv_handle_t *)&site->watchdog, NULL);
    uv_run(&site->loop, UV_RUN_DEFAULT);
    net_server_free(site->server);
    if (uv_loop_close(&site->loop) != 0) {
        give_up("a handle was left open");
    }
}
