#include "harness/os/limits.h"

#include "util/text.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* What a driver may want beyond a case's tensors: its compiler, and its threads' stacks and heaps.
 */
#define SPARE_BYTES (UINT64_C(256) << 20)
#define SPARE_DESCRIPTORS 16
#define LEAST_STACK_BYTES (1 << 20)
#define LEAST_PROCESSES 512

static const struct {
    int resource;
    char option;
    rlim_t unit;
} limits[QC_LIMIT_COUNT] = {
    [QC_LIMIT_ADDRESS_SPACE] = {RLIMIT_AS, 'v', 1024},
    [QC_LIMIT_DATA] = {RLIMIT_DATA, 'd', 1024},
    [QC_LIMIT_FILES] = {RLIMIT_NOFILE, 'n', 1},
    [QC_LIMIT_STACK] = {RLIMIT_STACK, 's', 1024},
    [QC_LIMIT_PROCESSES] = {RLIMIT_NPROC, 'u', 1},
    [QC_LIMIT_FILE_SIZE] = {RLIMIT_FSIZE, 'f', 1024},
    [QC_LIMIT_PROCESSOR_TIME] = {RLIMIT_CPU, 't', 1},
};

static rlim_t value_of(qc_process_limit limit) {
    struct rlimit value;
    return getrlimit(limits[limit].resource, &value) == 0 ? value.rlim_cur : RLIM_INFINITY;
}

bool qc_can_map(uint64_t bytes) {
    void *block = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return block != MAP_FAILED && munmap(block, (size_t)bytes) == 0;
}

uint32_t qc_free_descriptors(uint32_t enough) {
    uint32_t found = 0;
    /* The highest numbers are taken last, so this seldom looks at more than it needs. */
    rlim_t limit = value_of(QC_LIMIT_FILES);
    for (int number = limit < INT32_MAX ? (int)limit : INT32_MAX; number > 0 && found < enough;) {
        found += fcntl(--number, F_GETFD) < 0;
    }
    return found;
}

static bool is_near(qc_process_limit limit, rlim_t value, uint64_t bytes) {
    switch (limit) {
    case QC_LIMIT_FILES:
        return qc_free_descriptors(SPARE_DESCRIPTORS) < SPARE_DESCRIPTORS;
    case QC_LIMIT_STACK:
        return value < LEAST_STACK_BYTES;
    case QC_LIMIT_PROCESSES:
        return value < LEAST_PROCESSES;
    case QC_LIMIT_FILE_SIZE: /* software drivers keep device memory in files */
        return value < bytes;
    case QC_LIMIT_PROCESSOR_TIME: /* it has a signal of its own */
        return false;
    default:
        return !qc_can_map(bytes + SPARE_BYTES);
    }
}

uint32_t qc_limits_near(uint64_t bytes) {
    uint32_t mask = 0;
    for (qc_process_limit limit = 0; limit < QC_LIMIT_COUNT; limit++) {
        rlim_t value = value_of(limit);
        mask |= (uint32_t)(value != RLIM_INFINITY && is_near(limit, value, bytes)) << limit;
    }
    return mask;
}

void qc_limits_describe(uint32_t mask, qc_error *text) {
    bool any = false;
    for (qc_process_limit limit = 0; limit < QC_LIMIT_COUNT; limit++) {
        rlim_t value = value_of(limit);
        if (mask >> limit & 1 && value != RLIM_INFINITY) {
            qc_append(text->text, sizeof text->text, "%s `ulimit -%c %llu`",
                      any ? " and" : "; qconform runs under", limits[limit].option,
                      (unsigned long long)(value / limits[limit].unit));
            any = true;
        }
    }
}
