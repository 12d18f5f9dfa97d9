/* The distinct faults of one device: those that --known lists, and those found so far. */
#ifndef QC_HARNESS_FUZZ_FAULTS_H
#define QC_HARNESS_FUZZ_FAULTS_H

#include "cases/signature.h"

#define QC_NO_FAULT SIZE_MAX

typedef struct qc_found_fault {
    char *label; /* "1" for faults/1, or where --known lists it */
    char *title; /* such as "Fail: SNegate at 8 or 16 bits" */
    bool known;
    size_t count;     /* the failing cases that were reduced to it */
    size_t suspected; /* those that have all that it needs, and were not reduced for lack of time */
} qc_found_fault;

/* Start from zeros. A fault can have several signatures. */
typedef struct qc_fault_table {
    qc_found_fault *faults;
    size_t count;
    qc_fault_signature *signatures;
    size_t *owners; /* each signature's fault */
    size_t signature_count;
} qc_fault_table;

/* Gives its index. */
size_t qc_fault_table_add(qc_fault_table *table, const qc_fault_signature *signature,
                          const char *label, const char *title, bool known);

/* The fault of which a reduced case is a variant, or QC_NO_FAULT. */
size_t qc_fault_table_match(qc_fault_table *table, const qc_fault_signature *reduced);

/* A fault that a case which is not reduced may show, or QC_NO_FAULT. */
size_t qc_fault_table_suspect(const qc_fault_table *table, const qc_spec *spec);

size_t qc_fault_table_find(const qc_fault_table *table, const char *label);

void qc_fault_table_free(qc_fault_table *table);

#endif
