/* The suites' probes. They depend on the family alone, so every form has its twin's cases. */
#include "cases/probes/families.h"
#include "util/memory.h"

/* A size past the 128 invocations that Vulkan guarantees cannot be in the must-pass list. */
static const struct {
    uint32_t x, y;
    qc_suite swept, otherwise; /* the smallest suite, for families that sweep and the others */
} local_sizes[] = {
    {16, 8, QC_SUITE_STANDARD, QC_SUITE_STANDARD}, {1, 1, QC_SUITE_STANDARD, QC_SUITE_FULL},
    {8, 8, QC_SUITE_STANDARD, QC_SUITE_FULL},      {4, 16, QC_SUITE_STANDARD, QC_SUITE_FULL},
    {16, 4, QC_SUITE_STANDARD, QC_SUITE_FULL},     {32, 1, QC_SUITE_STANDARD, QC_SUITE_FULL},
    {128, 1, QC_SUITE_STANDARD, QC_SUITE_FULL},    {7, 3, QC_SUITE_STANDARD, QC_SUITE_FULL},
    {96, 1, QC_SUITE_STANDARD, QC_SUITE_FULL},     {2, 32, QC_SUITE_STANDARD, QC_SUITE_FULL},
    {4, 4, QC_SUITE_FULL, QC_SUITE_FULL},          {1, 64, QC_SUITE_FULL, QC_SUITE_FULL},
    {16, 16, QC_SUITE_FULL, QC_SUITE_FULL},        {256, 1, QC_SUITE_FULL, QC_SUITE_FULL},
    {32, 16, QC_SUITE_FULL, QC_SUITE_FULL},        {1024, 1, QC_SUITE_FULL, QC_SUITE_FULL},
};

static qc_spec with(qc_spec spec, qc_probe_parameter parameter, uint32_t value) {
    spec.probe_parameters[parameter] = value;
    return spec;
}

static qc_spec repeated_if_unsteady(qc_spec spec, const qc_probe_family *family) {
    spec.options = family->traits & QC_PROBE_MAY_BE_UNSTEADY ? QC_BIT(QC_OPTION_REPEAT) : 0;
    return spec;
}

static void sweep_steps_and_variants(qc_generator *generator, const qc_probe_family *family,
                                     qc_suite smallest, qc_spec spec) {
    for (size_t i = 0; i < QC_PROBE_STEP_CHOICES && (i == 0 || family->steps[i]); i++) {
        for (uint32_t variant = family->least_variant; variant <= family->most_variant; variant++) {
            qc_generator_emit(
                generator, smallest,
                with(with(spec, QC_PROBE_STEPS, family->steps[i]), QC_PROBE_VARIANT, variant));
        }
    }
}

static void sweep_local_sizes(qc_generator *generator, const qc_probe_family *family,
                              qc_spec usual) {
    const bool sweeps = family->traits & QC_PROBE_SWEEPS_LOCAL_SIZES;
    for (size_t i = 0; i < QC_COUNT(local_sizes); i++) {
        qc_spec spec =
            with(repeated_if_unsteady(usual, family), QC_PROBE_LOCAL_X, local_sizes[i].x);
        spec = with(spec, QC_PROBE_LOCAL_Y, local_sizes[i].y);
        qc_generator_emit(generator, sweeps ? local_sizes[i].swept : local_sizes[i].otherwise,
                          spec);
        if (sweeps) {
            sweep_steps_and_variants(generator, family, QC_SUITE_FULL, spec);
        }
    }
}

static void sweep_subgroup_sizes(qc_generator *generator, qc_spec usual) {
    for (uint32_t size = 4; size <= 128; size *= 2) {
        const qc_spec spec = with(usual, QC_PROBE_SUBGROUP, size);
        qc_generator_emit(generator, QC_SUITE_STANDARD,
                          with(spec, QC_PROBE_LOCAL_X, size < 64 ? 4 * size : 128));
        qc_generator_emit(generator, QC_SUITE_FULL, with(spec, QC_PROBE_LOCAL_X, size + 3));
    }
}

void qc_probe_generate(qc_generator *generator, const qc_kernel *kernel) {
    const qc_probe_family *family = qc_probe_family_of(kernel);
    if (!family) {
        return;
    }
    qc_spec usual = qc_generator_spec(generator, kernel);
    qc_probe_set_defaults(family, usual.probe_parameters);
    qc_generator_emit(generator, QC_SUITE_SMOKE, usual);
    if (family->traits & QC_PROBE_LOOPS_IN_SMOKE) {
        qc_generator_emit(generator, QC_SUITE_SMOKE, with(usual, QC_PROBE_STEPS, family->steps[1]));
    }
    sweep_steps_and_variants(generator, family, QC_SUITE_STANDARD, usual);
    qc_generator_emit(generator, QC_SUITE_STANDARD,
                      with(usual, QC_PROBE_ITEMS, 3 * qc_probe_item_multiple(family)));
    if (family->many_items) {
        qc_generator_emit(
            generator, QC_SUITE_STANDARD,
            with(repeated_if_unsteady(usual, family), QC_PROBE_ITEMS, family->many_items));
    }
    if (!(family->traits & QC_PROBE_HAS_NO_LOCAL_SIZE)) {
        sweep_local_sizes(generator, family, usual);
    }
    if (family->traits & QC_PROBE_HAS_SUBGROUP_SIZE) {
        sweep_subgroup_sizes(generator, usual);
    }
}
