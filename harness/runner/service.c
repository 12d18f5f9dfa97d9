#include "harness/runner/service.h"

#include "harness/base/base.h"
#include "harness/runner/channel.h"
#include "harness/runner/request.h"

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#define MAX_DEPTH 16
#define MAX_SPANS 20000

typedef struct open_phase {
    char name[QC_PHASE_CAPACITY];
    double start;
} open_phase;

struct qc_server {
    const qc_service *service;
    void *state;
    qc_observer observer;
    qc_board *board;
    open_phase phases[MAX_DEPTH + 1]; /* the first stands for no phase */
    size_t depth;                     /* may pass MAX_DEPTH; those phases are only counted */
    size_t latest;                    /* the depth of the phase that was entered last */
    json_t *spans;
};

static void add_span(qc_server *server, const char *name, double start, double seconds,
                     bool on_device) {
    if (server->spans && json_array_size(server->spans) < MAX_SPANS) {
        json_array_append_new(server->spans,
                              json_pack("[offb]", qc_text_json(name), start, seconds, on_device));
    }
}

static void show_phase(qc_server *server) {
    memcpy(server->board->phase, server->phases[server->depth].name, QC_PHASE_CAPACITY);
}

static void enter(void *user, const char *name) {
    qc_server *server = user;
    if (++server->depth <= MAX_DEPTH) {
        open_phase *phase = &server->phases[server->depth];
        (void)snprintf(phase->name, sizeof phase->name, "%s", name ? name : "");
        server->latest = server->depth;
        phase->start = server->spans ? qc_now() : 0;
        show_phase(server);
    }
}

static void leave(void *user) {
    qc_server *server = user;
    if (server->depth > 0 && server->depth-- <= MAX_DEPTH) {
        const open_phase *phase = &server->phases[server->depth + 1];
        add_span(server, phase->name, phase->start, qc_now() - phase->start, false);
        show_phase(server);
    }
}

static void device_span(void *user, const char *name, double start_seconds, double seconds) {
    qc_server *server = user;
    if (name && server->depth <= MAX_DEPTH) {
        add_span(server, name, server->phases[server->depth].start + start_seconds, seconds, true);
    }
}

qc_server *qc_server_new(const qc_service *service, qc_board *board) {
    qc_server *server = qc_allocate(1, sizeof *server);
    server->service = service;
    server->board = board;
    server->observer = (qc_observer){.struct_size = sizeof(qc_observer),
                                     .user = server,
                                     .enter = enter,
                                     .leave = leave,
                                     .device_span = device_span};
    return server;
}

json_t *qc_server_answer(qc_server *server, const json_t *message) {
    server->observer.tracing = json_is_true(json_object_get(message, "trace"));
    server->spans = server->observer.tracing ? json_array() : NULL;
    server->depth = server->latest = 0;
    server->phases[0].start = qc_now();
    show_phase(server);
    json_t *reply = server->service->answer(&server->state, message, &server->observer);
    /* An error has closed its phases on the way out, and came from the last that was opened. */
    if (qc_json_fatal(reply) && server->latest) {
        qc_member_set(reply, "phase", "%s", server->phases[server->latest].name);
    }
    if (server->spans) {
        json_object_set_new(reply, "spans", server->spans);
        server->spans = NULL;
    }
    return reply;
}

void qc_server_free(qc_server *server) {
    server->service->finish(server->state);
    free(server);
}

int qc_service_main(const qc_service *service, const char *supervisor) {
    /* Even a worker that hangs in a driver must die with its supervisor. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "qconform-worker");
    qc_board *board =
        mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, QC_BOARD_DESCRIPTOR, 0);
    if (board == MAP_FAILED || getppid() != strtol(supervisor, NULL, 10)) {
        qc_note("only qconform itself starts workers");
        return QC_EXIT_COULD_NOT_RUN;
    }
    close(QC_BOARD_DESCRIPTOR);
    fcntl(QC_CHANNEL_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    /* A crash must not take the last words with it. */
    (void)setvbuf(stdout, NULL, _IONBF, 0);
#ifdef __GLIBC__
    /* Memory that goes back to the system after each case is faulted in again by the next. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif

    qc_channel channel = {.socket = QC_CHANNEL_DESCRIPTOR};
    qc_server *server = qc_server_new(service, board);
    for (qc_reception got = QC_PARTIAL; got == QC_PARTIAL || got == QC_RECEIVED;) {
        json_t *message = NULL;
        got = qc_channel_receive(&channel, &message);
        if (got == QC_RECEIVED) {
            json_t *reply = qc_server_answer(server, message);
            qc_channel_send(&channel, reply);
            json_decref(reply);
            json_decref(message);
        }
    }
    qc_server_free(server);
    qc_channel_close(&channel);
    return QC_EXIT_OK;
}
