#include "harness/session/libraries.h"

#include "cases/random.h"
#include "util/files.h"

#include <sys/stat.h>

uint64_t qc_libraries_hash(const qc_strings *paths) {
    uint64_t sum = 0;
    for (size_t i = 0; i < paths->count; i++) {
        uint64_t hash = 0;
        /* One that was unpacked to a temporary file is gone, and is part of another's content. */
        sum += qc_file_hash(paths->items[i], &hash) ? hash : 0;
    }
    return sum;
}

uint64_t qc_libraries_stamp(const qc_strings *paths) {
    uint64_t sum = 0;
    for (size_t i = 0; i < paths->count; i++) {
        struct stat about;
        if (stat(paths->items[i], &about) == 0) {
            sum += qc_hash_number(
                qc_hash_number((uint64_t)about.st_size, (uint64_t)about.st_mtim.tv_sec),
                (uint64_t)about.st_mtim.tv_nsec);
        }
    }
    return sum;
}
