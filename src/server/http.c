#include "server/http.h"

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "server/limits.h"
#include "server/page.h"
#include "server/routes.h"

#include <civetweb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define API_PREFIX "/api/"
#define JSON_TYPE "application/json"

static const char SAFETY_HEADERS[] =
    "Content-Security-Policy: default-src 'self'; style-src-attr 'unsafe-inline'; img-src 'self' blob: data:; "
    "media-src 'self' blob: data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Cache-Control: no-store\r\n"
    "Referrer-Policy: same-origin\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n";

enum { OK = 200, BAD_REQUEST = 400, FORBIDDEN = 403, NOT_FOUND = 404, CONFLICT = 409, TOO_LARGE = 413, FAILED = 422 };

typedef struct exchange {
    struct mg_connection *connection;
    const struct mg_request_info *head;
    sn_request request;
    int status;
    const char *type;
    bool is_read; /* all of the body, so that the connection can serve again */
} exchange;

static bool is_own_host(const sn_server *server, const char *host) {
    char by_number[32], by_name[32];
    snprintf(by_number, sizeof by_number, "127.0.0.1:%d", server->port);
    snprintf(by_name, sizeof by_name, "localhost:%d", server->port);
    return host && (sn_text_equal(host, by_number) || sn_text_equal_folded(host, by_name));
}

/* Another site can make its own name lead to loopback, or have the browser post to it. */
static bool check_sender(exchange *call, sn_error *err) {
    const sn_server *server = call->request.server;
    const char *origin = mg_get_header(call->connection, "Origin");
    if (!is_own_host(server, mg_get_header(call->connection, "Host")))
        return sn_refuse(&call->request, SN_REFUSED_FORBIDDEN, err, "sinew answers only as 127.0.0.1:%d", server->port);
    if (origin && !(sn_text_starts_with(origin, "http://") && is_own_host(server, origin + strlen("http://"))))
        return sn_refuse(&call->request, SN_REFUSED_FORBIDDEN, err, "sinew answers only its own page");
    return true;
}

/* It takes as long wherever the first wrong letter is. */
static bool is_token(const sn_server *server, const char *given) {
    if (!given || strlen(given) != strlen(server->token)) return false;
    volatile unsigned difference = 0;
    for (size_t i = 0; i < sizeof server->token; i++)
        difference |= (unsigned char)(given[i] ^ server->token[i]);
    return difference == 0;
}

static bool not_found(exchange *call, sn_error *err) {
    call->status = NOT_FOUND;
    return sn_fail(err, SN_ERR_USAGE, "there is no %s %s", call->head->request_method, call->head->local_uri);
}

static bool answer_with_page(exchange *call, sn_error *err) {
    const struct {
        const char *path, *type;
        sn_bytes content;
    } files[] = {{"/", "text/html; charset=utf-8", {sn_web_index_html, sn_web_index_html_size}},
                 {"/app.js", "text/javascript; charset=utf-8", {sn_web_app_js, sn_web_app_js_size}},
                 {"/app.css", "text/css; charset=utf-8", {sn_web_app_css, sn_web_app_css_size}}};
    for (int i = 0; i < SN_COUNT(files); i++) {
        if (!sn_text_equal(call->head->local_uri, files[i].path)) continue;
        call->type = files[i].type;
        call->request.bytes = files[i].content;
        return true;
    }
    return not_found(call, err);
}

static bool is_deeper(const json_t *value, int levels) {
    if (!json_is_array(value) && !json_is_object(value)) return false;
    if (levels == 0) return true;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (is_deeper(json_array_get(value, i), levels - 1)) return true;
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        if (is_deeper(member, levels - 1)) return true;
    }
    return false;
}

static bool read_body(exchange *call, sn_error *err) {
    sn_arena *arena = call->request.arena;
    if (call->head->content_length < 0) return sn_fail(err, SN_ERR_USAGE, "a request must state its length");
    if (call->head->content_length > SN_MAX_REQUEST_SIZE)
        return sn_fail(err, SN_ERR_LIMIT, "the request is larger than the limit of %d MB", SN_MAX_REQUEST_SIZE >> 20);
    size_t size = (size_t)call->head->content_length;
    uint8_t *data = SN_ARRAY(arena, uint8_t, size + 1);
    for (size_t filled = 0; filled < size;) {
        int count = mg_read(call->connection, data + filled, size - filled);
        if (count <= 0) return sn_fail(err, SN_ERR_USAGE, "the request is cut short");
        filled += (size_t)count;
    }
    call->is_read = true;
    call->request.body = sn_json_parse(arena, (sn_bytes){data, size}, err);
    if (!call->request.body) return sn_fail_in(err, "the request");
    return !is_deeper(call->request.body, SN_MAX_REQUEST_DEPTH) ||
           sn_fail(err, SN_ERR_LIMIT, "the request is nested deeper than the limit of %d", SN_MAX_REQUEST_DEPTH);
}

static bool answer_with_route(exchange *call, sn_error *err) {
    sn_request *request = &call->request;
    if (!is_token(request->server, mg_get_header(call->connection, "X-Sinew-Token")))
        return sn_refuse(request, SN_REFUSED_FORBIDDEN, err,
                         "this page is not from the sinew that runs now; open the address that `sinew ui` printed");
    const sn_route *route = sn_route_find(call->head->local_uri + strlen(API_PREFIX));
    if (!route) return not_found(call, err);
    request->notes.arena = request->arena;
    request->locks = sn_arena_child(request->arena);
    request->answer = sn_json_own(request->arena, json_object());
    if (!read_body(call, err) || !sn_route_run(route, request, err)) return false;
    call->type = request->bytes.data ? "application/octet-stream" : JSON_TYPE;
    if (request->bytes.data) return true;
    sn_buffer text = {.arena = request->arena};
    sn_json_write(&text, request->answer, false);
    request->bytes = sn_buffer_bytes(&text);
    return true;
}

static bool answer(void *context, sn_error *err) {
    exchange *call = context;
    const char *method = call->head->request_method;
    if (!check_sender(call, err)) return false;
    if (sn_text_equal(method, "GET")) return answer_with_page(call, err);
    bool is_route = sn_text_equal(method, "POST") && sn_text_starts_with(call->head->local_uri, API_PREFIX);
    return is_route ? answer_with_route(call, err) : not_found(call, err);
}

static void send_answer(const exchange *call, sn_bytes content) {
    enum { PIECE = 1 << 24 };
    if (!call->is_read) mg_disable_connection_keep_alive(call->connection);
    char length[32]; /* on Windows, mg_printf knows no %zu */
    snprintf(length, sizeof length, "%zu", content.size);
    mg_printf(call->connection, "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %s\r\n%s%s\r\n", call->status,
              mg_get_response_code_text(call->connection, call->status), call->type, length,
              call->is_read ? "" : "Connection: close\r\n", SAFETY_HEADERS);
    for (size_t sent = 0; sent < content.size; sent += PIECE)
        if (mg_write(call->connection, content.data + sent, SN_MIN(content.size - sent, PIECE)) <= 0) break;
}

typedef struct failure_kind {
    const char *code;
    int status;
} failure_kind;

static failure_kind kind_of(sn_refusal refusal, sn_status status) {
    if (refusal == SN_REFUSED_FORBIDDEN) return (failure_kind){"forbidden", FORBIDDEN};
    if (refusal == SN_REFUSED_CHANGED) return (failure_kind){"changed", CONFLICT};
    if (refusal == SN_REFUSED_EXISTS) return (failure_kind){"exists", CONFLICT};
    if (status == SN_ERR_LIMIT) return (failure_kind){"limit", TOO_LARGE};
    return status == SN_ERR_USAGE ? (failure_kind){"usage", BAD_REQUEST} : (failure_kind){"input", FAILED};
}

/* It takes nothing from the arena, which may be what ran out. */
static void send_failure(exchange *call, const sn_error *err) {
    failure_kind kind = kind_of(call->request.refusal, err->status);
    json_t *body = json_pack("{so ss sO?}", "error", sn_json_text(err->message), "code", kind.code, "result",
                             call->request.failed_check);
    char *text = json_dumps(body, JSON_COMPACT);
    if (call->status == OK) call->status = kind.status;
    call->type = JSON_TYPE;
    send_answer(call, sn_bytes_of_text(text ? text : "{}"));
    free(text);
    json_decref(body);
}

static void serve_on_second_thread(void *context, int index) {
    if (index == 0) return;
    exchange *call = context;
    sn_error err;
    bool is_answered = sn_arena_guard(call->request.arena, answer, call, &err);
    sn_arena_free(call->request.locks);
    if (is_answered)
        send_answer(call, call->request.bytes);
    else
        send_failure(call, &err);
}

/* civetweb's own threads have 100 kB of stack, which is too little for a job. */
static bool serve(void *context, sn_error *err) {
    (void)err;
    sn_run_in_parallel(((exchange *)context)->request.arena, 2, serve_on_second_thread, context);
    return true;
}

static int take_request(struct mg_connection *connection) {
    const struct mg_request_info *head = mg_get_request_info(connection);
    exchange call = {connection,
                     head,
                     {.arena = sn_arena_root(SN_MAX_MEMORY), .server = head->user_data},
                     OK,
                     .is_read = head->content_length <= 0 && !mg_get_header(connection, "Transfer-Encoding")};
    sn_error err = {SN_ERR_LIMIT, "out of memory"};
    if (!head->local_uri) err = (sn_error){SN_ERR_USAGE, "the request names no path"};
    if (!head->local_uri || !call.request.arena || !sn_arena_guard(call.request.arena, serve, &call, &err))
        send_failure(&call, &err);
    sn_arena_free(call.request.arena);
    return call.status;
}

typedef struct listener {
    struct mg_context *context;
    int port;
} listener;

/* civetweb notices that it is to stop only when a connection comes, or after two seconds. So the second thread knocks
 * until the door is shut. */
static void stop_or_knock(void *context, int index) {
    static const double PAUSE_SECONDS = 0.005;
    const listener *self = context;
    if (index == 0) mg_stop(self->context);
    for (int knocks = 0; index == 1 && knocks < 10; knocks++) {
        sn_clock_sleep(PAUSE_SECONDS);
        char refusal[256];
        struct mg_connection *knock = mg_connect_client("127.0.0.1", self->port, 0, refusal, sizeof refusal);
        if (!knock) return;
        mg_close_connection(knock);
    }
}

static void stop_listening(void *resource) {
    sn_arena *arena = sn_arena_root(SN_MAX_MEMORY); /* its first block has room for two threads */
    if (arena)
        sn_run_in_parallel(arena, 2, stop_or_knock, resource);
    else
        stop_or_knock(resource, 0);
    sn_arena_free(arena);
    mg_exit_library();
}

bool sn_http_listen(sn_arena *arena, sn_server *server, int port, sn_error *err) {
    /* A browser keeps six connections open, and each has a thread for as long. */
    const char *options[] = {"listening_ports",
                             sn_text_format(arena, "127.0.0.1:%d", port),
                             "num_threads",
                             "32",
                             "enable_keep_alive",
                             "yes",
                             "keep_alive_timeout_ms",
                             "5000",
                             "tcp_nodelay",
                             "1",
                             NULL};
    listener *self = SN_NEW(arena, listener);
    mg_init_library(0);
    struct mg_context *context = mg_start(&(struct mg_callbacks){.begin_request = take_request}, server, options);
    if (!context) {
        mg_exit_library();
        return sn_fail(err, SN_ERR_FILE, "cannot listen on port %d; choose another with --port, or leave that out",
                       port);
    }
    struct mg_server_port bound = {0};
    mg_get_server_ports(context, 1, &bound);
    *self = (listener){context, bound.port};
    sn_arena_defer(arena, stop_listening, self);
    server->port = bound.port;
    return true;
}
