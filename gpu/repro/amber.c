#include "gpu/repro/amber.h"

#include "gpu/repro/amber_data.h"
#include "gpu/repro/requirements.h"
#include "gpu/vulkan/features.h"
#include "gpu/vulkan/translate.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

#define TIMEOUT_MILLISECONDS 60000

/* What Amber's name for a feature starts with, or all of it for a class of subgroup operations. */
static const char *const amber_features[QC_FEATURE_COUNT] = {
    [QC_FEATURE_INT8] = "Float16Int8Features.",
    [QC_FEATURE_FLOAT16] = "Float16Int8Features.",
    [QC_FEATURE_INT16] = "",
    [QC_FEATURE_INT64] = "",
    [QC_FEATURE_BUFFER_ARRAY_INDEXING] = "",
    [QC_FEATURE_STORAGE_8BIT] = "Storage8BitFeatures.",
    [QC_FEATURE_UNIFORM_8BIT] = "Storage8BitFeatures.",
    [QC_FEATURE_PUSH_8BIT] = "Storage8BitFeatures.",
    [QC_FEATURE_STORAGE_16BIT] = "Storage16BitFeatures.",
    [QC_FEATURE_UNIFORM_16BIT] = "Storage16BitFeatures.",
    [QC_FEATURE_PUSH_16BIT] = "Storage16BitFeatures.",
    [QC_FEATURE_SUBGROUP_SIZE_CONTROL] = "SubgroupSizeControl.",
    [QC_FEATURE_FULL_SUBGROUPS] = "SubgroupSizeControl.",
    [QC_FEATURE_MEMORY_MODEL] = "VulkanMemoryModelFeatures.",
    [QC_FEATURE_DEVICE_SCOPE] = "VulkanMemoryModelFeatures.",
    [QC_FEATURE_COOPERATIVE_MATRIX] = "CooperativeMatrixFeaturesKHR.",
    [QC_FEATURE_ZERO_INITIALIZE] = "ZeroInitializeWorkgroupMemoryFeatures.",
    [QC_FEATURE_SUBGROUP_EXTENDED_TYPES] = "ShaderSubgroupExtendedTypesFeatures.",
    [QC_FEATURE_SUBGROUP_ARITHMETIC] = "SubgroupSupportedOperations.arithmetic",
    [QC_FEATURE_SUBGROUP_VOTE] = "SubgroupSupportedOperations.vote",
    [QC_FEATURE_SUBGROUP_BALLOT] = "SubgroupSupportedOperations.ballot",
    [QC_FEATURE_SUBGROUP_SHUFFLE] = "SubgroupSupportedOperations.shuffle",
    [QC_FEATURE_SUBGROUP_SHUFFLE_RELATIVE] = "SubgroupSupportedOperations.shuffleRelative",
    [QC_FEATURE_SUBGROUP_CLUSTERED] = "SubgroupSupportedOperations.clustered",
    [QC_FEATURE_SUBGROUP_QUAD] = "SubgroupSupportedOperations.quad",
};

/* ---- What Amber lacks ---- */

static bool can_express_pipelines(const qc_job *job, qc_error *reason) {
    if (job->features & QC_FEATURE(BUFFER_ADDRESS)) {
        return qc_error_set(reason, "a shader takes a buffer's device address");
    }
    if (job->features & QC_FEATURE(WORKGROUP_MATRICES)) {
        return qc_error_set(reason, "a shader needs the features of VK_NV_cooperative_matrix2");
    }
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        for (uint32_t id = 0; id < job->pipelines[i].constant_count; id++) {
            const uint32_t bytes = qc_pipeline_constant_bytes(&job->pipelines[i], id);
            if (bytes && bytes != 4) {
                return qc_error_set(reason, "a specialization constant has %u bits", 8 * bytes);
            }
        }
    }
    return true;
}

static bool can_express_checks(const qc_amber_memory *memory, qc_error *reason) {
    for (uint32_t i = 0; i < memory->count; i++) {
        const qc_amber_object *object = &memory->objects[i];
        if (object->is_bound && object->expectation && object->expectation->feeds_later_stages &&
            qc_amber_allows_choice(object)) {
            return qc_error_set(reason, "what a later stage must give depends on how the device "
                                        "rounds an earlier one");
        }
    }
    return true;
}

static qc_features features_of(const qc_repro *repro) {
    return qc_features_with_implied(repro->job->features, repro->physical->traits.features);
}

/* repro.c refuses a device that lacks one of these. A script would run, and blame it. */
static void print_unchecked_needs(FILE *out, const char *prefix, const qc_repro *repro) {
    for (qc_feature feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        qc_feature_chain alone;
        qc_features_enable(features_of(repro) & QC_FEATURE_BIT(feature), 0, &alone);
        /* The amber program fails every DEVICE_PROPERTY, since it does not query them. */
        if (alone.has_float_controls) {
            QC_PRINT("%sThe job needs %s, which the amber program cannot check.\n"
                     "%sFor the CTS, add: DEVICE_PROPERTY FloatControlsProperties.%s\n",
                     prefix, qc_feature_name(feature), prefix, qc_feature_name(feature));
        } else if (alone.block_count > 1 && !amber_features[feature]) {
            QC_PRINT("%sThe job needs %s, which a script cannot ask for. The CTS enables it.\n"
                     "%sThe amber program does not, and the validation layer then objects.\n",
                     prefix, qc_feature_name(feature), prefix);
        }
    }
    qc_needed_limit limits[QC_MAX_NEEDED_LIMITS];
    const uint32_t count = qc_list_needed_limits(repro->job, limits);
    for (uint32_t i = 0; i < count; i++) {
        QC_PRINT("%sThe job needs a %s of at least %u, which a script cannot check.\n", prefix,
                 limits[i].name, limits[i].value);
    }
    if (qc_needs_that_device(repro->job)) {
        QC_PRINT("%sThe job needs this device's matrix sizes or subgroup size, which a script "
                 "cannot check.\n",
                 prefix);
    }
}

/* How the script differs from repro.c, each line after the prefix. */
static void print_differences(FILE *out, const char *prefix, const qc_repro *repro,
                              const qc_amber_memory *memory) {
    const qc_job *job = repro->job;
    print_unchecked_needs(out, prefix, repro);
    uint32_t dispatches = 0;
    for (uint32_t i = 0; i < job->command_count; i++) {
        dispatches += job->commands[i].kind == QC_COMMAND_DISPATCH;
    }
    if (dispatches > 1) {
        QC_PRINT("%sAmber submits each dispatch alone, so a fault in a barrier will not show.\n",
                 prefix);
    }
    for (uint32_t i = 0; i < memory->count; i++) {
        const qc_amber_object *object = &memory->objects[i];
        if (object->is_bound && object->expectation && qc_amber_misses_gaps(object)) {
            QC_PRINT("%sWhere an element of %s has two right values, the script accepts those "
                     "between them too.\n",
                     prefix, object->name.text);
        }
    }
}

/* ---- The script ---- */

static void print_features(FILE *out, qc_features features) {
    qc_features unnamed = 0;
    for (qc_feature feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        const char *start = amber_features[feature];
        if (features & QC_FEATURE_BIT(feature) && start) {
            const bool is_whole = *start && start[strlen(start) - 1] != '.';
            QC_PRINT("DEVICE_FEATURE %s%s\n", start, is_whole ? "" : qc_feature_name(feature));
        }
        unnamed |= start ? 0 : features & QC_FEATURE_BIT(feature);
    }
    qc_feature_chain chain;
    qc_features_enable(unnamed, 0, &chain);
    for (uint32_t i = 0; i < chain.requirement_count; i++) {
        if (chain.requirements[i].extension) {
            QC_PRINT("DEVICE_EXTENSION %s\n", chain.requirements[i].extension);
        }
    }
    QC_PRINT("SET ENGINE_DATA fence_timeout_ms %d\n\n", TIMEOUT_MILLISECONDS);
}

/* A new string, or NULL. Amber takes the first END in a shader's text for its end. */
static char *read_disassembly(const char *folder, const char *stem) {
    char *path = qc_format("%s/%s.spvasm", folder, stem), *text = NULL;
    FILE *file = fopen(path, "re");
    size_t capacity = 0;
    if (!file || getdelim(&text, &capacity, '\0', file) <= 0 || strstr(text, "END")) {
        free(text);
        text = NULL;
    }
    if (file) {
        (void)fclose(file);
    }
    free(path);
    return text;
}

static void print_shader(FILE *out, const qc_job *job, uint32_t pipeline, const char *folder) {
    const qc_file_stem stem = qc_module_stem(job, pipeline);
    const uint32_t minor = qc_pipeline_spirv_minor(&job->pipelines[pipeline]);
    char *disassembly = read_disassembly(folder, stem.text);
    if (disassembly) {
        QC_PRINT("SHADER compute %s SPIRV-ASM TARGET_ENV spv1.%u\n%sEND\n\n", stem.text, minor,
                 disassembly);
    } else {
        QC_PRINT("SHADER compute %s SPIRV-BIN TARGET_ENV spv1.%u FILE %s.spv\n\n", stem.text, minor,
                 stem.text);
    }
    free(disassembly);
}

/* One binding of the set, which is an array if `count` is more than 1. */
static void print_binding(FILE *out, const qc_job *job, const qc_amber_memory *memory,
                          const qc_binding *elements, uint32_t count, uint32_t number) {
    static const char *const kinds[] = {[QC_BINDING_STORAGE_BUFFER] = "storage",
                                        [QC_BINDING_UNIFORM_BUFFER] = "uniform",
                                        [QC_BINDING_STORAGE_IMAGE] = "storage_image",
                                        [QC_BINDING_SAMPLED_IMAGE] =
                                            "combined_image_sampler SAMPLER nearest"};
    QC_PRINT("  BIND %s", count > 1 ? "BUFFER_ARRAY" : "BUFFER");
    for (uint32_t i = 0; i < count; i++) {
        QC_PRINT(" %s", qc_amber_bound_object(memory, job, &elements[i])->name.text);
    }
    QC_PRINT(" AS %s DESCRIPTOR_SET 0 BINDING %u", kinds[elements->kind], number);
    for (int of_range = 0; of_range < 2 && !qc_vk_binds_image(elements->kind); of_range++) {
        QC_PRINT(" DESCRIPTOR_%s", of_range ? "RANGE" : "OFFSET");
        for (uint32_t i = 0; i < count; i++) {
            QC_PRINT(" %zu", of_range ? elements[i].bytes : elements[i].offset);
        }
    }
    QC_PRINT("\n");
}

static void print_stage(FILE *out, const qc_job *job, uint32_t index) {
    const qc_job_pipeline *pipeline = &job->pipelines[index];
    const qc_file_stem stem = qc_module_stem(job, index);
    QC_PRINT("  ATTACH %s", stem.text);
    for (uint32_t id = 0; id < pipeline->constant_count; id++) {
        if (qc_pipeline_constant_bytes(pipeline, id)) {
            QC_PRINT(" \\\n    SPECIALIZE %u AS uint32 %u", id, pipeline->constants[id]);
        }
    }
    QC_PRINT("\n");
    if (pipeline->subgroup_size || pipeline->full_subgroups) {
        QC_PRINT("  SUBGROUP %s\n%s", stem.text,
                 pipeline->full_subgroups ? "    FULLY_POPULATED on\n" : "");
        if (pipeline->subgroup_size) {
            QC_PRINT("    REQUIRED_SIZE %u\n", pipeline->subgroup_size);
        }
        QC_PRINT("  END\n");
    }
}

/* Bindings and push constants belong to Amber's pipelines, so each dispatch has its own. */
static void print_dispatch(FILE *out, const qc_job *job, const qc_amber_memory *memory,
                           const qc_dispatch *dispatch, uint32_t number, const uint32_t *push) {
    QC_PRINT("BUFFER push_%u DATA_TYPE uint32 DATA", number);
    for (uint32_t i = 0; i < QC_MAX_PUSH_WORDS; i++) {
        QC_PRINT("%s %u", i % 16 ? "" : "\n ", push[i]);
    }
    QC_PRINT("\nEND\nPIPELINE compute pipeline_%u\n", number);
    print_stage(out, job, dispatch->pipeline);
    VkDescriptorSetLayoutBinding bindings[QC_MAX_BINDINGS];
    const uint32_t count = qc_vk_set_layout(dispatch, bindings);
    const qc_binding *elements = dispatch->bindings;
    for (uint32_t i = 0; i < count; elements += bindings[i++].descriptorCount) {
        print_binding(out, job, memory, elements, bindings[i].descriptorCount, i);
    }
    QC_PRINT("  BIND BUFFER push_%u AS push_constant\nEND\nRUN pipeline_%u %u %u %u\n", number,
             number, dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]);
}

static void print_dispatches(FILE *out, const qc_job *job, const qc_amber_memory *memory) {
    uint32_t push[QC_MAX_PUSH_WORDS] = {0};
    uint32_t number = 0;
    for (uint32_t i = 0; i < job->command_count; i++) {
        const qc_dispatch *dispatch = &job->commands[i].dispatch;
        if (job->commands[i].kind == QC_COMMAND_DISPATCH) {
            memcpy(push, dispatch->push, dispatch->push_count * sizeof *push);
            QC_PRINT("%s", number ? "\n" : "");
            print_dispatch(out, job, memory, dispatch, number++, push);
        }
    }
}

static void print_command(FILE *out, const qc_repro *repro) {
    QC_PRINT("amber -d -v 1.%u " QC_AMBER_FILE "\n", repro->physical->api.minor);
}

static void print_script(FILE *out, const qc_repro *repro, const qc_amber_memory *memory,
                         const char *folder) {
    const qc_job *job = repro->job;
    QC_PRINT("#!amber\n# qconform's case ");
    qc_text_print(out, repro->name);
    QC_PRINT("\n# Made on ");
    qc_text_print(out, repro->physical->properties.deviceName);
    if (repro->caveat) {
        QC_PRINT("\n# NOT A DRIVER'S FAULT: ");
        qc_text_print(out, repro->caveat);
    }
    QC_PRINT("\n# Run it with: ");
    print_command(out, repro);
    print_differences(out, "# ", repro, memory);
    QC_PRINT("\n");
    print_features(out, features_of(repro));
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        if (qc_is_first_with_its_stem(job, i)) {
            print_shader(out, job, i, folder);
        }
    }
    QC_PRINT("%s", job->image_count ? "SAMPLER nearest\n\n" : "");
    for (uint32_t i = 0; i < memory->count; i++) {
        if (memory->objects[i].is_bound) {
            qc_amber_print_declaration(out, &memory->objects[i]);
        }
    }
    print_dispatches(out, job, memory);
    for (uint32_t i = 0; i < memory->count; i++) {
        if (memory->objects[i].is_bound && memory->objects[i].expectation) {
            qc_amber_print_expectations(out, &memory->objects[i]);
        }
    }
}

bool qc_print_amber(FILE *out, FILE *report, const qc_repro *repro, const char *folder) {
    qc_amber_memory memory = {0};
    qc_error reason;
    const bool can = can_express_pipelines(repro->job, &reason) &&
                     qc_amber_memory_plan(repro, &memory, &reason) &&
                     can_express_checks(&memory, &reason);
    if (can) {
        print_script(out, repro, &memory, folder);
        (void)fputs("\nThe same test as a script for Amber, which the Vulkan CTS runs:\n\n    ",
                    report);
        print_command(report, repro);
        print_differences(report, "    # ", repro, &memory);
    } else {
        (void)fprintf(report, "\nAmber cannot express this job: %s.\n", reason.text);
    }
    qc_amber_memory_free(&memory);
    return can;
}
