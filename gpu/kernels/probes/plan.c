#include "gpu/kernels/probes/plan.h"

#include "qconform/probe.h"

#include <string.h>

#define LITERAL_LOCAL_SIZE 64
#define MAX_IMAGE_WIDTH 4096
/* Well below the 65,535 at which a driver is known to stop. */
#define STEPS_A_PIECE 16384
/* Every side of the matrix probes is a multiple of this. */
#define MATRIX_SIDE 64

/* As shaders/probes/probe.glsl has them. */
typedef struct parameters {
    uint32_t first_words[4];
    uint32_t items, input_words, output_words, steps, variant, local_x, local_y, pass;
} parameters;

/* A probe's one pipeline and its dispatch, before either is added to the job. */
typedef struct draft {
    qc_job_pipeline pipeline;
    qc_dispatch dispatch;
    parameters push;
} draft;

static parameters parameters_of(const qc_stage *stage) {
    const uint32_t *given = stage->probe_parameters;
    parameters made = {.items = given[QC_PROBE_ITEMS],
                       .input_words = stage->input->w,
                       .output_words = stage->output->w,
                       .steps = given[QC_PROBE_STEPS],
                       .variant = given[QC_PROBE_VARIANT],
                       .local_x = given[QC_PROBE_LOCAL_X],
                       .local_y = given[QC_PROBE_LOCAL_Y]};
    memcpy(made.first_words, stage->input->data, 4 * qc_smaller(4, made.input_words));
    return made;
}

static qc_job_pipeline pipeline_of(const qc_probe_details *details, const qc_stage *stage) {
    const uint32_t *given = stage->probe_parameters;
    const bool literal = details->needs & QC_PROBE_NEEDS_LITERAL_SIZE;
    qc_job_pipeline made = {.module = details->module,
                            .constants = {literal ? LITERAL_LOCAL_SIZE : given[QC_PROBE_LOCAL_X],
                                          literal ? 1 : given[QC_PROBE_LOCAL_Y], 1},
                            .constant_count = 3};
    made.shared_bytes = 4 * details->shared_words * made.constants[0] * made.constants[1];
    if (details->needs & QC_PROBE_NEEDS_ONLY_X_SIZE) {
        made.constants[0] *= made.constants[1];
        made.constant_count = 1;
    }
    if (details->needs & QC_PROBE_NEEDS_VARIANT) {
        made.constants[made.constant_count++] = given[QC_PROBE_VARIANT];
    }
    if (details->needs & QC_PROBE_NEEDS_LOOP_FLAG) {
        made.constants[made.constant_count++] = given[QC_PROBE_STEPS] > 1;
    }
    if (details->needs & QC_PROBE_NEEDS_SUBGROUP_SIZE) {
        made.subgroup_size = given[QC_PROBE_SUBGROUP];
    }
    return made;
}

/* One texel for each item, in the squarest rectangle that has no texel to spare. */
static qc_binding input_image(qc_builder *builder, const qc_tensor *input) {
    uint32_t height = 1;
    for (uint32_t side = 1; side <= MAX_IMAGE_WIDTH && side * side <= input->h; side++) {
        height = input->h % side == 0 ? side : height;
    }
    const qc_job_image image = {.label = "input",
                                .format = QC_FORMAT_RGBA32I,
                                .dimensions = 2,
                                .extent = {input->h / height, height, 1}};
    return qc_builder_image(builder, image, qc_builder_host_tensor(builder, input));
}

static draft begin(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    const qc_probe_details *details = row->details;
    draft made = {.pipeline = pipeline_of(details, stage), .push = parameters_of(stage)};
    qc_binding *binding = made.dispatch.bindings;
    *binding++ = details->needs & QC_PROBE_NEEDS_HOST_INPUT
                     ? qc_builder_host_tensor(builder, stage->input)
                     : qc_builder_tensor(builder, stage->input);
    *binding++ = qc_builder_tensor(builder, stage->output);
    if (details->needs & QC_PROBE_NEEDS_UNIFORMS) {
        *binding++ = qc_builder_upload(builder, "uniforms", QC_BINDING_UNIFORM_BUFFER, &made.push,
                                       sizeof made.push);
    } else if (details->needs & QC_PROBE_NEEDS_STORAGE_IMAGE) {
        *binding++ = input_image(builder, stage->input);
    } else if (details->needs & QC_PROBE_NEEDS_SAMPLED_IMAGE) {
        *binding = input_image(builder, stage->input);
        binding++->kind = QC_BINDING_SAMPLED_IMAGE;
    }
    made.dispatch.binding_count = (uint32_t)(binding - made.dispatch.bindings);
    const uint32_t invocations =
        qc_pipeline_local_size(&made.pipeline, 0) * qc_pipeline_local_size(&made.pipeline, 1);
    qc_builder_fold(builder, &made.dispatch, qc_divide_up(made.push.items, invocations));
    return made;
}

static void dispatch(qc_builder *builder, draft *probe) {
    probe->dispatch.pipeline = qc_builder_pipeline(builder, probe->pipeline);
    qc_dispatch_push(&probe->dispatch, &probe->push, sizeof probe->push);
    qc_builder_dispatch(builder, &probe->dispatch);
}

static void wait_for_shaders(qc_builder *builder) {
    qc_builder_barrier(builder, QC_ACCESS_SHADER_WRITE,
                       QC_ACCESS_SHADER_READ | QC_ACCESS_SHADER_WRITE);
}

qc_outcome qc_plan_probe(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    draft probe = begin(builder, stage, row);
    dispatch(builder, &probe);
    return QC_OK;
}

qc_outcome qc_plan_probe_pieces(qc_builder *builder, const qc_stage *stage,
                                const qc_kernel_row *row) {
    draft probe = begin(builder, stage, row);
    for (uint32_t left = probe.push.steps; left > 0; left -= probe.push.steps) {
        if (probe.push.pass > 0) {
            wait_for_shaders(builder);
        }
        probe.push.steps = qc_smaller(left, STEPS_A_PIECE);
        dispatch(builder, &probe);
        probe.push.pass++;
    }
    return QC_OK;
}

qc_outcome qc_plan_probe_passes(qc_builder *builder, const qc_stage *stage,
                                const qc_kernel_row *row) {
    draft probe = begin(builder, stage, row);
    for (; probe.push.pass < probe.push.steps; probe.push.pass++) {
        dispatch(builder, &probe);
    }
    return QC_OK;
}

qc_outcome qc_plan_probe_rewrites(qc_builder *builder, const qc_stage *stage,
                                  const qc_kernel_row *row) {
    draft probe = begin(builder, stage, row);
    probe.dispatch.bindings[probe.dispatch.binding_count++] =
        qc_builder_scratch(builder, "scratch", sizeof(uint32_t) * probe.push.items);
    for (; probe.push.pass < 2 * probe.push.steps; probe.push.pass++) {
        if (probe.push.pass % 2 == 1) {
            wait_for_shaders(builder);
        } else if (probe.push.pass > 0) {
            /* A write after a read needs order alone, and no memory dependency. */
            qc_builder_barrier(builder, QC_ACCESS_SHADER_EXECUTION, QC_ACCESS_SHADER_EXECUTION);
        }
        dispatch(builder, &probe);
    }
    return QC_OK;
}

static qc_outcome dispatch_grid(qc_builder *builder, draft *probe, uint32_t tile_columns,
                                uint32_t tile_rows) {
    probe->dispatch.groups[0] = qc_divide_up(probe->push.output_words, tile_columns);
    probe->dispatch.groups[1] = qc_divide_up(probe->push.items, tile_rows);
    dispatch(builder, probe);
    return QC_OK;
}

qc_outcome qc_plan_probe_elements(qc_builder *builder, const qc_stage *stage,
                                  const qc_kernel_row *row) {
    draft probe = begin(builder, stage, row);
    return dispatch_grid(builder, &probe, probe.push.local_x, probe.push.local_y);
}

qc_outcome qc_plan_probe_quads(qc_builder *builder, const qc_stage *stage,
                               const qc_kernel_row *row) {
    draft probe = begin(builder, stage, row);
    return dispatch_grid(builder, &probe, 4 * probe.push.local_x, probe.push.local_y);
}

qc_outcome qc_plan_probe_matrices(qc_builder *builder, const qc_stage *stage,
                                  const qc_kernel_row *row) {
    const qc_traits *traits = builder->traits;
    draft probe = begin(builder, stage, row);
    for (uint32_t i = 0; i < traits->matrix_count; i++) {
        const qc_matrix_size size = traits->matrices[i].size;
        if (qc_matrix_is_int8(&traits->matrices[i]) && MATRIX_SIDE % size.m == 0 &&
            MATRIX_SIDE % size.n == 0 && MATRIX_SIDE % size.k == 0) {
            probe.pipeline = (qc_job_pipeline){
                .module = probe.pipeline.module,
                .constants = {traits->subgroup_size, 1, 1, size.m, size.n, size.k},
                .constant_count = 6,
                .shared_bytes = size.m * (size.k + 4 * size.n),
                .subgroup_size = traits->subgroup_size,
                .full_subgroups = true,
            };
            return dispatch_grid(builder, &probe, size.n, size.m);
        }
    }
    /* With its pipeline, so that a build without the module can say that instead. */
    qc_builder_pipeline(builder, probe.pipeline);
    qc_error_set(builder->error, "the device lacks %s for int8",
                 qc_feature_name(QC_FEATURE_COOPERATIVE_MATRIX));
    return QC_SKIP_FEATURE;
}
