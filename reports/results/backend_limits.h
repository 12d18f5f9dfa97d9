/* What a plug-in does not take, and what that did to the cases of `standard`. */
#ifndef QC_REPORTS_RESULTS_BACKEND_LIMITS_H
#define QC_REPORTS_RESULTS_BACKEND_LIMITS_H

#include "util/dictionary.h"
#include "util/strings.h"

/* Numbers by name. Start from zeros. */
typedef struct qc_named_numbers {
    qc_dictionary names;
    int64_t *values; /* a name's number is one more than its index */
} qc_named_numbers;

/* The name's value, which starts as 0. The pointer is good until the next call. */
int64_t *qc_named_number(qc_named_numbers *numbers, const char *name);

/* NULL where it is absent. */
const int64_t *qc_named_number_find(const qc_named_numbers *numbers, const char *name);

void qc_named_numbers_free(qc_named_numbers *numbers);

/* Of one op on one kernel. */
typedef struct qc_limits_entry {
    qc_named_numbers stated;
    /* The cases as they are drawn with no limits; those that others stand in for; and those for
     * which the backend takes no other. */
    size_t drawn, redrawn, declined;
    qc_named_numbers changed; /* the redrawn and declined ones, by each trait that they lost */
    /* "KEY=VALUE": the facet values of the drawn cases that some case has kept, and the rest. */
    qc_strings kept, excluded;
    /* Of the drawn cases' names, in their order. Where two runs have the same, `as_drawn` compares
     * case by case: it has a '1' for each that is taken as it is, and a '0' for each other. */
    char *drawn_hash, *as_drawn;
} qc_limits_entry;

/* Start from zeros. */
typedef struct qc_backend_limits {
    bool asked;            /* the backend has `takes` */
    qc_dictionary kernels; /* "OP.KERNEL", numbered like the entries but from 1 */
    qc_limits_entry *entries;
} qc_backend_limits;

/* That kernel's entry, which starts empty. The pointer is good until the next call. */
qc_limits_entry *qc_backend_limits_entry(qc_backend_limits *limits, const char *kernel);

/* An empty one where the kernel has none. */
const qc_limits_entry *qc_backend_limits_find(const qc_backend_limits *limits, const char *kernel);

/* These take NULL, and the second frees the struct too. */
qc_backend_limits *qc_backend_limits_copy(const qc_backend_limits *limits);
void qc_backend_limits_free(qc_backend_limits *limits);

#endif
