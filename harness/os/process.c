#include "harness/os/process.h"

#include "harness/os/orphans.h"
#include "util/memory.h"
#include "util/strings.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process stuck in a kernel driver ignores even SIGKILL, and is then left behind. */
#define KILL_SECONDS 5.0
/* So that a driver which prints without end cannot keep the supervisor from its clock. */
#define MAX_READS 64
#define MAX_REPEATS 3

/* What a worker inherits, after its standard streams. */
enum { CHANNEL_DESCRIPTOR = 3, SHARED_DESCRIPTOR, GUARD_DESCRIPTOR, INHERITED_DESCRIPTORS };

static int own_argument_count;
static volatile sig_atomic_t child_ended;

void qc_processes_prepare(int argc) {
    own_argument_count = argc;
}

/* The kernel's command line has the dynamic loader and its options in front of main's, if they
 * started us. This adds them, and `more` words of main's. */
static bool add_command_line(qc_strings *words, size_t more) {
    FILE *file = fopen("/proc/self/cmdline", "re");
    if (!file) {
        return false;
    }
    qc_strings all = {0};
    char *word = NULL;
    for (size_t capacity = 0; getdelim(&word, &capacity, '\0', file) > 0;) {
        qc_strings_add(&all, word);
    }
    (void)fclose(file);
    for (size_t i = 0; i < all.count && i + (size_t)own_argument_count < all.count + more; i++) {
        qc_strings_add(words, all.items[i]);
    }
    qc_strings_free(&all);
    free(word);
    return true;
}

void qc_process_add_launcher(qc_strings *words) {
    (void)add_command_line(words, 0);
}

/* For /proc/self/exe, which is the dynamic loader if that started us. */
static bool worker_command(qc_strings *words) {
    qc_strings own = {0};
    if (!add_command_line(&own, 1)) {
        return false;
    }
    char *parent = qc_format("%ld", (long)getpid());
    qc_strings_add(words, "qconform");
    qc_strings_add_all(words, own.count ? own.items + 1 : NULL);
    qc_strings_add_all(words, (const char *[]){QC_WORKER_COMMAND, parent, NULL});
    qc_strings_free(&own);
    free(parent);
    return true;
}

static void note_child(int number) {
    (void)number;
    child_ended = 1;
}

/* `sources` become the worker's descriptors from 1 on. Gives 0 or an errno. */
static int spawn(pid_t *id, int sources[INHERITED_DESCRIPTORS - 1]) {
    static qc_strings command;
    if (!command.count && !worker_command(&command)) {
        return errno;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = 0;
    for (int i = 0; i < INHERITED_DESCRIPTORS - 1; i++) {
        /* Above the numbers that they get, so that no copy overwrites another's source. */
        sources[i] = fcntl(sources[i], F_DUPFD_CLOEXEC, INHERITED_DESCRIPTORS);
        failure = sources[i] < 0 ? EMFILE : failure;
        posix_spawn_file_actions_adddup2(&actions, sources[i], 1 + i);
    }
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    /* In a group of its own, Ctrl-C does not reach it and pass for a crash. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (!failure) {
        failure = posix_spawn(id, "/proc/self/exe", &actions, &attributes,
                              (char *const *)command.items, environ);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < INHERITED_DESCRIPTORS - 1; i++) {
        close(sources[i]);
    }
    return failure;
}

static void release(qc_process *process) {
    qc_channel_close(&process->channel);
    close(process->output_pipe);
    close(process->guard_pipe);
    if (process->shared != MAP_FAILED) {
        munmap((void *)process->shared, process->shared_bytes);
    }
    process->id = 0;
}

bool qc_process_start(qc_process *process, size_t shared_bytes, qc_error *error) {
    int sockets[2] = {-1, -1};
    int output[2] = {-1, -1};
    int guard[2] = {-1, -1};
    *process = (qc_process){.shared = MAP_FAILED, .shared_bytes = shared_bytes};
    qc_orphans_adopt();
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = note_child, .sa_flags = SA_RESTART}, NULL);

    int shared = memfd_create("qconform-activity", MFD_CLOEXEC);
    if (shared >= 0 && ftruncate(shared, (off_t)shared_bytes) == 0) {
        process->shared = mmap(NULL, shared_bytes, PROT_READ, MAP_SHARED, shared, 0);
    }
    bool ready = process->shared != MAP_FAILED &&
                 socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
                 pipe2(output, O_CLOEXEC) == 0 && fcntl(output[0], F_SETFL, O_NONBLOCK) == 0 &&
                 pipe2(guard, O_CLOEXEC) == 0;
    int failure =
        ready ? spawn(&process->id, (int[]){output[1], output[1], sockets[1], shared, guard[0]})
              : errno;
    close(shared);
    close(sockets[1]);
    close(output[1]);
    close(guard[0]);
    process->channel.socket = sockets[0];
    process->output_pipe = output[0];
    process->guard_pipe = guard[1];
    if (failure) {
        release(process);
        return qc_error_set(error, "qconform cannot start a worker: %s", strerror(failure));
    }
    return true;
}

static void append_output(qc_process *process, const char *fresh, size_t bytes) {
    size_t held = strlen(process->output);
    size_t room = QC_OUTPUT_CAPACITY - 1 - bytes;
    size_t kept = held < room ? held : room;
    memmove(process->output, process->output + held - kept, kept);
    for (size_t i = 0; i < bytes; i++) {
        process->output[kept + i] = fresh[i] ? fresh[i] : ' ';
    }
    process->output[kept + bytes] = '\0';
    process->has_new_output = true;
}

/* A driver that prints one line without end would push out the line that names the cause. */
static void drop_repeated_line(char *output) {
    const size_t held = strlen(output);
    const char *earlier = memrchr(output, '\n', held - 1);
    const size_t line = earlier ? strlen(earlier + 1) : held;
    const size_t span = MAX_REPEATS * line;
    if (span + line <= held &&
        memcmp(output + held - span - line, output + held - span, span) == 0) {
        output[held - line] = '\0';
    }
}

static void keep_output(qc_process *process, const char *fresh, size_t bytes) {
    for (const char *end = fresh + bytes; fresh < end;) {
        const char *newline = memchr(fresh, '\n', (size_t)(end - fresh));
        const char *next = newline ? newline + 1 : end;
        append_output(process, fresh, (size_t)(next - fresh));
        if (newline) {
            drop_repeated_line(process->output);
        }
        fresh = next;
    }
}

void qc_process_read_output(qc_process *process) {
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
static bool is_in_state(const qc_process *process, int state, siginfo_t *about) {
    *about = (siginfo_t){0};
    waitid(P_PID, (id_t)process->id, about, state | WNOHANG | WNOWAIT);
    return about->si_pid != 0;
}

void qc_processes_wait(qc_process *const *processes, size_t count, double seconds) {
    struct pollfd *polls = qc_allocate(2 * count, sizeof *polls);
    nfds_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (processes[i]->id) {
            polls[used++] = (struct pollfd){.fd = processes[i]->channel.socket, .events = POLLIN};
            polls[used++] = (struct pollfd){.fd = processes[i]->output_pipe, .events = POLLIN};
        }
    }
    /* Exits first: whatever a worker sent before it died then shows in the poll. */
    const bool any_ended = child_ended;
    if (any_ended) {
        child_ended = 0;
    }
    for (size_t i = 0; i < count; i++) {
        siginfo_t about;
        qc_process *process = processes[i];
        if (process->id && (any_ended || process->exited)) {
            process->exited = is_in_state(process, WEXITED, &about);
            seconds = process->exited ? 0 : seconds;
        }
    }
    while (poll(polls, used, (int)ceil(seconds * 1e3)) < 0 && errno == EINTR) {
        seconds = 0;
    }
    const struct pollfd *next = polls;
    for (size_t i = 0; i < count; i++) {
        if (processes[i]->id) {
            processes[i]->readable = next[0].revents != 0;
            if (next[1].revents) {
                qc_process_read_output(processes[i]);
            }
            next += 2;
        }
    }
    free(polls);
}

/* It counts its own sleeps, not the clock, which runs on while the whole job is paused. */
static bool wait_for_exit(qc_process *process, double seconds, siginfo_t *exit) {
    for (long left = lround(seconds * 1e3);; left--) {
        bool exited = is_in_state(process, WEXITED, exit);
        qc_process_read_output(process);
        if (exited || left <= 0) {
            return exited;
        }
        poll(NULL, 0, 1);
    }
}

static qc_process_fate fate_of(const siginfo_t *exit, qc_error *how) {
    if (exit->si_code == CLD_EXITED) {
        qc_error_set(how, "the worker exited with code %d", exit->si_status);
        return exit->si_status == 0 ? QC_PROCESS_SUCCEEDED : QC_PROCESS_FAILED;
    }
    qc_error_set(how, "the worker died of signal %d (%s)", exit->si_status,
                 strsignal(exit->si_status));
    switch (exit->si_status) {
    case SIGKILL:
        return QC_PROCESS_KILLED;
    case SIGHUP:
    case SIGINT:
    case SIGQUIT:
    case SIGTERM:
    case SIGXCPU:
        return QC_PROCESS_DISTURBED;
    default:
        return QC_PROCESS_FAILED;
    }
}

qc_process_fate qc_process_end(qc_process *process, double grace_seconds, void *shared,
                               qc_error *how) {
    siginfo_t about;
    qc_channel_finish(&process->channel);
    qc_process_fate fate = QC_PROCESS_HUNG;
    if (wait_for_exit(process, grace_seconds, &about)) {
        fate = fate_of(&about, how);
    } else if (is_in_state(process, WSTOPPED, &about)) {
        fate = QC_PROCESS_DISTURBED;
        qc_error_set(how, "the worker was stopped by signal %d", about.si_status);
    } else {
        qc_error_set(how, "the worker stopped answering");
    }
    kill(-process->id, SIGKILL);
    kill(process->id, SIGKILL);
    wait_for_exit(process, KILL_SECONDS, &about);
    waitpid(process->id, NULL, WNOHANG);
    memcpy(shared, process->shared, process->shared_bytes);
    release(process);
    return fate;
}

void *qc_process_attach(const char *supervisor, size_t shared_bytes, qc_channel *channel) {
    /* Even a worker that hangs in a driver must die with its supervisor. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "qconform-worker");
    void *shared =
        mmap(NULL, shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, SHARED_DESCRIPTOR, 0);
    if (shared == MAP_FAILED || getppid() != strtol(supervisor, NULL, 10)) {
        return NULL;
    }
    close(SHARED_DESCRIPTOR);
    /* So must its children: the pipe's closing sends SIGKILL to the whole process group. */
    fcntl(GUARD_DESCRIPTOR, F_SETOWN, -getpid());
    fcntl(GUARD_DESCRIPTOR, F_SETSIG, SIGKILL);
    fcntl(GUARD_DESCRIPTOR, F_SETFL, O_ASYNC);
    fcntl(CHANNEL_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    *channel = (qc_channel){.socket = CHANNEL_DESCRIPTOR};
    /* A crash must not take the last words with it. */
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    return shared;
}
