#include "harness/os/subprocess.h"

#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT_BYTES 16384

/* Into a file and not a pipe, which a process that the program leaves behind would hold open. */
static int spawn(pid_t *id, const char *const *words, int file) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, file, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, file, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int failure = posix_spawnp(id, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int qc_subprocess_run(const char *const *words, char **output) {
    const int file = memfd_create("qconform-output", MFD_CLOEXEC);
    pid_t id = 0;
    const int failure = file < 0 ? errno : spawn(&id, words, file);
    int status = 0, code = QC_SUBPROCESS_NOT_FOUND;
    if (failure) {
        *output = qc_format("%s: %s", words[0], strerror(failure));
    } else {
        while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
        }
        code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        const off_t size = lseek(file, 0, SEEK_END);
        *output = qc_allocate(KEPT_BYTES + 1, 1);
        if (pread(file, *output, KEPT_BYTES, size > KEPT_BYTES ? size - KEPT_BYTES : 0) < 0) {
            **output = '\0';
        }
    }
    if (file >= 0) {
        close(file);
    }
    return code;
}
