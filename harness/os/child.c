#include "harness/os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define FIRST_DESCRIPTOR 3
#define DESCRIPTORS 2

/* Gives 0 or an errno. */
static int spawn(pid_t *id, const char *const *words, int sources[DESCRIPTORS]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = 0;
    for (int i = 0; i < DESCRIPTORS; i++) {
        /* Above the numbers that they get, so that no copy overwrites another's source. */
        sources[i] = fcntl(sources[i], F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR + DESCRIPTORS);
        failure = sources[i] < 0 ? EMFILE : failure;
        posix_spawn_file_actions_adddup2(&actions, sources[i], FIRST_DESCRIPTOR + i);
    }
    if (!failure) {
        failure = posix_spawnp(id, words[0], &actions, NULL, (char *const *)words, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < DESCRIPTORS; i++) {
        close(sources[i]);
    }
    return failure;
}

static void release(qc_child *child) {
    qc_channel_close(&child->channel);
    close(child->memory_file);
    if (child->memory) {
        munmap(child->memory, child->memory_bytes);
    }
    *child = (qc_child){0};
}

bool qc_child_start(qc_child *child, const char *const *words, qc_error *error) {
    int sockets[2] = {-1, -1};
    *child = (qc_child){.memory_file = memfd_create("qconform-tensors", MFD_CLOEXEC)};
    const bool ready =
        child->memory_file >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0;
    const int failure =
        ready ? spawn(&child->id, words, (int[]){sockets[1], child->memory_file}) : errno;
    close(sockets[1]);
    child->channel.socket = sockets[0];
    if (failure) {
        release(child);
        return qc_error_set(error, "%s: %s", words[0], strerror(failure));
    }
    return true;
}

bool qc_child_reserve(qc_child *child, size_t bytes) {
    if (bytes <= child->memory_bytes) {
        return true;
    }
    void *memory =
        ftruncate(child->memory_file, (off_t)bytes) == 0
            ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, child->memory_file, 0)
            : MAP_FAILED;
    if (memory == MAP_FAILED) {
        return false;
    }
    if (child->memory) {
        munmap(child->memory, child->memory_bytes);
    }
    child->memory = memory;
    child->memory_bytes = bytes;
    return true;
}

void qc_child_clear(const qc_child *child) {
    /* A shorter file would make the child crash on an array that it has kept. */
    fallocate(child->memory_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
              (off_t)child->memory_bytes);
}

bool qc_child_end(qc_child *child, qc_error *how) {
    int status = 0;
    qc_channel_finish(&child->channel);
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR) {
    }
    release(child);
    if (WIFEXITED(status)) {
        return qc_error_set(how, "exited with code %d", WEXITSTATUS(status));
    }
    qc_error_set(how, "died of signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return WTERMSIG(status) == SIGKILL;
}
