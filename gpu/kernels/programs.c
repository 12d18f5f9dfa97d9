/* The op `program`: the stage's text becomes a module, and one dispatch runs it. */
#include "gpu/kernels/rows.h"
#include "gpu/programs/emit.h"
#include "gpu/programs/glsl.h"
#include "programs/features.h"
#include "programs/text.h"

#include <stdlib.h>
#include <string.h>

static qc_features device_features(const qc_program *program) {
    const uint32_t needed = qc_program_features(program);
    qc_features features = qc_spirv_version_features(0x10000 | program->header.spirv_minor << 8);
    for (unsigned need = 0; need < QC_PROGRAM_FEATURE_COUNT; need++) {
        for (qc_feature feature = 0; (needed >> need & 1) && feature < QC_FEATURE_COUNT;
             feature++) {
            if (strcmp(qc_feature_name(feature), qc_program_feature_names[need]) == 0) {
                features |= QC_FEATURE_BIT(feature);
            }
        }
    }
    if (program->header.subgroup_size) {
        features |= QC_FEATURE(FULL_SUBGROUPS);
    }
    return features | (program->header.matrix_m ? QC_FEATURE(COOPERATIVE_MATRIX) : 0);
}

/* Either sign of OpTypeInt stands for both of Vulkan's component types of that width. */
static bool holds(const qc_program *program, const qc_matrix_configuration *listed,
                  qc_value_type type) {
    const qc_matrix_size size = listed->size;
    const qc_matrix_component of_c_or_b = type.matrix == QC_MATRIX_B ? listed->b : listed->c;
    const qc_matrix_component component = type.matrix == QC_MATRIX_A ? listed->a : of_c_or_b;
    return component.bits == type.bits &&
           (component.kind == 'f') == (type.kind == QC_SCALAR_FLOAT) &&
           qc_matrix_rows(program, type) == (type.matrix == QC_MATRIX_B ? size.k : size.m) &&
           qc_matrix_columns(program, type) == (type.matrix == QC_MATRIX_A ? size.k : size.n);
}

static bool multiplies(const qc_program *program, const qc_matrix_configuration *listed,
                       const qc_instruction *product) {
    const uint32_t modifiers = (listed->a.kind == 's' ? QC_MODIFIER(SIGNED_A) : 0) |
                               (listed->b.kind == 's' ? QC_MODIFIER(SIGNED_B) : 0) |
                               (listed->c.kind == 's' ? QC_MODIFIER(SIGNED_C) : 0) |
                               (listed->saturating ? QC_MODIFIER(SATURATING) : 0);
    return modifiers == product->modifiers && listed->result.kind == listed->c.kind &&
           listed->result.bits == listed->c.bits &&
           holds(program, listed, qc_operand_type(program, product, 0)) &&
           holds(program, listed, qc_operand_type(program, product, 1));
}

static qc_outcome check_matrices(const qc_program *program, const qc_traits *traits,
                                 qc_error *error) {
    if (program->header.matrix_m && !qc_program_can_emit_matrices()) {
        qc_error_set(error, "matrices are not built: they need newer SPIR-V and Vulkan headers");
        return QC_SKIP_NOT_BUILT;
    }
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        const bool is_product = instruction->opcode == QC_DO_MATRIX_MUL_ADD;
        bool listed = !instruction->type.matrix;
        for (uint32_t j = 0; !listed && j < traits->matrix_count; j++) {
            listed = holds(program, &traits->matrices[j], instruction->type) &&
                     (!is_product || multiplies(program, &traits->matrices[j], instruction));
        }
        if (!listed) {
            qc_error_set(error, "the device lacks %s of these sizes and types",
                         qc_feature_name(QC_FEATURE_COOPERATIVE_MATRIX));
            return QC_SKIP_FEATURE;
        }
    }
    return QC_OK;
}

static qc_job_pipeline make_pipeline(qc_job *job, const qc_program *program,
                                     const qc_program_layout *layout) {
    qc_job_pipeline pipeline = {.module = "program",
                                .constant_count = 3,
                                .default_constants = (UINT32_C(1) << QC_MAX_CONSTANTS) - 1,
                                .shared_bytes = layout->shared_bytes,
                                .subgroup_size = program->header.subgroup_size,
                                .full_subgroups = program->header.subgroup_size != 0};
    memcpy(pipeline.constants, program->header.local_size, sizeof program->header.local_size);
    pipeline.default_constants &= ~program->header.specialized_axes;
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *constant = &program->instructions[i];
        if (constant->opcode != QC_DO_SPECIALIZED) {
            continue;
        }
        const uint64_t value = qc_program_literals(program, constant)[0];
        const uint32_t id = constant->number, end = id + (constant->type.bits == 64 ? 2 : 1);
        pipeline.constants[end - 1] = (uint32_t)(value >> 32);
        pipeline.constants[id] = (uint32_t)value;
        pipeline.constant_bytes[id] = constant->type.bits / 8;
        pipeline.default_constants &= ~(UINT32_C(1) << id);
        pipeline.constant_count = end > pipeline.constant_count ? end : pipeline.constant_count;
    }
    const qc_spirv_words module = qc_program_emit(program, layout);
    qc_job_set_code(job, &pipeline, module.data, module.count);
    free(module.data);
    char *glsl = qc_program_glsl(program);
    if (glsl) {
        pipeline.glsl = memcpy(qc_job_allocate(job, strlen(glsl) + 1), glsl, strlen(glsl) + 1);
    }
    free(glsl);
    return pipeline;
}

static void dispatch_program(qc_builder *builder, const qc_stage *stage,
                             const qc_program *program) {
    qc_program_layout layout = qc_program_lay_out(program);
    const qc_binding inputs = qc_builder_tensor(builder, stage->input);
    const qc_binding outputs = qc_builder_tensor(builder, stage->output);
    const qc_binding preset = qc_builder_host_tensor(builder, stage->input_b);
    qc_builder_barrier(builder, QC_ACCESS_TRANSFER_WRITE, QC_ACCESS_TRANSFER_WRITE);
    qc_builder_copy(builder, QC_COMMAND_COPY_BUFFER,
                    (qc_copy){.from = preset.resource,
                              .to = outputs.resource,
                              .from_offset = preset.offset,
                              .to_offset = outputs.offset,
                              .bytes = layout.preset_bytes});
    qc_dispatch dispatch = {.pipeline = qc_job_add_pipeline(
                                builder->job, make_pipeline(builder->job, program, &layout)),
                            .bindings = {inputs, outputs, inputs, inputs, outputs},
                            .binding_count = QC_PROGRAM_BOTH + 2,
                            .groups = {program->header.workgroups, 1, 1}};
    dispatch.bindings[QC_PROGRAM_UNIFORMS].kind = QC_BINDING_UNIFORM_BUFFER;
    dispatch.bindings[QC_PROGRAM_UNIFORMS].bytes = layout.uniform_bytes;
    dispatch.bindings[QC_PROGRAM_BOTH + 1].extends_array = true;
    uint8_t push[QC_PROGRAM_MAX_PUSH_BYTES];
    qc_program_write_push(program, &layout, push);
    qc_dispatch_push(&dispatch, push, layout.push_bytes);
    if (builder->job->features & QC_FEATURE(BUFFER_ADDRESS)) {
        dispatch.addresses[0] = (qc_address){0, inputs.resource, inputs.offset};
        dispatch.addresses[1] = (qc_address){2, outputs.resource, outputs.offset};
        dispatch.address_count = 2;
    }
    qc_builder_dispatch(builder, &dispatch);
    qc_program_layout_free(&layout);
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    (void)row;
    qc_program program;
    if (!qc_program_parse(stage->weights->data, &program, builder->error)) {
        return QC_REFUSED;
    }
    const qc_outcome outcome = check_matrices(&program, builder->traits, builder->error);
    if (outcome == QC_OK) {
        builder->job->features |= device_features(&program);
        dispatch_program(builder, stage, &program);
    }
    qc_program_free(&program);
    return outcome;
}

#define ROW(kernel_name, kernel_family)                                                            \
    {                                                                                              \
        .kernel = {.name = (kernel_name),                                                          \
                   .op = QC_OP_PROGRAM,                                                            \
                   .family = (kernel_family),                                                      \
                   .since = 2},                                                                    \
        .plan = plan                                                                               \
    }

/* They differ only in where a case's name finds its program. */
const qc_kernel_row qc_program_rows[] = {
    ROW("g1", "generated"), ROW("known", "known"), ROW("text", "text"), {.plan = NULL}};
