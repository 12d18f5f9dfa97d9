#include "tests/cases/made.h"

#include "gpu/kernels/kernels.h"
#include "ref/accumulate.h"
#include "tests/unit.h"

#include <stdlib.h>

qc_spec spec_named(const char *name) {
    qc_spec spec;
    qc_error error;
    if (!qc_spec_parse(qc_kernels_catalogue(), name, &spec, &error)) {
        fail_msg("%s", error.text);
    }
    return spec;
}

void make_case(qc_case *built, const qc_spec *spec, uint64_t seed) {
    qc_case_build(built, spec);
    for (uint32_t stage = 0; stage < built->stage_count; stage++) {
        assert_true(qc_case_fill(built, stage, seed));
        assert_true(qc_case_predict(built, stage));
    }
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    for (size_t at = 0; at < count; at++) {
        hash = (hash ^ ((const uint8_t *)bytes)[at]) * UINT64_C(0x100000001b3);
    }
    return qc_hash_number(hash, count);
}

uint64_t case_hash(const qc_case *built) {
    uint64_t hash = 0;
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        const qc_tensor *tensor = &built->tensors[index];
        if (tensor->role != QC_ROLE_SCRATCH) {
            hash = hash_bytes(hash, &tensor->scale, sizeof tensor->scale);
            hash = hash_bytes(hash, &tensor->zero_point, sizeof tensor->zero_point);
            hash = hash_bytes(hash, built->values[index], qc_values_bytes(tensor));
        }
    }
    for (uint32_t index = 0; index < built->stage_count; index++) {
        const qc_stage *stage = &built->stages[index];
        hash = hash_bytes(hash, &stage->alpha, sizeof stage->alpha);
        hash = hash_bytes(hash, built->ranges[index].highest, qc_values_bytes(stage->output));
    }
    return hash;
}

int64_t assert_conv_gemm_equals_loop(const qc_case *built) {
    const qc_stage *stage = &built->stages[0];
    const size_t count = qc_tensor_elements(stage->output);
    int32_t *accumulators = test_malloc(count * sizeof *accumulators);
    int64_t greatest = 0;
    assert_true(qc_accumulate(stage, built->values, accumulators));
    for (size_t index = 0; index < count; index++) {
        assert_int_equal(accumulators[index], qc_accumulate_one(stage, built->values, index));
        greatest = llabs(accumulators[index]) > greatest ? llabs(accumulators[index]) : greatest;
    }
    test_free(accumulators);
    return greatest;
}

void for_each_case(qc_suite suite, qc_spec_sink *sink, void *user) {
    qc_suite_generate(qc_kernels_catalogue(), suite, QC_SUITE_VERSION, sink, user);
}
