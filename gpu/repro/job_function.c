#include "gpu/repro/job_function.h"

#include "gpu/repro/requirements.h"
#include "gpu/vulkan/translate.h"

#include <string.h>

static void print_words(FILE *out, const uint32_t *words, uint32_t count, const char *indent) {
    for (uint32_t i = 0; i < count; i++) {
        QC_PRINT("%s%s", i ? "," : "", i % 8 ? " " : i ? indent : "");
        QC_PRINT(words[i] >> 24 ? "0x%08x" : "%u", words[i]);
    }
}

static void print_memory(FILE *out, const qc_job *job) {
    for (uint32_t i = 0; i < job->buffer_count; i++) {
        const qc_job_buffer *buffer = &job->buffers[i];
        QC_PRINT("    const buffer %s = create_buffer(%zu, %s, ", qc_buffer_name(job, i).text,
                 buffer->bytes,
                 buffer->memory == QC_MEMORY_HOST_VISIBLE ? "HOST_VISIBLE" : "ON_DEVICE");
        if (buffer->alias_of >= 0) {
            QC_PRINT("%s.memory);\n", qc_buffer_name(job, buffer->alias_of).text);
        } else {
            QC_PRINT("VK_NULL_HANDLE);\n");
        }
    }
    for (uint32_t i = 0; i < job->image_count; i++) {
        const qc_job_image *image = &job->images[i];
        QC_PRINT("    const image %s = create_image(VK_IMAGE_TYPE_%uD, VK_FORMAT_%s,\n"
                 "        (VkExtent3D){%u, %u, %u});\n",
                 qc_image_name(job, i).text, image->dimensions, qc_format_name(image->format),
                 image->extent[0], image->extent[1], image->extent[2]);
    }
}

static void print_constants(FILE *out, const qc_job_pipeline *pipeline) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < pipeline->constant_count; id++) {
        const uint32_t bytes = qc_pipeline_constant_bytes(pipeline, id);
        if (bytes) {
            const char *joint = count % 6 ? ", " : ",\n            ";
            QC_PRINT("%s{%u, %u, %u}", count++ ? joint : "        .constant_ids = {", id, 4 * id,
                     bytes);
        }
    }
    if (count) {
        QC_PRINT("},\n        .constants = {");
        print_words(out, pipeline->constants, pipeline->constant_count, "\n            ");
        QC_PRINT("},\n");
    }
}

static void print_pipeline(FILE *out, const qc_job *job, const qc_dispatch *dispatch) {
    const qc_job_pipeline *pipeline = &job->pipelines[dispatch->pipeline];
    QC_PRINT("    const pipeline pipeline%u = compile((pipeline){\n        .file = \"%s.spv\",\n",
             dispatch->pipeline, qc_module_stem(job, dispatch->pipeline).text);
    print_constants(out, pipeline);
    if (pipeline->subgroup_size) {
        QC_PRINT("        .subgroup_size = %u,\n", pipeline->subgroup_size);
    }
    if (pipeline->full_subgroups) {
        QC_PRINT("        .flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,\n");
    }
    static const char *const types[] = {[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] = "STORAGE_BUFFER",
                                        [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] = "UNIFORM_BUFFER",
                                        [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = "STORAGE_IMAGE",
                                        [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] =
                                            "COMBINED_IMAGE_SAMPLER"};
    VkDescriptorSetLayoutBinding bindings[QC_MAX_BINDINGS];
    const uint32_t count = qc_vk_set_layout(dispatch, bindings);
    for (uint32_t i = 0; i < count; i++) {
        QC_PRINT("        .bindings[%u] = {%u, VK_DESCRIPTOR_TYPE_%s, %u, "
                 "VK_SHADER_STAGE_COMPUTE_BIT, NULL},\n",
                 i, i, types[bindings[i].descriptorType], bindings[i].descriptorCount);
    }
    QC_PRINT("        .binding_count = %u});\n", count);
}

static void print_descriptors(FILE *out, const qc_job *job, const qc_dispatch *dispatch,
                              bool of_images) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < dispatch->binding_count; i++) {
        const qc_binding *binding = &dispatch->bindings[i];
        if (qc_vk_binds_image(binding->kind) != of_images) {
            continue;
        }
        if (count++ == 0) {
            QC_PRINT("(VkDescriptor%sInfo[]){", of_images ? "Image" : "Buffer");
        }
        if (of_images) {
            QC_PRINT("\n        %s.descriptor,", qc_image_name(job, binding->resource).text);
        } else {
            QC_PRINT("\n        {%s.handle, %zu, %zu},",
                     qc_buffer_name(job, binding->resource).text, binding->offset, binding->bytes);
        }
    }
    QC_PRINT("%s", count ? "}" : "NULL");
}

static void print_pipelines_and_sets(FILE *out, const qc_job *job) {
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        const qc_dispatch *dispatch = qc_first_dispatch_of(job, i);
        if (dispatch) {
            print_pipeline(out, job, dispatch);
        }
    }
    for (uint32_t i = 0; i < job->command_count; i++) {
        const qc_dispatch *dispatch = &job->commands[i].dispatch;
        if (job->commands[i].kind == QC_COMMAND_DISPATCH && !qc_vk_keeps_bindings(job, i)) {
            QC_PRINT("    VkDescriptorSet set%u = create_set(&pipeline%u, ", i, dispatch->pipeline);
            print_descriptors(out, job, dispatch, false);
            QC_PRINT(", ");
            print_descriptors(out, job, dispatch, true);
            QC_PRINT(");\n");
        }
    }
}

static void print_scope(FILE *out, qc_vk_scope scope) {
#define STAGE(name)                                                                                \
    { VK_PIPELINE_STAGE_##name##_BIT, 0, "VK_PIPELINE_STAGE_" #name "_BIT" }
#define ACCESS(name)                                                                               \
    { 0, VK_ACCESS_##name##_BIT, "VK_ACCESS_" #name "_BIT" }
    static const struct {
        uint32_t stage, access;
        const char *name;
    } bits[] = {STAGE(TOP_OF_PIPE),     STAGE(TRANSFER),      STAGE(COMPUTE_SHADER),
                STAGE(BOTTOM_OF_PIPE),  STAGE(HOST),          ACCESS(TRANSFER_READ),
                ACCESS(TRANSFER_WRITE), ACCESS(UNIFORM_READ), ACCESS(SHADER_READ),
                ACCESS(SHADER_WRITE),   ACCESS(HOST_READ)};
    for (int for_accesses = 0; for_accesses < 2; for_accesses++) {
        QC_PRINT("%s", for_accesses ? ", " : "");
        const char *joint = "";
        for (size_t i = 0; i < sizeof bits / sizeof *bits; i++) {
            if (for_accesses ? scope.accesses & bits[i].access : scope.stages & bits[i].stage) {
                QC_PRINT("%s%s", joint, bits[i].name);
                joint = " | ";
            }
        }
        QC_PRINT("%s", *joint ? "" : "0");
    }
}

static void print_dispatch(FILE *out, const qc_job *job, uint32_t index) {
    const qc_dispatch *dispatch = &job->commands[index].dispatch;
    if (!qc_vk_keeps_bindings(job, index)) {
        QC_PRINT("vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline%u.handle);\n"
                 "        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, "
                 "pipeline%u.layout,\n            0, 1, &set%u, 0, NULL);\n        ",
                 dispatch->pipeline, dispatch->pipeline, index);
    }
    if (dispatch->push_count) {
        QC_PRINT("uint32_t push%u[] = {", index);
        print_words(out, dispatch->push, dispatch->push_count, "\n            ");
        QC_PRINT("};\n        ");
        for (uint32_t i = 0; i < dispatch->address_count; i++) {
            const qc_address *address = &dispatch->addresses[i];
            QC_PRINT("memcpy(&push%u[%u], &(uint64_t){address_of(%s) + %zu}, 8);\n        ", index,
                     address->push_word, qc_buffer_name(job, address->buffer).text,
                     address->offset);
        }
        QC_PRINT("vkCmdPushConstants(commands, pipeline%u.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, "
                 "%u, push%u);\n        ",
                 dispatch->pipeline, 4 * dispatch->push_count, index);
    }
    QC_PRINT("dispatch(%u, %u, %u);\n", dispatch->groups[0], dispatch->groups[1],
             dispatch->groups[2]);
}

static void print_command(FILE *out, const qc_job *job, uint32_t index) {
    const qc_command *command = &job->commands[index];
    const qc_copy *copy = &command->copy;
    if (index == 0 || command[-1].kind == QC_COMMAND_SUBMIT) {
        QC_PRINT("        begin_commands();\n");
    }
    QC_PRINT("        ");
    switch (command->kind) {
    case QC_COMMAND_OPEN_IMAGE:
        QC_PRINT("open_image(%s);\n", qc_image_name(job, command->image).text);
        break;
    case QC_COMMAND_COPY_BUFFER:
        QC_PRINT(
            "vkCmdCopyBuffer(commands, %s.handle, %s.handle, 1, &(VkBufferCopy){%zu, %zu, %zu});\n",
            qc_buffer_name(job, copy->from).text, qc_buffer_name(job, copy->to).text,
            copy->from_offset, copy->to_offset, copy->bytes);
        break;
    case QC_COMMAND_COPY_TO_IMAGE:
        QC_PRINT("vkCmdCopyBufferToImage(commands, %s.handle, %s.handle,\n"
                 "            VK_IMAGE_LAYOUT_GENERAL, 1, TEXELS(%s, %zu));\n",
                 qc_buffer_name(job, copy->from).text, qc_image_name(job, copy->to).text,
                 qc_image_name(job, copy->to).text, copy->from_offset);
        break;
    case QC_COMMAND_COPY_FROM_IMAGE:
        QC_PRINT("vkCmdCopyImageToBuffer(commands, %s.handle, VK_IMAGE_LAYOUT_GENERAL,\n"
                 "            %s.handle, 1, TEXELS(%s, %zu));\n",
                 qc_image_name(job, copy->from).text, qc_buffer_name(job, copy->to).text,
                 qc_image_name(job, copy->from).text, copy->to_offset);
        break;
    case QC_COMMAND_DISPATCH:
        print_dispatch(out, job, index);
        break;
    case QC_COMMAND_BARRIER:
        QC_PRINT("barrier(");
        print_scope(out, qc_vk_scope_before(command->barrier.before));
        QC_PRINT(",\n            ");
        print_scope(out, qc_vk_scope_after(command->barrier.after));
        QC_PRINT(");\n");
        break;
    case QC_COMMAND_SUBMIT:
        QC_PRINT("submit();\n");
        break;
    }
}

static void print_check(FILE *out, const qc_job *job, const qc_expectation *expectation) {
    static const char *const types[] = {[QC_TYPE_I8] = "INT8",
                                        [QC_TYPE_U8] = "UINT8",
                                        [QC_TYPE_I32] = "INT32",
                                        [QC_TYPE_F16] = "FP16",
                                        [QC_TYPE_F32] = "FP32"};
    const qc_tensor *tensor = expectation->tensor;
    qc_repro_check check;
    if (!qc_repro_check_of(job, expectation, &check)) {
        return;
    }
    QC_PRINT("        compare((check){.label = ");
    qc_print_c_string(out, expectation->label);
    QC_PRINT(" \" (%ux%ux%ux%u)\", .actual = %s, .type = %s_VALUES,\n"
             "            .guard_bytes = %zu, .row_length = %u, .lowest = \"%s.bin\", "
             ".highest = \"%s.bin\"",
             tensor->n, tensor->c, tensor->h, tensor->w, qc_buffer_name(job, check.buffer).text,
             types[tensor->type], tensor->guard_bytes,
             tensor->layout == QC_LAYOUT_NCHW ? tensor->w : 0, check.lowest.text,
             check.highest.text);
    if (expectation->gap_count) {
        QC_PRINT(",\n            .gaps = \"%s.bin\"", check.gaps.text);
    }
    QC_PRINT("%s});\n",
             expectation->feeds_later_stages ? ",\n            .feeds_later_checks = true" : "");
}

void qc_print_job_function(FILE *out, const qc_repro *repro) {
    const qc_job *job = repro->job;
    QC_PRINT("\n/* ---- The job ---- */\n\nvoid job(void) {\n    puts(\"case:   \" ");
    qc_print_c_string(out, repro->name);
    if (repro->caveat) {
        QC_PRINT(");\n    puts(\"note:   \" ");
        qc_print_c_string(out, repro->caveat);
    }
    QC_PRINT(");\n");
    qc_print_requirements(out, repro);
    QC_PRINT("    open_device();\n");
    print_memory(out, job);
    print_pipelines_and_sets(out, job);
    QC_PRINT("    while (begin_run()) {\n");
    for (uint32_t i = 0; i < job->buffer_count; i++) {
        if (job->buffers[i].source) {
            QC_PRINT("        load(%s, \"%s.bin\");\n", qc_buffer_name(job, i).text,
                     qc_buffer_stem(i).text);
        }
    }
    for (uint32_t i = 0; i < job->command_count; i++) {
        print_command(out, job, i);
    }
    for (const qc_expectation *const *entry = repro->expectations; *entry; entry++) {
        print_check(out, job, *entry);
    }
    QC_PRINT("    }\n}\n");
}
