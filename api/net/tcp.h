/* The system calls on TCP sockets that are made directly, and not through libuv. None blocks. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <uv.h>

enum {
    TCP_LISTEN_BACKLOG = 4096
};

struct tcp_listener {
    int descriptor; /* the caller's to close */
    uint16_t port;
    char address[INET6_ADDRSTRLEN + sizeof "[]:65535"];
};

/* IPV4:PORT, [IPV6]:PORT, or localhost:PORT for 127.0.0.1. Nothing is looked up. */
bool tcp_parse_address(const char *text, struct sockaddr_storage *address);

/* Binds and listens on such an address. Returns NULL, or why it could not. */
const char *tcp_listen(struct tcp_listener *listener, const char *address);

/* The IP address of the other end, or "" if it has gone. IPv4 reads the same on an IPv6 socket. */
void tcp_name_peer(const uv_tcp_t *tcp, char name[INET6_ADDRSTRLEN]);

/* Returns how many bytes it read, which is 0 if none has come, or UV_EOF, or a libuv error. */
ssize_t tcp_receive(const uv_tcp_t *tcp, char *data, size_t room_bytes);

/* Sets `*at_ms` to the earliest that the last bytes may have come, by uv_hrtime, if it is known. */
void tcp_last_arrival(const uv_tcp_t *tcp, int64_t *at_ms);

/* As uv_try_write, whose write() first goes through the checks that the kernel makes on files. */
int tcp_send(const uv_tcp_t *tcp, const char *data, size_t bytes);

bool tcp_end_output(const uv_tcp_t *tcp);
