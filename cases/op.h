/* What each op tells the rest of cases/ about itself. */
#ifndef QC_CASES_OP_H
#define QC_CASES_OP_H

#include "cases/case.h"
#include "cases/cases.h"
#include "cases/generator.h"
#include "util/text.h"

typedef struct qc_facets {
    qc_facet_sink *sink;
    void *user;
} qc_facets;

typedef struct qc_shrinker {
    qc_spec_sink *sink;
    void *user;
} qc_shrinker;

typedef struct qc_case_op {
    const char *name;
    qc_op kernel_op;
    uint32_t layout_count; /* in a name: 0; input and output; or input, b and output */
    uint32_t options;      /* a mask of QC_BIT(qc_option) */
    uint32_t data;         /* a mask of QC_BIT(qc_data); random is always allowed */
    bool has_input_zero_point, has_output_zero_point, has_recipe;

    /* The part of the name between the layouts and the options. The kernel is already set. */
    bool (*parse)(const char *text, qc_spec *spec, qc_message *message);
    void (*print)(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]);
    /* Optional: settles what options imply, and refuses those that contradict each other. */
    bool (*settle)(qc_spec *spec, qc_message *message);

    void (*build)(qc_case *built);
    /* Draws the inputs and parameters of a stage of this op, into values that are allocated. */
    void (*fill)(qc_case *built, qc_stage *stage, qc_random *random);

    /* What the suites draw for each kernel of the op. It ends with a kind of zeros. */
    const qc_generator_kind *kinds;
    /* Those beside op, kernel, family, form, layouts, data, zero points and state. */
    void (*facets)(const qc_spec *spec, qc_facets facets);
    /* Up to where the data and the options are told. */
    void (*describe)(const qc_spec *spec, qc_message *description);
    /* Smaller shapes or parameters. Options, data and zero points are dropped for it. */
    void (*shrink)(const qc_spec *spec, qc_shrinker shrinker);
    /* Optional: what decides its pipelines beside the kernel, the layouts and fp16. */
    uint64_t (*pipeline_variant)(const qc_spec *spec);
} qc_case_op;

extern const qc_case_op qc_case_pack, qc_case_unpack, qc_case_repack, qc_case_prepack,
    qc_case_quantize, qc_case_dequantize, qc_case_im2col, qc_case_conv, qc_case_float_conv,
    qc_case_add, qc_case_chain, qc_case_probe;

/* Ends with NULL. */
extern const qc_case_op *const qc_case_ops[];

/* The op that fills a stage with a kernel of that op. */
const qc_case_op *qc_case_op_of(qc_op kernel_op);

/* With its default. */
uint32_t qc_kernel_float_types(const qc_kernel *kernel);

const char *qc_option_name(qc_option option);
const char *qc_data_name(qc_data data);
const char *qc_recipe_name(qc_recipe recipe);

/* The canonical name without its kernel and layouts, from which data is seeded. */
void qc_spec_print_problem(const qc_spec *spec, char name[QC_NAME_CAPACITY]);

/* Whether the case is within the limits on memory and work. */
bool qc_spec_within_limits(const qc_spec *spec, qc_message *message);

/* Settles the spec, and tells whether it is within the limits and supported. */
bool qc_spec_is_runnable(qc_spec *spec);

void qc_facet_text(qc_facets facets, const char *key, const char *value);
void qc_facet_number(qc_facets facets, const char *key, int64_t value);
void qc_facet_flag(qc_facets facets, const char *key, bool value);

/* Passes the candidate on if it is runnable. */
void qc_shrinker_offer(qc_shrinker shrinker, qc_spec candidate);

#endif
