/* Opening a listening socket, and naming the ends of a connection. */
#pragma once

#include <netinet/in.h>
#include <stddef.h>
#include <stdint.h>
#include <uv.h>

enum {
    LISTENER_BACKLOG = 4096
};

struct listener {
    int descriptor; /* the caller's to close */
    uint16_t port;
    char address[INET6_ADDRSTRLEN + sizeof "[]:65535"];
};

/* Binds and listens. Returns NULL, or why it could not. Nothing is looked up: the host is a
 * numeric address, or "localhost" for 127.0.0.1. */
const char *listener_open(struct listener *listener, const char *address);

/* The IP address of the other end, or "" if it has gone. IPv4 reads the same on an IPv6 socket. */
void listener_name_peer(const uv_tcp_t *tcp, char name[INET6_ADDRSTRLEN]);
