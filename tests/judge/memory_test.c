/* What a trial really allocates, and what it does when an allocation fails. The linker sends the
 * project's own calls of the allocator here. */
#include "tests/cases/made.h"
#include "tests/judge/mock.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

#define MOST_BLOCKS 4096
/* What the estimate may be above the truth. */
#define SLACK_BYTES 32768

static struct {
    struct {
        void *start;
        size_t bytes;
    } blocks[MOST_BLOCKS];
    size_t held, peak, calls;
    size_t failing_call; /* from 1; 0 is none */
} heap;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_aligned_alloc(size_t alignment, size_t bytes);
void __real_free(void *start);
void *__wrap_aligned_alloc(size_t alignment, size_t bytes);
void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *start);

void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    if (mock_is_judging && ++heap.calls == heap.failing_call) {
        return NULL;
    }
    void *start = __real_aligned_alloc(alignment, qc_round_up(bytes + 1, alignment));
    if (mock_is_judging) {
        size_t slot = 0;
        while (heap.blocks[slot].start) {
            assert_true(++slot < MOST_BLOCKS);
        }
        heap.blocks[slot].start = start;
        heap.blocks[slot].bytes = bytes;
        heap.held += bytes;
        heap.peak = heap.held > heap.peak ? heap.held : heap.peak;
    }
    return start;
}

void *__wrap_malloc(size_t bytes) {
    return __wrap_aligned_alloc(16, bytes);
}

void *__wrap_calloc(size_t count, size_t size) {
    void *start = __wrap_malloc(count * size);
    return start ? memset(start, 0, count * size) : NULL;
}

void __wrap_free(void *start) {
    for (size_t slot = 0; start && slot < MOST_BLOCKS; slot++) {
        if (heap.blocks[slot].start == start) {
            heap.blocks[slot].start = NULL;
            heap.held -= heap.blocks[slot].bytes;
        }
    }
    __real_free(start);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static qc_record watch(mock backend, const char *name, size_t failing_call) {
    memset(&heap, 0, sizeof heap);
    heap.failing_call = failing_call;
    qc_record record = mock_try(backend, name, 2);
    assert_int_equal(heap.held, 0);
    return record;
}

static size_t device_bytes;

static void note_device_bytes(const qc_stage *stage, int run) {
    (void)run;
    const qc_tensor *const tensors[] = {stage->input,
                                        stage->input_b,
                                        stage->weights,
                                        stage->weight_scales,
                                        stage->bias,
                                        stage->columns,
                                        stage->output,
                                        stage->weight_zero_points,
                                        stage->weight_offsets,
                                        stage->input_scales,
                                        stage->input_zero_points,
                                        stage->output_scales,
                                        stage->output_zero_points};
    device_bytes = 0;
    for (size_t index = 0; index < sizeof tensors / sizeof(const qc_tensor *); index++) {
        device_bytes +=
            tensors[index] ? tensors[index]->bytes + 2 * tensors[index]->guard_bytes : 0;
    }
}

static void clear_output(const qc_stage *stage, int run) {
    (void)run;
    memset(stage->output->data, 0, stage->output->bytes);
}

static void assert_estimated(const char *name) {
    const qc_spec spec = spec_named(name);
    const qc_cost cost = qc_spec_cost(&spec);
    size_t peak = 0;
    /* Right; wrong from the first step on; and wrong in the output alone. */
    const mock backends[] = {
        {.afterwards = note_device_bytes}, {.writes_nothing = true}, {.afterwards = clear_output}};
    for (int index = 0; index < 3; index++) {
        qc_record record = watch(backends[index], name, 0);
        assert_true(index == 2 || record.status == (index ? QC_STATUS_FAIL : QC_STATUS_PASS));
        qc_record_free(&record);
        peak = heap.peak > peak ? heap.peak : peak;
    }
    /* A chain holds the most when its largest stage is the wrong one, which these need not be.
     * What a program needs is only bounded, since its tensors do not show its instructions. */
    const bool chain = spec.recipe != QC_RECIPE_NONE || qc_spec_has(&spec, QC_OPTION_DYNAMIC);
    if ((double)peak > cost.host_bytes || (!chain && spec.kernel->op != QC_OP_PROGRAM &&
                                           cost.host_bytes > (double)peak + SLACK_BYTES)) {
        fail_msg("%s holds %zu bytes, and its host_bytes is %.0f", name, peak, cost.host_bytes);
    }
    assert_true(chain || cost.device_bytes == (double)device_bytes);
}

static void check_some(void *user, const qc_spec *spec) {
    static const qc_kernel *previous;
    size_t *count = user;
    if ((++*count % 7 == 0 || spec->kernel != previous) && qc_spec_cost(spec).seconds < 0.01) {
        char name[QC_NAME_CAPACITY];
        qc_spec_print(spec, name);
        assert_estimated(name);
        previous = spec->kernel;
    }
}

UNIT_TEST(a_cost_has_the_bytes_that_are_really_held) {
    size_t count = 0;
    for_each_case(QC_SUITE_SMOKE, check_some, &count);
    /* Large enough that a copy too many or too few is far more than the slack. */
    static const char *const names[] = {"pack.word.nchw-4w4c.3x301x301",
                                        "unpack.word.4h4w-nchw.3x301x301",
                                        "prepack.buffer.nchw-4h4w.301x99x3x3",
                                        "quantize.buffer.nhwc-4c.3x301x301.f16",
                                        "dequantize.buffer.4c-nchw.3x301x301",
                                        "dequantize.buffer.4c-nchw.3x301x301.f16",
                                        "add.word.4c-4w-4h4w.3x301x301",
                                        "im2col.gather.4c-4w4c.mb1ic3ih201kh3",
                                        "conv.im2col-plain.4c-4c.mb1ic9ih101oc5kh3",
                                        "conv.direct-plain.4c-4w.mb1ic3ih301oc17kh1",
                                        "conv.direct-plain.4c-nchw.mb1ic3ih101oc17kh1.acc",
                                        "probe.address-plain.n300000",
                                        "chain.im2col-plain.4c-4c1w.mb1ic8ih101oc8kh3.residual"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        assert_estimated(names[index]);
    }
}

static void note_largest(void *user, const qc_spec *spec) {
    const qc_cost cost = qc_spec_cost(spec);
    /* A software driver holds the tensors twice more: staged, and in its own memory. */
    const double bytes = cost.host_bytes + 2 * cost.device_bytes;
    *(double *)user = bytes > *(double *)user ? bytes : *(double *)user;
}

UNIT_TEST(every_case_of_standard_fits_a_small_board) {
    double largest = 0;
    for_each_case(QC_SUITE_STANDARD, note_largest, &largest);
    assert_true(largest > 1e8 && largest < 800e6);
}

static int highest_answer(const qc_stage *stage, const uint32_t at[4], int lowest, int highest) {
    (void)stage, (void)at, (void)lowest;
    return highest;
}

/* Fails each of the trial's allocations in turn. Gives how many did so during the comparison. */
static size_t starve(mock backend, const char *name, qc_status status) {
    qc_record record = watch(backend, name, 0);
    assert_int_equal(record.status, status);
    qc_record_free(&record);
    size_t late = 0;
    for (size_t call = heap.calls; call > 0; call--) {
        record = watch(backend, name, call);
        assert_non_null(strstr(record.reason, "ran out of memory"));
        /* A wrong result that was seen stays a failure, with a shorter diagnosis. */
        assert_true(mock_outcome == QC_OUT_OF_MEMORY
                        ? !record.mismatch
                        : status == QC_STATUS_FAIL && record.status == status);
        late += record.mismatch || record.phase == QC_PHASE_COMPARISON;
        qc_record_free(&record);
    }
    return late;
}

UNIT_TEST(every_failed_allocation_is_reported_as_such) {
    assert_int_equal(starve((mock){0}, "pack.word.nchw-4c.3x5x5", QC_STATUS_PASS), 0);
    assert_int_equal(starve((mock){0}, "dequantize.buffer.4c-nchw.5x5.f16", QC_STATUS_PASS), 0);
    assert_true(starve((mock){.element = highest_answer},
                       "chain.direct-plain.4c-4c.mb1ic4ih120oc8kh1.stack", QC_STATUS_PASS) > 0);
    assert_true(starve((mock){.writes_nothing = true}, "conv.im2col-plain.4c-4c.mb1ic6ih9oc8kh3",
                       QC_STATUS_FAIL) > 0);
    assert_true(starve((mock){.writes_nothing = true}, "conv.direct-plain.4c-4c.mb1ic6ih9oc8kh3",
                       QC_STATUS_FAIL) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cost_has_the_bytes_that_are_really_held),
        cmocka_unit_test(every_case_of_standard_fits_a_small_board),
        cmocka_unit_test(every_failed_allocation_is_reported_as_such)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
