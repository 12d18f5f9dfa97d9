/* The things about a case that an experiment can measure and change: its sizes, its options, its
 * kernel and layouts, and its values. An op's descriptor gives the sizes, and the rest follows from
 * what the descriptor says of its names. */
#ifndef QC_CASES_QUANTITIES_H
#define QC_CASES_QUANTITIES_H

#include "cases/case.h"
#include "cases/op.h"

#define QC_MAX_QUANTITIES 104
#define QC_MAX_KERNEL_CHOICES 256
#define QC_VALUE_WORDS_CAPACITY 64

/* The case has no such thing, as an oblong window has no one size. */
#define QC_ABSENT INT64_MIN
/* It lies in the case's data, which was not drawn. */
#define QC_UNKNOWN INT64_MAX

typedef enum qc_quantity_kind {
    QC_QUANTITY_SIZE,    /* has thresholds, multiples, and relations to other sizes */
    QC_QUANTITY_SUMMARY, /* of several sizes: has thresholds and multiples */
    QC_QUANTITY_PAIR,    /* one size that both axes have, or absent */
    QC_QUANTITY_NUMBER,  /* has thresholds: a zero point */
    QC_QUANTITY_DATA,    /* the same, but it follows from the drawn values alone */
    QC_QUANTITY_CHOICE   /* a name, numbered from `least` to `usual_most` */
} qc_quantity_kind;

typedef enum qc_unit {
    QC_UNIT_NONE,
    QC_UNIT_LAYOUTS,
    QC_UNIT_CHANNELS,
    QC_UNIT_PIXELS,
    QC_UNIT_STEPS
} qc_unit;

struct qc_quantities;

/* One stage of a case. The case may or may not have its values. */
typedef struct qc_reading {
    const struct qc_quantities *quantities;
    const qc_case *built;
    const qc_stage *stage;
} qc_reading;

typedef struct qc_quantity {
    const char *name; /* a singular noun, to stand before "is": "the input width" */
    qc_quantity_kind kind;
    int which; /* for the functions below */
    int64_t (*get)(const qc_reading *reading, int which);
    /* Optional: changes it, and as little else as it can. The case need not be valid afterwards. */
    bool (*set)(const struct qc_quantities *quantities, qc_spec *spec, int which, int64_t value);
    int32_t least,
        usual_most; /* what experiments draw from; for data, the least threshold, if not 0 */
    int32_t plain;  /* its value in the simplest case */
    qc_unit unit;   /* relations within one unit are the likelier ones */
    /* Of a choice: the name of a value. */
    const char *(*word)(const struct qc_quantities *quantities, int which, int64_t value);
    bool is_kind_of_data; /* the choice only decides which values are drawn */
    bool names_code;      /* the choice is a construct that other ops may use too */
} qc_quantity;

/* Those of one op; or for an op that tests the compiler, of one family of its kernels. */
typedef struct qc_quantities {
    const qc_case_op *op;
    qc_quantity items[QC_MAX_QUANTITIES];
    size_t count;
    const qc_kernel *kernels[QC_MAX_KERNEL_CHOICES];
    size_t kernel_count;
} qc_quantities;

/* For the op of that case, which must have `sizes`. */
void qc_quantities_make(qc_quantities *quantities, const qc_spec *example);

/* Whether they apply to a stage by that kernel. */
bool qc_quantities_have_kernel(const qc_quantities *quantities, const qc_kernel *kernel);

/* The stage that the case's name describes. */
uint32_t qc_case_named_stage(const qc_case *built);

#define QC_NAMED_STAGE UINT32_MAX

/* Fills `values`, one for each quantity. With a seed it draws the data, which takes about as long
 * as the reference does; with NULL, what depends on the data is QC_UNKNOWN. */
void qc_quantities_measure(const qc_quantities *quantities, const qc_spec *spec, uint32_t stage,
                           const uint64_t *seed, int64_t *values);

/* Whether its shape can hide a fault: it has very few outputs, or a tap that meets only padding. */
bool qc_spec_is_degenerate(const qc_spec *spec);

/* Whether the stage that the name describes writes codes, and not floats or accumulators. */
bool qc_spec_has_quantized_output(const qc_spec *spec);

/* Makes a changed case canonical. False where it is no case that its kernels take. */
bool qc_spec_settle(qc_spec *spec);

/* "3x3", "nhwc" or "-128". */
void qc_quantity_spell(const qc_quantities *quantities, const qc_quantity *quantity, int64_t value,
                       char words[QC_VALUE_WORDS_CAPACITY]);

/* ---- For the files that add quantities ---- */

void qc_quantities_add(qc_quantities *quantities, qc_quantity quantity);

/* choice_quantities.c and value_quantities.c */
void qc_quantities_add_choices(qc_quantities *quantities);
void qc_quantities_add_values(qc_quantities *quantities);

#endif
