#include "tests/judge/mock.h"

#include "tests/cases/made.h"
#include "tests/unit.h"

#include <string.h>

bool mock_is_judging;
qc_outcome mock_outcome;

static void write_output(const mock *self, qc_stage stage, void *const *values) {
    const qc_tensor *output = stage.output;
    qc_kernel kernel = *stage.kernel;
    kernel.ties = self->rounds_ties_up ? QC_TIES_EITHER : kernel.ties;
    stage.kernel = &kernel;
    int8_t *lowest = values[output->index];
    int8_t *highest = test_malloc(qc_values_bytes(output));
    assert_true(qc_ref_predict(&stage, values, (qc_range){lowest, highest}));
    for (uint32_t index = 0; self->element && index < qc_tensor_elements(output); index++) {
        const uint32_t row = index / output->w;
        const uint32_t at[] = {row / output->h / output->c, row / output->h % output->c,
                               row % output->h, index % output->w};
        lowest[index] = (int8_t)self->element(&stage, at, lowest[index], highest[index]);
    }
    if (kernel.flags & QC_KERNEL_ZERO_PADDING) {
        memset(output->data, 0, output->bytes);
    }
    qc_layout_pack(output, self->rounds_ties_up ? highest : lowest, output->data);
    test_free(highest);
}

static qc_outcome execute(void *prepared, qc_message *message) {
    mock *self = prepared;
    mock_is_judging = false;
    const qc_problem *problem = self->problem;
    void *values[QC_MAX_TENSORS] = {0};
    for (uint32_t index = 0; index < problem->tensor_count; index++) {
        const qc_tensor *tensor = problem->tensors[index];
        values[index] = test_malloc(qc_values_bytes(tensor));
        qc_layout_unpack(tensor, tensor->data, values[index]);
    }
    for (uint32_t index = 0; !self->writes_nothing && index < problem->stage_count; index++) {
        const qc_stage *stage = problem->stages[index];
        if (stage->columns) {
            qc_stage gather = *stage;
            gather.kernel = &(const qc_kernel){.op = QC_OP_IM2COL};
            gather.output = stage->columns;
            write_output(self, gather, values);
        }
        const qc_tensor *const early_outputs[] = {stage->output_scales, stage->output_zero_points};
        for (size_t step = 0; step < 2 && early_outputs[step]; step++) {
            qc_stage early = *stage;
            early.output = early_outputs[step];
            write_output(self, early, values);
        }
        write_output(self, *stage, values);
        if (self->afterwards) {
            self->afterwards(stage, self->runs);
        }
    }
    for (uint32_t index = 0; index < problem->tensor_count; index++) {
        test_free(values[index]);
    }
    self->runs++;
    mock_is_judging = true;
    qc_message_set(message, "the mock's reason");
    return self->outcome;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)message;
    ((mock *)session)->problem = problem;
    *prepared = session;
    return QC_OK;
}

static void ignore(void *anything) {
    (void)anything;
}

static void ignore_phase(void *user, qc_phase phase) {
    (void)user;
    (void)phase;
}

qc_record mock_try(mock backend, const char *name, uint32_t repeats) {
    const qc_subject subject = {
        &(const qc_backend){.prepare = prepare, .execute = execute, .release = ignore}, &backend,
        NULL, ignore_phase, ignore};
    const qc_spec spec = spec_named(name);
    qc_trial *trial = NULL;
    mock_is_judging = true;
    if (qc_trial_begin(&subject, &spec, 0, &trial) == QC_OK) {
        qc_trial_run(trial, repeats);
    }
    mock_is_judging = false;
    mock_outcome = qc_trial_outcome(trial);
    qc_record record = qc_trial_record(trial);
    qc_trial_end(trial);
    return record;
}
