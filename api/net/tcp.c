#include "api/net/tcp.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    /* The coarsest that the kernel keeps time. */
    KERNEL_TICK_MS = 10
};

union address {
    struct sockaddr_storage storage;
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

bool tcp_parse_address(const char *text, struct sockaddr_storage *address)
{
    const char *colon = strrchr(text, ':');
    char host[INET6_ADDRSTRLEN + 2];
    if (colon == NULL || colon - text >= (ptrdiff_t)sizeof host || !isdigit((uint8_t)colon[1])) {
        return false;
    }
    char *end = NULL;
    unsigned long port = strtoul(colon + 1, &end, 10);
    if (*end != '\0' || port > UINT16_MAX) {
        return false;
    }
    int length = snprintf(host, sizeof host, "%.*s", (int)(colon - text), text);
    *address = (struct sockaddr_storage){0};
    if (host[0] == '[' && host[length - 1] == ']') {
        host[length - 1] = '\0';
        return uv_ip6_addr(host + 1, (int)port, (struct sockaddr_in6 *)address) == 0;
    }
    const char *ip = strcasecmp(host, "localhost") == 0 ? "127.0.0.1" : host;
    return uv_ip4_addr(ip, (int)port, (struct sockaddr_in *)address) == 0;
}

static void name_host(const union address *address, char name[INET6_ADDRSTRLEN])
{
    enum {
        MAPPED_IPV4_OFFSET = 12
    };
    const struct in6_addr *v6 = &address->v6.sin6_addr;
    if (address->any.sa_family == AF_INET) {
        inet_ntop(AF_INET, &address->v4.sin_addr, name, INET6_ADDRSTRLEN);
    } else if (IN6_IS_ADDR_V4MAPPED(v6)) {
        inet_ntop(AF_INET, &v6->s6_addr[MAPPED_IPV4_OFFSET], name, INET6_ADDRSTRLEN);
    } else {
        inet_ntop(AF_INET6, v6, name, INET6_ADDRSTRLEN);
    }
}

static void describe(struct tcp_listener *listener, const union address *address)
{
    char host[INET6_ADDRSTRLEN];
    name_host(address, host);
    bool is_v4 = address->any.sa_family == AF_INET;
    listener->port = ntohs(is_v4 ? address->v4.sin_port : address->v6.sin6_port);
    snprintf(listener->address, sizeof listener->address,
             strchr(host, ':') != NULL ? "[%s]:%u" : "%s:%u", host, listener->port);
}

/* Plain system calls: a libuv handle that failed to bind would need a loop turn to close. */
const char *tcp_listen(struct tcp_listener *listener, const char *address)
{
    union address bound = {0};
    if (!tcp_parse_address(address, &bound.storage)) {
        return "expected IPV4:PORT, [IPV6]:PORT or localhost:PORT";
    }
    int descriptor = socket(bound.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0) {
        return uv_strerror(uv_translate_sys_error(errno));
    }
    const int on = 1;
    socklen_t bytes = bound.any.sa_family == AF_INET ? sizeof bound.v4 : sizeof bound.v6;
    if (setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) < 0 ||
        bind(descriptor, &bound.any, bytes) < 0 || listen(descriptor, TCP_LISTEN_BACKLOG) < 0 ||
        getsockname(descriptor, &bound.any, &bytes) < 0) {
        int error = uv_translate_sys_error(errno);
        close(descriptor);
        return uv_strerror(error);
    }
    listener->descriptor = descriptor;
    describe(listener, &bound);
    return NULL;
}

void tcp_name_peer(const uv_tcp_t *tcp, char name[INET6_ADDRSTRLEN])
{
    union address peer;
    int bytes = sizeof peer;
    name[0] = '\0';
    if (uv_tcp_getpeername(tcp, &peer.any, &bytes) == 0) {
        name_host(&peer, name);
    }
}

ssize_t tcp_receive(const uv_tcp_t *tcp, char *data, size_t room_bytes)
{
    uv_os_fd_t descriptor;
    int error = uv_fileno((const uv_handle_t *)tcp, &descriptor);
    if (error < 0) {
        return error;
    }
    ssize_t bytes = recv(descriptor, data, room_bytes, MSG_DONTWAIT);
    if (bytes >= 0) {
        return bytes > 0 ? bytes : UV_EOF;
    }
    return errno == EINTR || errno == EAGAIN ? 0 : uv_translate_sys_error(errno);
}

void tcp_last_arrival(const uv_tcp_t *tcp, int64_t *at_ms)
{
    uv_os_fd_t descriptor;
    struct tcp_info info;
    socklen_t size = sizeof info;
    int64_t now_ms = (int64_t)(uv_hrtime() / 1000000);
    if (uv_fileno((const uv_handle_t *)tcp, &descriptor) == 0 &&
        getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &size) == 0) {
        *at_ms = now_ms - info.tcpi_last_data_recv - KERNEL_TICK_MS;
    }
}

int tcp_send(const uv_tcp_t *tcp, const char *data, size_t bytes)
{
    uv_os_fd_t descriptor;
    int error = uv_fileno((const uv_handle_t *)tcp, &descriptor);
    if (error < 0) {
        return error;
    }
    ssize_t sent = send(descriptor, data, bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
        return (int)sent;
    }
    return errno == EINTR || errno == ENOBUFS ? UV_EAGAIN : uv_translate_sys_error(errno);
}

bool tcp_end_output(const uv_tcp_t *tcp)
{
    uv_os_fd_t descriptor;
    return uv_fileno((const uv_handle_t *)tcp, &descriptor) == 0 &&
           shutdown(descriptor, SHUT_WR) == 0;
}
