/* The distinct faults of one device: those that --known lists, and those found so far. */
#ifndef QC_HARNESS_FUZZ_FAULTS_H
#define QC_HARNESS_FUZZ_FAULTS_H

#include "cases/signature.h"
#include "reports/results/record.h"

#define QC_NO_FAULT SIZE_MAX

typedef struct qc_found_fault {
    char *label;                  /* "1" for faults/1, or where --known lists it */
    char *title;                  /* such as "a crash in SNegate at 8 or 16 bits" */
    qc_fault_signature signature; /* its first */
    qc_status status;             /* of its case on this device, where a known one need not fail */
    char *output; /* what the driver printed as that case crashed or hung, or NULL */
    bool known;
    size_t count;     /* the failing cases that were reduced to it */
    size_t suspected; /* those that have all that it needs, and were not reduced for lack of time */
} qc_found_fault;

/* Start from zeros. A fault can have several signatures. One that does not fail has none here. */
typedef struct qc_fault_table {
    qc_found_fault *faults;
    size_t count;
    qc_fault_signature *signatures;
    size_t *owners; /* each signature's fault */
    size_t signature_count;
} qc_fault_table;

/* Gives its index. */
size_t qc_fault_table_add(qc_fault_table *table, const qc_fault_signature *signature,
                          const char *label, const char *title, const qc_record *record,
                          bool known);

/* A fault that fails so, and whose whole signature the reduced case has; or QC_NO_FAULT. */
size_t qc_fault_table_cover(const qc_fault_table *table, const qc_fault_signature *reduced,
                            qc_status status);

/* The fault of which a reduced case is a variant, or QC_NO_FAULT. Wrong results, crashes and
 * hangs are never variants of each other. */
size_t qc_fault_table_match(qc_fault_table *table, const qc_fault_signature *reduced,
                            qc_status status, bool unsteady);

/* A fault that a failure which is not reduced may show, or QC_NO_FAULT. It looks at the signatures
 * from `first` on. */
size_t qc_fault_table_suspect(const qc_fault_table *table, size_t first, const qc_spec *spec,
                              qc_status status);

/* An earlier fault in which the driver printed the very same, or NULL. That is only a hint: a
 * driver may print one warning whatever happens, or one complaint for many causes. */
const qc_found_fault *qc_fault_table_same_output(const qc_fault_table *table,
                                                 const qc_found_fault *fault);

size_t qc_fault_table_find(const qc_fault_table *table, const char *label);

void qc_fault_table_free(qc_fault_table *table);

#endif
