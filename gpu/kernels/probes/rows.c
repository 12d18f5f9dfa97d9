/* A row for each form of each probe, and one for its plain twin. SINCE is the suite version that
 * the rows below it came in. */
#include "gpu/kernels/probes/plan.h"

#define ROW(family_name, form_name, planner, feature_mask, need_mask, shared)                      \
    {                                                                                              \
        .kernel = {.name = family_name "-" form_name,                                              \
                   .op = QC_OP_PROBE,                                                              \
                   .input_layouts = QC_BIT(QC_LAYOUT_NCHW),                                        \
                   .output_layouts = QC_BIT(QC_LAYOUT_NCHW),                                       \
                   .family = (family_name),                                                        \
                   .form = (form_name),                                                            \
                   .since = SINCE},                                                                \
        .plan = (planner), .features = (feature_mask),                                             \
        .details =                                                                                 \
            &(const qc_probe_details){"probe-" family_name "-" form_name, need_mask, shared},      \
    }
#define FORM(family, form, features, needs) ROW(family, form, qc_plan_probe, features, needs, 0)
#define PLAIN(family) FORM(family, "plain", 0, 0)
#define PAIR(family, form) FORM(family, form, 0, 0), PLAIN(family)

#define DOT QC_FEATURE(INTEGER_DOT_PRODUCT)
#define INT8 QC_FEATURE(INT8)
#define INT16 QC_FEATURE(INT16)
#define FLOAT16 QC_FEATURE(FLOAT16)
#define STORAGE_8BIT QC_FEATURE(STORAGE_8BIT)
#define MATRICES                                                                                   \
    (QC_FEATURE(COOPERATIVE_MATRIX) | QC_FEATURE(MEMORY_MODEL) | QC_FEATURE(FULL_SUBGROUPS) |      \
     INT8 | STORAGE_8BIT)

#define UNIFORMS QC_PROBE_NEEDS_UNIFORMS
#define VARIANT QC_PROBE_NEEDS_VARIANT

#define BYTES(family)                                                                              \
    FORM(family, "extract", 0, 0), FORM(family, "indexed", 0, 0), FORM(family, "shift", 0, 0),     \
        FORM(family, "unpack32", INT8, 0), FORM(family, "unpack16", INT8 | INT16, 0),              \
        FORM(family, "storage", STORAGE_8BIT, 0), PLAIN(family)

#define DOTS(family)                                                                               \
    FORM(family, "packed", DOT, QC_PROBE_NEEDS_LOOP_FLAG),                                         \
        FORM(family, "vector", DOT | INT8, QC_PROBE_NEEDS_LOOP_FLAG),                              \
        FORM(family, "plain", 0, QC_PROBE_NEEDS_LOOP_FLAG)

const qc_kernel_row qc_probe_rows[] = {
#define SINCE 1
    FORM("loop", "single", 0, 0),
    FORM("loop", "nested", 0, 0),
    FORM("loop", "serial", 0, 0),
    ROW("loop", "plain", qc_plan_probe_pieces, 0, 0, 0),

    BYTES("bytes-signed"),
    BYTES("bytes-unsigned"),
    FORM("bytes-pack", "insert", 0, 0),
    FORM("bytes-pack", "shift", 0, 0),
    FORM("bytes-pack", "locals", INT8, 0),
    PLAIN("bytes-pack"),
    FORM("bytes-float", "f16", INT8 | FLOAT16, 0),
    FORM("bytes-float", "f32", INT8, 0),
    PLAIN("bytes-float"),
    FORM("shorts", "extract", 0, 0),
    FORM("shorts", "int16", INT16, 0),
    PLAIN("shorts"),
    FORM("half-widen", "unpack", 0, 0),
    FORM("half-widen", "f16", FLOAT16, 0),
    PLAIN("half-widen"),
    FORM("half-narrow", "pack", 0, 0),
    FORM("half-narrow", "f16", FLOAT16, 0),
    PLAIN("half-narrow"),

    DOTS("dot-s"),
    DOTS("dot-u"),
    DOTS("dot-su"),
    DOTS("accsat-s"),
    DOTS("accsat-u"),
    DOTS("accsat-su"),

    PAIR("multiply", "direct"),
    FORM("divide", "unsigned", 0, 0),
    FORM("divide", "signed", 0, 0),
    PLAIN("divide"),
    PAIR("address", "product"),
    PAIR("int-to-float", "convert"),
    PAIR("float-to-int", "convert"),
    PAIR("round", "even"),
    PAIR("clamp-int", "builtin"),
    PAIR("clamp-float", "builtin"),
    PAIR("float-multiply", "direct"),
    PAIR("float-add", "direct"),
    PAIR("float-fma", "builtin"),

    FORM("component-read", "constant-buffer", 0, UNIFORMS | VARIANT),
    FORM("component-read", "constant-push", 0, UNIFORMS | VARIANT),
    FORM("component-read", "constant-local", 0, UNIFORMS | VARIANT),
    FORM("component-read", "uniform-buffer", 0, UNIFORMS),
    FORM("component-read", "uniform-push", 0, UNIFORMS),
    FORM("component-read", "uniform-local", 0, UNIFORMS),
    PLAIN("component-read"),
    FORM("component-write", "constant-local", 0, UNIFORMS | VARIANT),
    FORM("component-write", "constant-storage", 0, UNIFORMS | VARIANT),
    FORM("component-write", "uniform-local", 0, UNIFORMS),
    FORM("component-write", "uniform-storage", 0, UNIFORMS),
    PLAIN("component-write"),

    FORM("constant", "array", 0, VARIANT),
    FORM("constant", "count", 0, VARIANT),
    FORM("constant", "splat", 0, VARIANT),
    FORM("constant", "expression", 0, VARIANT),
    PLAIN("constant"),
    ROW("constant-shared", "select", qc_plan_probe, 0, VARIANT, 4),
    PLAIN("constant-shared"),
    FORM("local-size", "constant", 0, 0),
    FORM("local-size", "plain", 0, QC_PROBE_NEEDS_LITERAL_SIZE),

    FORM("load", "vector", 0, 0),
    FORM("load", "vector-host", 0, QC_PROBE_NEEDS_HOST_INPUT),
    FORM("load", "scalar-host", 0, QC_PROBE_NEEDS_HOST_INPUT),
    FORM("load", "sampled-image", 0, QC_PROBE_NEEDS_SAMPLED_IMAGE),
    FORM("load", "storage-image", 0, QC_PROBE_NEEDS_STORAGE_IMAGE),
    PLAIN("load"),

    ROW("shared-struct", "barrier", qc_plan_probe, 0, 0, 8),
    PLAIN("shared-struct"),
    ROW("shared-phases", "reuse", qc_plan_probe, 0, 0, 1),
    PLAIN("shared-phases"),
    ROW("subgroup-sum", "add", qc_plan_probe, QC_FEATURE(SUBGROUP_ARITHMETIC),
        QC_PROBE_NEEDS_SUBGROUP_SIZE, 1),
    PLAIN("subgroup-sum"),

    ROW("order-push", "dispatches", qc_plan_probe_passes, 0, 0, 0),
    PLAIN("order-push"),
    ROW("order-scratch", "rewrite", qc_plan_probe_rewrites, 0, 0, 0),
    PLAIN("order-scratch"),

    PAIR("branch", "divergent"),

    ROW("matrix", "coop", qc_plan_probe_matrices, MATRICES, UNIFORMS, 0),
    PLAIN("matrix"),

    ROW("gemm", "registers", qc_plan_probe_quads, 0, 0, 0),
    ROW("gemm", "shared", qc_plan_probe_elements, 0, 0, 8),
    FORM("gemm", "plain", 0, QC_PROBE_NEEDS_LITERAL_SIZE),

#undef SINCE
#define SINCE 2
    FORM("bytes-update", "own", STORAGE_8BIT, 0),
    FORM("bytes-update", "neighbours", STORAGE_8BIT, 0),
    PLAIN("bytes-update"),
    PAIR("bit-search", "builtin"),
    FORM("mixed-sign", "unsigned-types", 0, 0),
    FORM("mixed-sign", "signed-types", 0, 0),
    PLAIN("mixed-sign"),
    FORM("local-size", "only-x", 0, QC_PROBE_NEEDS_ONLY_X_SIZE),
    FORM("neighbour-store", "storage", 0, 0),
    ROW("neighbour-store", "shared", qc_plan_probe, 0, 0, 4),
    PLAIN("neighbour-store"),
    ROW("early-return", "barrier", qc_plan_probe, 0, 0, 1),
    PLAIN("early-return"),

    {.plan = NULL},
};
