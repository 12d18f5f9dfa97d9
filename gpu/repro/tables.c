#include "gpu/repro/tables.h"

#include "gpu/repro/contents.h"
#include "gpu/vulkan/features.h"
#include "gpu/vulkan/translate.h"

#include <string.h>

/* The stream is in memory, and its one error check is where it is closed. */
#define PRINT(...) (void)fprintf(out, __VA_ARGS__)

void qc_print_features(FILE *out, qc_features features) {
    PRINT("%s", features ? "" : "none");
    for (int feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        if (features & QC_FEATURE_BIT(feature)) {
            PRINT("%s%s", qc_feature_name(feature), features >> feature > 1 ? ", " : "");
        }
    }
}

/* A device's name is the driver's text, and must stay text. */
static void print_string(FILE *out, const char *text) {
    PRINT("\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        PRINT(*at < ' ' || *at > '~' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    }
    PRINT("\"");
}

static void print_words(FILE *out, const char *member, const uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0) {
            PRINT("\n     .%s = {", member);
        }
        PRINT(words[i] >> 24 ? "0x%08x%s" : "%u%s", words[i], i + 1 < count ? ", " : "},");
    }
}

static void print_features(FILE *out, const qc_repro *repro, const qc_feature_chain *chain) {
    PRINT("static const requirement requirements[] = {\n");
    for (uint32_t i = 0; i < chain->requirement_count; i++) {
        const qc_requirement *needed = &chain->requirements[i];
        PRINT("    {.core = %u", needed->core);
        if (needed->extension) {
            PRINT(", .extension = \"%s\"", needed->extension);
        }
        PRINT("},\n");
    }
    PRINT("    {0}};\n\n/* Features: ");
    qc_print_features(out, repro->job->features);
    PRINT(" */\nstatic const feature features[] = {");
    for (const qc_feature_block *block = chain->blocks; block; block = block->pNext) {
        for (size_t member = 0; member < sizeof block->members / sizeof(VkBool32); member++) {
            if (block->members[member]) {
                PRINT("{%d, %zu}, ", (int)block->sType, member);
            }
        }
    }
    PRINT("{0}};\n\n");
}

static void print_memory(FILE *out, const qc_job *job) {
    static const char *const formats[] = {[QC_FORMAT_RGBA32I] = "R32G32B32A32_SINT",
                                          [QC_FORMAT_RGBA16F] = "R16G16B16A16_SFLOAT",
                                          [QC_FORMAT_RGBA32F] = "R32G32B32A32_SFLOAT"};
    PRINT("static buffer buffers[] = {\n");
    for (uint32_t i = 0; i < job->buffer_count; i++) {
        const qc_job_buffer *buffer = &job->buffers[i];
        PRINT("    [%u] = {.bytes = %zu%s", i, buffer->bytes,
              buffer->memory == QC_MEMORY_HOST_VISIBLE ? ", .host_visible = true" : "");
        if (buffer->alias_of >= 0) {
            PRINT(", .alias_of = &buffers[%d]", buffer->alias_of);
        }
        if (buffer->source) {
            PRINT(", .file = \"%s.bin\"", qc_buffer_stem(i).text);
        }
        PRINT("}, /* %s */\n", buffer->label);
    }
    PRINT("    {0}};\n\nstatic image images[] = {\n");
    for (uint32_t i = 0; i < job->image_count; i++) {
        const qc_job_image *image = &job->images[i];
        PRINT("    [%u] = {.format = VK_FORMAT_%s, .type = VK_IMAGE_TYPE_%uD, "
              ".extent = {%u, %u, %u}}, /* %s */\n",
              i, formats[image->format], image->dimensions, image->extent[0], image->extent[1],
              image->extent[2], image->label);
    }
    PRINT("    {0}};\n\n");
}

static const qc_dispatch *first_dispatch_of(const qc_job *job, uint32_t pipeline) {
    for (uint32_t i = 0; i < job->command_count; i++) {
        const qc_command *command = &job->commands[i];
        if (command->kind == QC_COMMAND_DISPATCH && command->dispatch.pipeline == pipeline) {
            return &command->dispatch;
        }
    }
    return NULL;
}

/* The place in the table, which leaves out a pipeline that nothing dispatches. */
static uint32_t pipeline_number(const qc_job *job, uint32_t pipeline) {
    uint32_t number = 0;
    for (uint32_t i = 0; i < pipeline; i++) {
        number += first_dispatch_of(job, i) != NULL;
    }
    return number;
}

static void print_specializations(FILE *out, const qc_job_pipeline *pipeline) {
    uint32_t bytes[QC_MAX_CONSTANTS];
    for (uint32_t id = 0; id < pipeline->constant_count; id++) {
        bytes[id] = qc_pipeline_constant_bytes(pipeline, id);
    }
    print_words(out, "constant_bytes", bytes, pipeline->constant_count);
}

static void print_pipelines(FILE *out, const qc_job *job) {
    static const char *const types[] = {[QC_BINDING_STORAGE_BUFFER] = "STORAGE_BUFFER",
                                        [QC_BINDING_UNIFORM_BUFFER] = "UNIFORM_BUFFER",
                                        [QC_BINDING_STORAGE_IMAGE] = "STORAGE_IMAGE",
                                        [QC_BINDING_SAMPLED_IMAGE] = "COMBINED_IMAGE_SAMPLER"};
    PRINT("static pipeline pipelines[] = {\n");
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        const qc_job_pipeline *pipeline = &job->pipelines[i];
        const qc_dispatch *dispatch = first_dispatch_of(job, i);
        if (!dispatch) {
            continue;
        }
        PRINT("    {.file = \"%s.spv\", .bytes = %zu,", qc_module_stem(job, i).text,
              4 * pipeline->code_words);
        print_words(out, "constants", pipeline->constants, pipeline->constant_count);
        print_specializations(out, pipeline);
        const uint32_t local_size[] = {qc_pipeline_local_size(pipeline, 0),
                                       qc_pipeline_local_size(pipeline, 1),
                                       qc_pipeline_local_size(pipeline, 2)};
        print_words(out, "local_size", local_size, 3);
        PRINT(" .shared_bytes = %u, .subgroup_size = %u, .full_subgroups = %s,\n",
              pipeline->shared_bytes, pipeline->subgroup_size,
              pipeline->full_subgroups ? "true" : "false");
        for (uint32_t index = 0; index < dispatch->binding_count; index++) {
            const qc_vk_slot slot = qc_vk_slot_of(dispatch, index);
            PRINT(
                "     .descriptors[%u] = {VK_DESCRIPTOR_TYPE_%s, .binding = %u, .element = %u},\n",
                index, types[dispatch->bindings[index].kind], slot.binding, slot.element);
        }
        PRINT("     .descriptor_count = %u},\n", dispatch->binding_count);
    }
    PRINT("    {0}};\n\n");
}

static void print_resource(FILE *out, bool is_image, uint32_t index, size_t offset, size_t bytes) {
    if (is_image) {
        PRINT("{.image = &images[%u]}", index);
    } else {
        PRINT("{.buffer = &buffers[%u], .offset = %zu, .bytes = %zu}", index, offset, bytes);
    }
}

static void print_scope(FILE *out, const char *side, qc_vk_scope scope) {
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
    for (int for_accesses = 0; for_accesses < 1 + (scope.accesses != 0); for_accesses++) {
        PRINT(",\n     .%s_%s", for_accesses ? "accesses" : "stages", side);
        const char *joint = " = ";
        for (size_t i = 0; i < sizeof bits / sizeof *bits; i++) {
            if (for_accesses ? scope.accesses & bits[i].access : scope.stages & bits[i].stage) {
                PRINT("%s%s", joint, bits[i].name);
                joint = " | ";
            }
        }
    }
}

static void print_dispatch(FILE *out, const qc_job *job, uint32_t index) {
    const qc_dispatch *dispatch = &job->commands[index].dispatch;
    PRINT("DISPATCH, .pipeline = &pipelines[%u],%s", pipeline_number(job, dispatch->pipeline),
          qc_vk_keeps_bindings(job, index) ? " .keeps_bindings = true," : "");
    for (uint32_t i = 0; i < dispatch->binding_count; i++) {
        const qc_binding *binding = &dispatch->bindings[i];
        PRINT("\n     .bindings[%u] = ", i);
        print_resource(out, qc_vk_binds_image(binding->kind), binding->resource, binding->offset,
                       binding->bytes);
        PRINT(",");
    }
    print_words(out, "groups", dispatch->groups, 3);
    print_words(out, "push", dispatch->push, dispatch->push_count);
    PRINT(" .push_count = %u", dispatch->push_count);
    for (uint32_t i = 0; i < dispatch->address_count; i++) {
        const qc_address *address = &dispatch->addresses[i];
        PRINT(",\n     .addresses[%u] = {.push_word = %u, .buffer = &buffers[%u], .offset = %zu}",
              i, address->push_word, address->buffer, address->offset);
    }
}

static void print_command(FILE *out, const qc_job *job, uint32_t index) {
    const qc_command *command = &job->commands[index];
    const qc_copy *copy = &command->copy;
    PRINT("    {.kind = ");
    switch (command->kind) {
    case QC_COMMAND_OPEN_IMAGE:
        PRINT("OPEN_IMAGE, .to = {.image = &images[%u]}", command->image);
        print_scope(out, "before", qc_vk_scope_before(0));
        print_scope(out, "after", qc_vk_scope_after(QC_ACCESS_DEVICE));
        break;
    case QC_COMMAND_COPY_BUFFER:
    case QC_COMMAND_COPY_TO_IMAGE:
    case QC_COMMAND_COPY_FROM_IMAGE:
        PRINT("COPY,\n     .from = ");
        print_resource(out, command->kind == QC_COMMAND_COPY_FROM_IMAGE, copy->from,
                       copy->from_offset, copy->bytes);
        PRINT(",\n     .to = ");
        print_resource(out, command->kind == QC_COMMAND_COPY_TO_IMAGE, copy->to, copy->to_offset,
                       copy->bytes);
        break;
    case QC_COMMAND_DISPATCH:
        print_dispatch(out, job, index);
        break;
    case QC_COMMAND_BARRIER:
        PRINT("BARRIER");
        print_scope(out, "before", qc_vk_scope_before(command->barrier.before));
        print_scope(out, "after", qc_vk_scope_after(command->barrier.after));
        break;
    case QC_COMMAND_SUBMIT:
        PRINT("SUBMIT");
        break;
    }
    PRINT("},\n");
}

static void print_checks(FILE *out, const qc_repro *repro) {
    static const char *const types[] = {[QC_TYPE_I8] = "INT8",
                                        [QC_TYPE_U8] = "UINT8",
                                        [QC_TYPE_I32] = "INT32",
                                        [QC_TYPE_F16] = "FP16",
                                        [QC_TYPE_F32] = "FP32"};
    PRINT("static const check checks[] = {\n");
    for (const qc_expectation *const *entry = repro->expectations; *entry; entry++) {
        const qc_tensor *tensor = (*entry)->tensor;
        qc_repro_check check;
        if (!qc_repro_check_of(repro->job, *entry, &check)) {
            continue;
        }
        PRINT("    {.label = ");
        print_string(out, (*entry)->label);
        PRINT(" \" (%ux%ux%ux%u)\",\n     .buffer = &buffers[%u], .type = %s, .guard_bytes = %zu, "
              ".row_length = %u,\n     .lowest = \"%s.bin\", .highest = \"%s.bin\"%s",
              tensor->n, tensor->c, tensor->h, tensor->w, check.buffer, types[tensor->type],
              tensor->guard_bytes, tensor->layout == QC_LAYOUT_NCHW ? tensor->w : 0,
              check.lowest.text, check.highest.text,
              (*entry)->feeds_later_stages ? ", .feeds_later_checks = true" : "");
        if ((*entry)->gap_count) {
            PRINT(",\n     .gaps = \"%s.bin\", .gap_count = %zu", check.gaps.text,
                  (*entry)->gap_count);
        }
        PRINT("},\n");
    }
    PRINT("    {0}};\n\n");
}

static bool needs_that_device(const qc_job *job, const qc_feature_chain *chain) {
    bool needs = job->features & QC_FEATURE(COOPERATIVE_MATRIX) || chain->has_float_controls;
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        needs |= job->pipelines[i].full_subgroups && !job->pipelines[i].subgroup_size;
    }
    return needs;
}

void qc_print_tables(FILE *out, const qc_repro *repro) {
    const qc_job *job = repro->job;
    const VkPhysicalDeviceProperties *device = &repro->physical->properties;
    qc_feature_chain chain;
    qc_features_enable(job->features, repro->physical->traits.features, &chain);
    PRINT("\n/* ---- The job ---- */\n\n");
    print_features(out, repro, &chain);
    print_memory(out, job);
    print_pipelines(out, job);
    PRINT("static command commands[] = {\n");
    for (uint32_t i = 0; i < job->command_count; i++) {
        print_command(out, job, i);
    }
    PRINT("    {.kind = END}};\n\n");
    print_checks(out, repro);
    PRINT("const job the_job = {\n    .name = ");
    print_string(out, repro->name);
    if (repro->caveat) {
        PRINT("\n            \"\\nnote:   \" ");
        print_string(out, repro->caveat);
    }
    PRINT(",\n    .device_name = ");
    print_string(out, device->deviceName);
    PRINT(",\n    .vendor_id = 0x%x, .device_id = 0x%x, .needs_that_device = %s,\n"
          "    .vulkan_minor = %u, .subgroup_operations = 0x%x, .takes_addresses = %s,\n"
          "    .feature_names = \"",
          device->vendorID, device->deviceID, needs_that_device(job, &chain) ? "true" : "false",
          repro->physical->api.minor, chain.subgroup_operations,
          job->features & QC_FEATURE(BUFFER_ADDRESS) ? "true" : "false");
    qc_print_features(out, job->features);
    PRINT(
        "\",\n    .requirements = requirements, .features = features, .buffers = buffers,\n"
        "    .images = images, .pipelines = pipelines, .commands = commands, .checks = checks};\n");
}
