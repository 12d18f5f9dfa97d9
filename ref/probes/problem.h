/* The problem that a family of probes solves. Its definition gives the results of one item. */
#ifndef QC_REF_PROBES_PROBLEM_H
#define QC_REF_PROBES_PROBLEM_H

#include "qconform/backend.h"
#include "qconform/probe.h"

typedef struct qc_probe_item {
    const uint32_t *parameters;
    size_t index;
    const uint32_t *words;     /* its own */
    const uint32_t *all_words; /* of every item, `width` each */
    size_t width;
    void *lowest, *highest; /* its results */
} qc_probe_item;

/* Words in one item: so many, and so many more for each step. */
typedef struct qc_probe_width {
    uint32_t words, words_a_step;
} qc_probe_width;

typedef struct qc_probe_problem {
    const char *family;
    void (*predict)(const qc_probe_item *item);
    qc_probe_width input, output;
    qc_type output_type;  /* QC_TYPE_I32 or QC_TYPE_F32; inputs are always words */
    bool has_two_answers; /* it calls qc_probe_expect_between; floats always may have two */
} qc_probe_problem;

/* A word, of which the low 32 bits count; either of two words; an inexact float's neighbours. */
void qc_probe_expect(const qc_probe_item *item, size_t result, uint32_t word);
void qc_probe_expect_between(const qc_probe_item *item, size_t result, uint32_t low, uint32_t high);
void qc_probe_expect_float(const qc_probe_item *item, size_t result, double exact);

/* A field of a word, read as a signed or an unsigned number. */
int64_t qc_probe_field(uint32_t word, unsigned first_bit, unsigned bits, bool is_signed);

/* Each list ends with a problem that has no family. */
extern const qc_probe_problem qc_probe_bit_problems[], qc_probe_arithmetic_problems[],
    qc_probe_structure_problems[];

#endif
