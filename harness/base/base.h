/* What every part of the program needs: memory, lists of strings, the clock and messages. */
#ifndef QC_HARNESS_BASE_BASE_H
#define QC_HARNESS_BASE_BASE_H

#include "util/clock.h"
#include "util/error.h"
#include "util/json.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdint.h>

enum { QC_EXIT_OK, QC_EXIT_UNEXPECTED, QC_EXIT_COULD_NOT_RUN };

/* Prints the error, and gives exit code 2. */
int qc_refuse(const qc_error *error);

/* An object's string member, or NULL. */
const char *qc_member(const json_t *object, const char *key);
void qc_member_set(json_t *object, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
