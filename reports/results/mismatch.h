/* What was wrong in a case's output, in a size that does not grow with the tensor. */
#ifndef QC_REPORTS_RESULTS_MISMATCH_H
#define QC_REPORTS_RESULTS_MISMATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QC_FIRST_MISMATCHES 8
#define QC_MAP_EDGE 16
#define QC_CHANNEL_BINS 64
#define QC_ERROR_BINS 6
#define QC_MAX_MISMATCH_PATTERNS 20

/* What the wrong elements have in common. */
typedef enum qc_pattern_id {
    QC_PATTERN_NONE,
    QC_PATTERN_OUT_OF_BOUNDS,
    QC_PATTERN_INPUT_CHANGED,
    QC_PATTERN_PADDING,
    QC_PATTERN_UNSTEADY,
    QC_PATTERN_UNWRITTEN,
    QC_PATTERN_TIES,
    QC_PATTERN_SATURATED,
    QC_PATTERN_RECTIFIED,
    QC_PATTERN_BORDER,
    QC_PATTERN_NO_TAPS,
    QC_PATTERN_PHASE,
    QC_PATTERN_WIDTH_TAIL,
    QC_PATTERN_HEIGHT_TAIL,
    QC_PATTERN_CHANNEL_TAIL,
    QC_PATTERN_LANE,
    QC_PATTERN_GROUP,
    QC_PATTERN_LATER_GROUPS,
    QC_PATTERN_LATER_BATCHES,
    QC_PATTERN_LATER_ROWS,
    QC_PATTERN_OFF_BY_ONE,
    QC_PATTERN_WORKGROUPS,
    QC_PATTERN_EVERYWHERE,
    QC_PATTERN_FIRST_STAGE,
    QC_PATTERN_COUNT
} qc_pattern_id;

/* As results.json spells it; "" for none. */
const char *qc_pattern_name(qc_pattern_id id);
qc_pattern_id qc_pattern_parse(const char *name);

typedef struct qc_pattern {
    qc_pattern_id id;
    char text[160];
} qc_pattern;

typedef struct qc_wrong_element {
    uint32_t at[4]; /* n, c, h, w */
    double lowest, highest, actual;
} qc_wrong_element;

typedef struct qc_error_bin {
    char label[16];
    uint64_t count;
} qc_error_bin;

/* The wrong elements of one logical tensor. */
typedef struct qc_wrong_values {
    bool floats;
    uint32_t shape[4];
    uint64_t elements;
    double largest_error; /* among the finite ones */
    qc_wrong_element first[QC_FIRST_MISMATCHES];
    size_t first_count;
    qc_error_bin histogram[QC_ERROR_BINS];
    size_t bin_count;
    uint32_t rows, columns;
    uint64_t map[QC_MAP_EDGE * QC_MAP_EDGE];
    uint32_t channels_per_bin;
    uint64_t channels[QC_CHANNEL_BINS];
    size_t channel_bin_count;
} qc_wrong_values;

typedef enum qc_mismatch_kind {
    QC_MISMATCH_VALUES,  /* elements outside their ranges */
    QC_MISMATCH_BYTES,   /* a guard band, an input or padding that should not have changed */
    QC_MISMATCH_UNSTEADY /* accepted values that differ from one run to the next */
} qc_mismatch_kind;

typedef struct qc_mismatch {
    qc_mismatch_kind kind;
    uint32_t stage, stages; /* the first wrong one, counted from 1 */
    char op[32], tensor[48];
    qc_pattern patterns[QC_MAX_MISMATCH_PATTERNS]; /* the most telling first */
    size_t pattern_count;
    uint64_t wrong;         /* elements, or bytes */
    int64_t first_offset;   /* QC_MISMATCH_BYTES */
    qc_wrong_values values; /* QC_MISMATCH_VALUES */
} qc_mismatch;

/* Appends a pattern, if there is room. */
void qc_mismatch_add_pattern(qc_mismatch *mismatch, qc_pattern_id id, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
