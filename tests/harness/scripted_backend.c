/* A backend that copies tensors on the CPU at once, and misbehaves as the environment tells it.
 *
 *     SCRIPT           rules separated by blanks, each ACTION:GLOB[:CONDITION]. The glob matches a
 *                      case's name, "list" or "open". See act() and holds()
 *     SCRIPT_DEVICES   device names, separated by commas. The first is gone once the file "lost" is
 * there SCRIPT_VERSION   their driver's version SCRIPT_HASH      their code's hash, which is
 * otherwise that of the library SCRIPT_HEAP      the bytes of their heap SCRIPT_LOG       a file
 * that gets "PID NAME" for each execute SCRIPT_FLAW      what is amiss with the plug-in itself. See
 * qconform_backend()
 */
#include "qconform/backend.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define HOSTILE_TEXT "<b>\"bad\" & 'worse'\033[31m \xff\xfe\n| line"

static qc_kernel copy = {.struct_size = sizeof copy,
                         .name = "copy",
                         .op = QC_OP_REPACK,
                         .input_layouts = QC_BIT(QC_LAYOUT_NCHW),
                         .output_layouts = QC_BIT(QC_LAYOUT_NCHW)};
static qc_kernel twin;
static const qc_kernel *kernels[] = {&copy, &twin};
static qc_catalogue catalogue = {sizeof catalogue, kernels, 2, 0};

static char previous_name[256];
static unsigned executes;
static const qc_observer *observer;

static const char *setting(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value ? value : otherwise;
}

static bool holds(const char *condition, const qc_tensor *tensor) {
    const char *equals = strchr(condition, '=');
    const char *value = equals ? equals + 1 : "";
    if (strncmp(condition, "once=", 5) == 0) {
        int marker = open(value, O_CREAT | O_EXCL | O_WRONLY, 0666);
        return marker >= 0 && close(marker) == 0;
    }
    if (strncmp(condition, "if=", 3) == 0) {
        return access(value, F_OK) == 0;
    }
    if (strncmp(condition, "after=", 6) == 0) {
        return strcmp(previous_name, value) == 0;
    }
    if (strncmp(condition, "every=", 6) == 0) {
        return executes % strtoul(value, NULL, 10) == 0;
    }
    if (strncmp(condition, "width=", 6) == 0) {
        return tensor && tensor->w >= strtoul(value, NULL, 10);
    }
    return true;
}

/* A child that stays for ever, and whose id goes to the file "children". */
static void start_child(bool own_session) {
    pid_t child = fork();
    if (child == 0 && own_session) {
        setsid();
    }
    if (child == 0) {
        for (;;) {
            pause();
        }
    }
    FILE *children = fopen("children", "a");
    (void)fprintf(children, "%ld\n", (long)child);
    (void)fclose(children);
    usleep(20000);
}

/* What a library can do to the process that it is in. */
static void meddle(const char *action, const qc_tensor *output) {
    if (strcmp(action, "chdir") == 0 && chdir("/") != 0) {
        abort();
    } else if (strcmp(action, "umask") == 0) {
        umask(0777);
    } else if (strcmp(action, "exit") == 0) {
        exit(0);
    } else if (strcmp(action, "quick-exit") == 0) {
        quick_exit(0);
    } else if (strcmp(action, "child") == 0 || strcmp(action, "daemon") == 0) {
        start_child(*action == 'd');
    } else if (strcmp(action, "fork") == 0 && fork() > 0) {
        usleep(20000); /* the child returns first */
    } else if (strncmp(action, "signal=", 7) == 0) {
        (void)raise((int)strtol(action + 7, NULL, 10));
    } else if (strncmp(action, "enter=", 6) == 0) {
        observer->enter(observer->user, action + 6);
    } else if (strcmp(action, "leave") == 0) {
        observer->leave(observer->user);
    } else if (output && strcmp(action, "empty") == 0) {
        ((qc_tensor *)output)->n = 0;
    } else if (output && strcmp(action, "protect") == 0) {
        const size_t page = (size_t)sysconf(_SC_PAGESIZE);
        mprotect((char *)output->data + page - (uintptr_t)output->data % page, page, PROT_NONE);
    }
}

/* A device with room for one worker: the first holds it for as long as it lives. */
static bool has_device_to_itself(void) {
    static int lock = -1;
    lock = lock < 0 ? open("device-memory", O_CREAT | O_RDWR, 0666) : lock;
    return lockf(lock, F_TLOCK, 0) == 0;
}

static qc_outcome act(const char *action, const qc_tensor *output, qc_message *message) {
    qc_message_set(message, "the script says %s", action);
    if (strcmp(action, "crash") == 0) {
        printf("last words");
        abort();
    }
    while (strcmp(action, "hang") == 0) {
        pause();
    }
    for (unsigned line = 0; strcmp(action, "babble") == 0; line++) {
        printf("and on it goes, %u\n", line);
    }
    for (bool first = true; strcmp(action, "stutter") == 0; first = false) {
        puts(first ? "the cause" : "its echo");
    }
    if (strcmp(action, "hostile") == 0) {
        puts(HOSTILE_TEXT);
        qc_message_set(message, HOSTILE_TEXT);
        return QC_ERROR;
    }
    if (strcmp(action, "no-memory") == 0 ||
        (strcmp(action, "greedy") == 0 && !has_device_to_itself())) {
        return QC_OUT_OF_MEMORY;
    }
    meddle(action, output);
    if (strncmp(action, "await=", 6) == 0) {
        while (access(action + 6, F_OK) != 0) {
            usleep(1000);
        }
    } else if (strncmp(action, "touch=", 6) == 0) {
        close(open(action + 6, O_CREAT | O_WRONLY, 0666));
    } else if (strcmp(action, "exclusive") == 0) {
        /* Fails if another worker is in here too. */
        bool alone = mkdir("exclusive", 0777) == 0;
        usleep(20000);
        return alone && rmdir("exclusive") == 0 ? QC_OK : QC_INVALID;
    } else if (strcmp(action, "slow") == 0) {
        usleep(3000);
    } else if (strcmp(action, "nap") == 0) {
        usleep(3100000);
    } else if (output && strcmp(action, "wrong") == 0) {
        *(uint8_t *)output->data ^= 1;
    } else if (output && strcmp(action, "overrun") == 0) {
        ((uint8_t *)output->data)[output->bytes] ^= 1;
    }
    return strcmp(action, "error") == 0     ? QC_ERROR
           : strcmp(action, "decline") == 0 ? QC_SKIP_DECLINED
           : strcmp(action, "lack") == 0    ? QC_SKIP_FEATURE
                                            : QC_OK;
}

static qc_outcome follow_script(const char *name, const qc_tensor *output, qc_message *message) {
    char script[2048];
    char *rest = script;
    qc_outcome outcome = QC_OK;
    (void)snprintf(script, sizeof script, "%s", setting("SCRIPT", ""));
    while (rest && outcome == QC_OK) {
        char *rule = strsep(&rest, " ");
        const char *action = strsep(&rule, ":");
        const char *glob = strsep(&rule, ":");
        if (glob && fnmatch(glob, name, 0) == 0 && holds(rule ? rule : "", output)) {
            outcome = act(action, output, message);
        }
    }
    return outcome;
}

/* Tells of the device with that index, or with -1 of all. */
static void tell_devices(long only, qc_device_found *found, void *user) {
    char names[512];
    char *rest = names;
    (void)snprintf(names, sizeof names, "%s", setting("SCRIPT_DEVICES", "Scripted"));
    if (access("lost", F_OK) == 0) {
        strsep(&rest, ",");
    }
    for (long index = 0; rest; index++) {
        const qc_device_info device = {.struct_size = sizeof device,
                                       .name = strsep(&rest, ","),
                                       .code_hash = getenv("SCRIPT_HASH"),
                                       .memory_bytes =
                                           strtoull(setting("SCRIPT_HEAP", "0"), NULL, 10),
                                       .driver_version = setting("SCRIPT_VERSION", "1.0"),
                                       .features = (const char *const[]){"copying", NULL}};
        if (only < 0 || only == index) {
            found(user, &device);
        }
    }
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    tell_devices(-1, found, user);
    return follow_script("list", NULL, message);
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    if (parameters->options[0]) {
        qc_message_set(message, "unknown option %s", parameters->options[0]);
        return QC_REFUSED;
    }
    *session = NULL;
    observer = parameters->observer;
    tell_devices(parameters->device_index, found, user);
    return follow_script("open", NULL, message);
}

static void do_nothing(void *handle) {
    (void)handle;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)session;
    const qc_kernel *kernel = problem->stages[0]->kernel;
    *prepared = (void *)problem;
    qc_message_set(message, "the stage's kernel is not the catalogue's own pointer");
    return kernel == &copy || kernel == &twin ? QC_OK : QC_ERROR;
}

static qc_outcome execute(void *prepared, qc_message *message) {
    const qc_problem *problem = prepared;
    const qc_stage *stage = problem->stages[0];
    FILE *log = getenv("SCRIPT_LOG") ? fopen(getenv("SCRIPT_LOG"), "a") : NULL;
    if (log) {
        (void)fprintf(log, "%ld %s\n", (long)getpid(), problem->name);
        (void)fclose(log);
    }
    executes++;
    memcpy(stage->output->data, stage->input->data, stage->output->bytes);
    qc_outcome outcome = follow_script(problem->name, stage->output, message);
    (void)snprintf(previous_name, sizeof previous_name, "%s", problem->name);
    return outcome;
}

static qc_outcome must_not_be_called(void *prepared, uint32_t runs, double *seconds,
                                     qc_message *message) {
    (void)prepared;
    *seconds = runs;
    qc_message_set(message, "a member past struct_size was used");
    return QC_ERROR;
}

static bool flawed(const char *flaw) {
    return strcmp(setting("SCRIPT_FLAW", ""), flaw) == 0;
}

const qc_backend *qconform_backend(void) {
    static qc_backend backend = {.struct_size = sizeof backend,
                                 .interface_version = QC_INTERFACE_VERSION,
                                 .name = "scripted",
                                 .version = "1",
                                 .catalogue = &catalogue,
                                 .list_devices = list_devices,
                                 .open = open_device,
                                 .close = do_nothing,
                                 .prepare = prepare,
                                 .execute = execute,
                                 .release = do_nothing};
    twin = copy;
    twin.name = flawed("name") ? "Twin!" : flawed("duplicate") ? "copy" : "twin";
    twin.op = flawed("op") ? (qc_op)99 : twin.op;
    twin.input_layouts = flawed("layouts") ? 0 : twin.input_layouts;
    kernels[1] = flawed("null-kernel") ? NULL : &twin;
    catalogue.kernel_count = flawed("empty") ? 0 : 2;
    backend.interface_version += flawed("newer");
    backend.execute = flawed("no-execute") ? NULL : execute;
    if (flawed("short")) {
        backend.struct_size = offsetof(qc_backend, time);
        backend.time = must_not_be_called;
        twin.struct_size = offsetof(qc_kernel, flags);
        twin.flags = UINT32_MAX;
    }
    if (flawed("crash")) {
        abort();
    }
    return flawed("null") ? NULL : &backend;
}
