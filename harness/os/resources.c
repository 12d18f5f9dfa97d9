#include "harness/os/resources.h"

#include "util/memory.h"

#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The number that follows `key` at the start of a line, and then `skipped` others. NaN where there
 * is none, as for a limit of "max": fmin passes over it. */
static double read_number(const char *folder, const char *name, const char *key, int skipped) {
    char *path = qc_format("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    free(path);
    double number = NAN;
    char line[256];
    while (file && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0) {
            char *rest = line + strlen(key);
            for (int i = 0; i <= skipped; i++) {
                const char *start = rest;
                number = strtod(start, &rest);
                number = rest == start || number < 0 ? NAN : number;
            }
            break;
        }
    }
    if (file) {
        (void)fclose(file);
    }
    return number;
}

static bool has_controller(char *list, const char *controller) {
    bool found = false;
    for (const char *each; (each = strsep(&list, ","));) {
        found = found || strcmp(each, controller) == 0;
    }
    return found;
}

/* The least that `measure` gives for our control group and those above it, in either version of
 * their interface. A container sees its own group as the root, so the deeper folders are absent. */
static double least_in_control_groups(const char *controller, double (*measure)(const char *)) {
    double least = INFINITY;
    char *line = NULL;
    FILE *file = fopen("/proc/self/cgroup", "re");
    for (size_t capacity = 0; file && getline(&line, &capacity, file) > 0;) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        char *path = strsep(&rest, "\n");
        bool unified = path && !*controllers;
        if (!path || !(unified || has_controller(controllers, controller))) {
            continue;
        }
        for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
            *end = '\0';
            char *folder = qc_format("/sys/fs/cgroup/%s%s", unified ? "" : controller, path);
            least = fmin(least, measure(folder));
            free(folder);
        }
    }
    if (file) {
        (void)fclose(file);
    }
    free(line);
    return least;
}

static double quota_in_cores(const char *group) {
    return fmin(read_number(group, "cpu.max", "", 0) / read_number(group, "cpu.max", "", 1),
                read_number(group, "cpu.cfs_quota_us", "", 0) /
                    read_number(group, "cpu.cfs_period_us", "", 0));
}

uint32_t qc_usable_cores(void) {
    cpu_set_t set;
    double cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : CPU_SETSIZE;
    return (uint32_t)fmax(1, fmin(cores, ceil(least_in_control_groups("cpu", quota_in_cores))));
}

/* Cached files count as used, but give way. */
static double room_in_group(const char *group) {
    return fmin(read_number(group, "memory.max", "", 0) -
                    read_number(group, "memory.current", "", 0) +
                    read_number(group, "memory.stat", "inactive_file ", 0) +
                    read_number(group, "memory.stat", "active_file ", 0),
                read_number(group, "memory.limit_in_bytes", "", 0) -
                    read_number(group, "memory.usage_in_bytes", "", 0) +
                    read_number(group, "memory.stat", "total_inactive_file ", 0) +
                    read_number(group, "memory.stat", "total_active_file ", 0));
}

uint64_t qc_available_bytes(void) {
    double bytes = fmin(1024 * read_number("/proc", "meminfo", "MemAvailable:", 0),
                        least_in_control_groups("memory", room_in_group));
    return (uint64_t)fmax(0, fmin(bytes, 0x1p62));
}

qc_footprint qc_own_footprint(void) {
    char line[64] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        (void)fclose(file);
    }
    char *rest = line;
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t mapped = strtoull(rest, &rest, 10) * page;
    return (qc_footprint){.mapped = mapped, .resident = strtoull(rest, NULL, 10) * page};
}

void qc_resources_tune_worker(void) {
#ifdef __GLIBC__
    /* Memory that goes back to the system after each case is faulted in again by the next. */
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        (void)fputs("1000", score);
        (void)fclose(score);
    }
}

void qc_resources_trim(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
