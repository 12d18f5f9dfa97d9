/* The descriptor of an op: all that the rest of cases/ and the harness know of it. */
#ifndef QC_CASES_OP_H
#define QC_CASES_OP_H

#include "cases/random.h"
#include "cases/spec.h"
#include "util/strings.h"

struct qc_case;
struct qc_generator_kind;
struct qc_quantity;

/* The strings are good for the call only. */
typedef void qc_facet_sink(void *user, const char *key, const char *value);

typedef struct qc_facets {
    qc_facet_sink *sink;
    void *user;
} qc_facets;

typedef struct qc_shrinker {
    qc_spec_sink *sink;
    void *user;
} qc_shrinker;

/* The arithmetic of one stage. */
typedef struct qc_work {
    double multiply_adds;
    double tiled_multiply_adds; /* with the unused parts of the kernel's tiles */
    double depth;               /* the products that are summed for one output */
} qc_work;

typedef struct qc_case_op {
    const char *name;
    qc_op kernel_op;
    /* Set one: the first version of backend.h in which a plug-in may have the op; or that it tests
     * the shader compiler, and only the built-in backend has it. */
    uint32_t first_interface;
    bool tests_compiler;

    /* ---- Its names ---- */

    uint32_t layout_count; /* 0; input and output; or input, b and output */
    uint32_t options;      /* a mask of QC_BIT(qc_option) */
    uint32_t schemes;      /* a mask of qc_scheme */
    uint32_t data;         /* a mask of QC_BIT(qc_data); random is always allowed */
    bool has_input_zero_point, has_output_zero_point, has_recipe;
    bool has_filters; /* its shape has output channels of its own */
    /* The part of the name between the layouts and the options. The kernel is already set. */
    bool (*parse)(const char *text, qc_spec *spec, qc_error *error);
    void (*print)(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]);
    /* Optional: adds the options that others imply, and refuses those that contradict. */
    bool (*normalize)(qc_spec *spec, qc_error *error);
    /* Those beside op, kernel, family, form, layouts, data, zero points and state. */
    void (*facets)(const qc_spec *spec, qc_facets facets);
    /* Appends to an empty text. Sentences on the data and the options follow it. */
    void (*describe)(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]);

    /* ---- Its cases ---- */

    /* Adds the tensors and the stages. */
    void (*build)(struct qc_case *built);
    /* What the suites draw for each kernel of the op. It ends with a kind of zeros. */
    const struct qc_generator_kind *kinds;
    /* Optional: the op runs the shapes of --shapes, and this completes the spec of one. */
    void (*take_shape)(qc_spec *spec);
    /* Optional: of those shapes it runs the matrix products, and no others. This first turns the
     * product's shape into the op's own. */
    void (*take_product)(qc_spec *spec, bool batched_weights);
    /* Offers smaller shapes or parameters. shrink.c drops options, data and zero points. */
    void (*shrink)(const qc_spec *spec, qc_shrinker shrinker);
    /* The sizes that `explain` measures and changes (quantities.h). It ends with one of zeros. NULL
     * for programs, which are reduced instead. */
    const struct qc_quantity *sizes;
    /* Optional: what decides its pipelines beside the kernel, the layouts and fp16. */
    uint64_t (*pipeline_variant)(const qc_spec *spec);
    bool layouts_share_pipelines; /* and so does fp16: only that variant sets its cases apart */
    bool may_be_constant;         /* many equal outputs do not make its case weak */

    /* ---- A stage whose kernel is of `kernel_op`, in any case. Unused in a chain's own ---- */

    /* Draws the inputs and parameters, into values that are allocated. */
    void (*fill)(struct qc_case *built, qc_stage *stage, qc_random *random);
    /* Needed where the stage has weights; other stages cost only their bytes. */
    qc_work (*work)(const qc_stage *stage);
    /* Optional: what the stage asks that its kernel does not take, or NULL. The kernel's flags are
     * checked for every op. */
    const char *(*unsupported)(const qc_stage *stage);
} qc_case_op;

extern const qc_case_op qc_case_pack, qc_case_unpack, qc_case_repack, qc_case_prepack,
    qc_case_quantize, qc_case_dequantize, qc_case_im2col, qc_case_conv, qc_case_float_conv,
    qc_case_add, qc_case_chain, qc_case_probe, qc_case_program, qc_case_deconv, qc_case_linear,
    qc_case_dynquant, qc_case_pack4;

/* In the order of the suites. Ends with NULL. */
extern const qc_case_op *const qc_case_ops[];

/* A new list: the names of all ops, or of those alone that test the compiler. */
qc_strings qc_case_op_names(bool only_compiler_tests);

/* The first with that `kernel_op`, or NULL. */
const qc_case_op *qc_case_op_of(qc_op kernel_op);

bool qc_spec_tests_compiler(const qc_spec *spec);

/* Whether its shape has rows, outputs and a depth. See matrix/matrix.h. */
bool qc_spec_is_linear(const qc_spec *spec);

#endif
