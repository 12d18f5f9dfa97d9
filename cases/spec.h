/* A case's name, parsed. It is the whole case, and may be copied freely. */
#ifndef QC_CASES_SPEC_H
#define QC_CASES_SPEC_H

#include "cases/programs/profile.h"
#include "cases/shape.h"

/* With their terminators. */
#define QC_NAME_CAPACITY 256
#define QC_DESCRIPTION_CAPACITY 768

/* Options that a name either has or has not, in the order in which they are printed. */
typedef enum qc_option {
    QC_OPTION_F16,
    QC_OPTION_WINDOW_ORDER,
    QC_OPTION_PADDED_TAPS,
    QC_OPTION_ACCUMULATORS,
    QC_OPTION_CONSTANT_B,
    QC_OPTION_ALPHA,
    QC_OPTION_NO_BIAS,
    QC_OPTION_WHOLE_BIAS,
    QC_OPTION_RELU,
    QC_OPTION_DYNAMIC,
    QC_OPTION_REUSE,
    QC_OPTION_ALIAS,
    QC_OPTION_SUBMITS,
    QC_OPTION_REPEAT,
    QC_OPTION_COUNT
} qc_option;

/* What the data is made to show. */
typedef enum qc_data {
    QC_DATA_RANDOM,
    QC_DATA_EXACT,    /* power-of-two scales: one answer, and many ties */
    QC_DATA_CLOSE,    /* results very near a tie, which show lost precision */
    QC_DATA_RUNS,     /* runs of -128 and 127 */
    QC_DATA_PEAK,     /* products of one sign: the largest accumulators */
    QC_DATA_CANCEL,   /* a bias or an operand that cancels nearly all of the rest */
    QC_DATA_SATURATE, /* results far past both ends, and past int32 */
    QC_DATA_TINY,     /* denormals */
    /* Since version 2 of the suites. */
    QC_DATA_HALVES,    /* short shifts, at which two roundings and one often differ */
    QC_DATA_THRESHOLD, /* sums of up to 31 bits, on both sides of a tie */
    QC_DATA_BOUNDS,    /* a clamp's odd bounds, and results past them and past int16 */
    QC_DATA_EXTREME,   /* scales at the ends of their range */
    QC_DATA_BESIDE,    /* scales just beside powers of two */
    QC_DATA_INFINITE,  /* infinite inputs */
    QC_DATA_ROWS,      /* rows of zeros, of one sign, or with one outlier */
    QC_DATA_COUNT
} qc_data;

#define QC_DATA_OF_VERSION_1 (2 * QC_BIT(QC_DATA_TINY) - 1)

typedef enum qc_recipe {
    QC_RECIPE_NONE,
    QC_RECIPE_FLOATS,   /* quantize, conv, dequantize */
    QC_RECIPE_STACK,    /* conv into conv */
    QC_RECIPE_RESIDUAL, /* a conv, two more, and the sum of the first and the third */
    QC_RECIPE_FUNNEL,   /* four convs on ever smaller shapes */
    QC_RECIPE_COUNT
} qc_recipe;

/* Drawn from the seed unless the name gives it. */
typedef struct qc_zero_point {
    bool given;
    int32_t value;
} qc_zero_point;

/* Another shape of a resized case: how much larger it is in batch, in channels, and in rows and
 * columns of the output, or of a deconv's input. */
typedef struct qc_resize {
    bool given;
    int32_t more[4];
} qc_resize;

/* Where a case of the op `program` gets its program: from either pointer, or else the generator. */
typedef struct qc_program_source {
    uint64_t seed; /* or the hash of a given program's text */
    qc_program_profile profile;
    const struct qc_known_program *known;
    const qc_program *given;
} qc_program_source;

#define QC_GIVEN_AXES 8

/* Where a case gets values that are not drawn; see given/. */
typedef struct qc_given_source {
    bool named;
    uint64_t hash;
    int32_t origin[QC_GIVEN_AXES]; /* of the case's part of the tensors */
    const struct qc_given *values; /* a name alone leaves it NULL */
} qc_given_source;

typedef struct qc_spec {
    const struct qc_case_op *op;
    const qc_catalogue *catalogue;
    const qc_kernel *kernel; /* of a chain: its conv */
    qc_layout input_layout, input_b_layout, output_layout;
    qc_shape shape;
    qc_recipe recipe;
    uint32_t options;        /* a mask of QC_BIT(qc_option) */
    uint32_t schemes;        /* a mask of qc_scheme */
    uint32_t broadcast_axes; /* on which an add's b has size 1: bit 0 is n, and bit 3 is w */
    int32_t group_size;      /* of a linear's weights; 0 without QC_SCHEME_WEIGHT_GROUPS */
    qc_data data;
    qc_zero_point input_zero_point, input_b_zero_point, output_zero_point;
    qc_resize from, via; /* the shape that it is prepared for, and one that it runs on first */
    uint32_t probe_parameters[QC_PROBE_PARAMETERS];
    qc_program_source program;
    qc_given_source given;
    /* No part of the name. From a suite: the first version of that suite to hold it. Else 0. */
    uint32_t since;
} qc_spec;

typedef void qc_spec_sink(void *user, const qc_spec *spec);

/* As names spell them. */
const char *qc_option_name(qc_option option);
const char *qc_data_name(qc_data data);
const char *qc_recipe_name(qc_recipe recipe);

static inline bool qc_spec_has(const qc_spec *spec, qc_option option) {
    return (spec->options & QC_BIT(option)) != 0;
}

#endif
