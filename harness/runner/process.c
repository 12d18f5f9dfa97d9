#include "harness/runner/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process stuck in a kernel driver ignores even SIGKILL, and is then left behind. */
#define KILL_SECONDS 5.0
/* So that a driver which prints without end cannot keep the supervisor from its clock. */
#define MAX_READS 64

void qc_process_choose_driver(const char *manifest) {
    static const char *const variables[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"};
    static char *users_values[QC_COUNT(variables)];
    static bool saved;
    for (size_t i = 0; i < QC_COUNT(variables); i++) {
        const char *present = getenv(variables[i]);
        if (!saved && present) {
            users_values[i] = qc_format("%s", present);
        }
        const char *value = manifest ? manifest : users_values[i];
        if (value) {
            setenv(variables[i], value, 1);
        } else {
            unsetenv(variables[i]);
        }
    }
    saved = true;
}

/* Gives 0 or an errno. */
static int spawn(pid_t *id, int channel, int board, int output) {
    /* Above the numbers that they get in the worker, so that no copy overwrites another's source.
     */
    int sources[] = {output, output, channel, board};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (size_t i = 0; i < QC_COUNT(sources); i++) {
        sources[i] = fcntl(sources[i], F_DUPFD_CLOEXEC, QC_BOARD_DESCRIPTOR + 1);
        posix_spawn_file_actions_adddup2(&actions, sources[i], STDOUT_FILENO + (int)i);
    }
    /* In a group of its own, Ctrl-C does not reach it and pass for a crash. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    char supervisor[24];
    (void)snprintf(supervisor, sizeof supervisor, "%ld", (long)getpid());
    char *arguments[] = {"qconform", QC_WORKER_COMMAND, supervisor, NULL};
    int failure = posix_spawn(id, "/proc/self/exe", &actions, &attributes, arguments, environ);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (size_t i = 0; i < QC_COUNT(sources); i++) {
        close(sources[i]);
    }
    return failure;
}

static void release(qc_process *process) {
    qc_channel_close(&process->channel);
    close(process->output_pipe);
    if (process->board != MAP_FAILED) {
        munmap(process->board, sizeof *process->board);
    }
    process->id = 0;
}

bool qc_process_start(qc_process *process, qc_error *error) {
    int sockets[2] = {-1, -1};
    int pipe_ends[2] = {-1, -1};
    *process = (qc_process){.board = MAP_FAILED};
    /* Where it is ignored, children leave no exit status. */
    (void)signal(SIGCHLD, SIG_DFL);

    int board = memfd_create("qconform-board", MFD_CLOEXEC);
    if (board >= 0 && ftruncate(board, sizeof(qc_board)) == 0) {
        process->board = mmap(NULL, sizeof(qc_board), PROT_READ, MAP_SHARED, board, 0);
    }
    bool ready = process->board != MAP_FAILED &&
                 socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
                 pipe2(pipe_ends, O_CLOEXEC) == 0 && fcntl(pipe_ends[0], F_SETFL, O_NONBLOCK) == 0;
    int failure = ready ? spawn(&process->id, sockets[1], board, pipe_ends[1]) : errno;
    close(board);
    close(sockets[1]);
    close(pipe_ends[1]);
    process->channel.socket = sockets[0];
    process->output_pipe = pipe_ends[0];
    if (failure) {
        release(process);
        return qc_error_set(error, "cannot start a worker: %s", strerror(failure));
    }
    return true;
}

static void keep_output(qc_process *process, const char *fresh, size_t bytes) {
    size_t held = strlen(process->output);
    size_t room = QC_OUTPUT_CAPACITY - 1 - bytes;
    size_t kept = held < room ? held : room;
    memmove(process->output, process->output + held - kept, kept);
    for (size_t i = 0; i < bytes; i++) {
        process->output[kept + i] = fresh[i] ? fresh[i] : ' ';
    }
    process->output[kept + bytes] = '\0';
    process->spoke = true;
}

void qc_process_listen(qc_process *process) {
    for (int i = 0; i < MAX_READS && process->output_pipe >= 0; i++) {
        char fresh[QC_OUTPUT_CAPACITY - 1];
        ssize_t got = read(process->output_pipe, fresh, sizeof fresh);
        if (got < 0) {
            return;
        }
        if (got == 0) {
            close(process->output_pipe);
            process->output_pipe = -1;
        } else {
            keep_output(process, fresh, (size_t)got);
        }
    }
}

/* Leaves it unreaped, so that its id cannot pass to another process before the group is killed. */
static bool wait_for_exit(qc_process *process, double seconds, siginfo_t *exit) {
    for (double deadline = qc_now() + seconds;; poll(NULL, 0, 1)) {
        *exit = (siginfo_t){0};
        waitid(P_PID, (id_t)process->id, exit, WEXITED | WNOHANG | WNOWAIT);
        qc_process_listen(process);
        if (exit->si_pid != 0 || qc_now() >= deadline) {
            return exit->si_pid != 0;
        }
    }
}

bool qc_process_end(qc_process *process, double grace_seconds, qc_error *how) {
    siginfo_t exit;
    siginfo_t killed;
    shutdown(process->channel.socket, SHUT_WR);
    bool left = wait_for_exit(process, grace_seconds, &exit);
    kill(-process->id, SIGKILL);
    kill(process->id, SIGKILL);
    wait_for_exit(process, KILL_SECONDS, &killed);
    waitpid(process->id, NULL, WNOHANG);
    (void)snprintf(process->last_phase, sizeof process->last_phase, "%.*s", QC_PHASE_CAPACITY - 1,
                   process->board->phase);
    release(process);

    if (!left) {
        return qc_error_set(how, "the worker stopped answering");
    }
    if (exit.si_code != CLD_EXITED) {
        return qc_error_set(how, "the worker died of signal %d (%s)", exit.si_status,
                            strsignal(exit.si_status));
    }
    qc_error_set(how, "the worker exited with code %d", exit.si_status);
    return exit.si_status == 0;
}
