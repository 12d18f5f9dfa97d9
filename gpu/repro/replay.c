/* Replays one Vulkan compute job, and compares its results with what the specification allows.
 * The job's tables are at the end of this file, and its data and SPIR-V lie beside it.
 *
 *     cc repro.c -o repro -lvulkan
 *     ./repro [--runs N] [--timeout SECONDS] [DEVICE-INDEX-OR-NAME]
 *
 * Exit code 1: a wrong result, a crash or a hang. 0: none of these. 2: it could not run. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's name */
#endif
#include <getopt.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

/* ---- What the tables hold. Each list ends with a zeroed entry. ---- */

/* An extension, which is not needed from Vulkan 1.`core` on. Either may be 0. */
typedef struct requirement {
    uint32_t core;
    const char *extension;
} requirement;

typedef struct feature {
    VkStructureType structure;
    uint32_t member; /* counted in VkBool32 */
} feature;

typedef struct buffer {
    size_t bytes;
    bool host_visible;
    const struct buffer *alias_of;
    const char *file; /* what it holds before each run, or NULL */
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    void *mapped, *contents;
} buffer;

typedef struct image {
    VkFormat format;
    VkImageType type;
    VkExtent3D extent;
    VkImage handle;
    VkImageView view;
} image;

typedef struct descriptor {
    VkDescriptorType type;
    uint32_t binding, element;
} descriptor;

typedef struct pipeline {
    const char *file;
    size_t bytes;
    uint32_t constants[24], constant_bytes[24]; /* by constant_id; of 0 bytes: not specialized */
    uint32_t local_size[3], shared_bytes, subgroup_size;
    bool full_subgroups;
    descriptor descriptors[8];
    uint32_t descriptor_count;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle;
} pipeline;

typedef struct resource {
    const buffer *buffer; /* one of these two */
    const image *image;
    size_t offset, bytes;
} resource;

/* A buffer's device address, which takes the place of two words of the push constants. */
typedef struct address {
    uint32_t push_word;
    const buffer *buffer;
    size_t offset;
} address;

typedef struct command {
    enum { END, OPEN_IMAGE, COPY, DISPATCH, BARRIER, SUBMIT } kind;
    resource from, to;
    const pipeline *pipeline;
    bool keeps_bindings;  /* of the dispatch before it */
    resource bindings[8]; /* for the pipeline's descriptors */
    uint32_t push[32], push_count, groups[3];
    address addresses[4];
    VkPipelineStageFlags stages_before, stages_after;
    VkAccessFlags accesses_before, accesses_after;
    VkDescriptorSet set;
} command;

/* Values within an element's range that it may not have: a denormal is kept or flushed, no other.
 */
typedef struct gap {
    uint64_t element;
    double below, above;
} gap;

typedef struct check {
    const char *label;
    const buffer *buffer;
    enum { INT8, UINT8, INT32, FP16, FP32 } type;
    size_t guard_bytes;           /* at each end, which nothing may write */
    size_t row_length;            /* of a tensor in plain order, or 0 */
    const char *lowest, *highest; /* files with the ends of each element's accepted range */
    const char *gaps;             /* a file of `gap_count` gaps */
    size_t gap_count;
    bool feeds_later_checks; /* which hold only if this tensor has its lowest values */
} check;

typedef struct job {
    const char *name, *device_name;
    uint32_t vendor_id, device_id;
    bool needs_that_device; /* it rests on sizes or modes that the device listed */
    uint32_t vulkan_minor;  /* it was made under Vulkan 1.N */
    VkSubgroupFeatureFlags subgroup_operations;
    bool takes_addresses;
    const char *feature_names;
    const requirement *requirements;
    const feature *features;
    buffer *buffers;
    image *images;
    pipeline *pipelines;
    command *commands;
    const check *checks;
} job;

extern const job the_job;

/* ---- Ending. The process's end frees everything, so no object is destroyed. ---- */

enum { NO_FAULT, FAULT, CANNOT_RUN };

/* Added to the child's exit code, to tell it from that of a driver which calls exit(). */
#define OWN_EXIT 70

__attribute__((format(printf, 2, 3), noreturn)) static void end(int code, const char *format, ...) {
    static const char *const verdicts[] = {"NO FAULT", "FAULT", "CANNOT RUN"};
    va_list arguments;
    va_start(arguments, format);
    printf("%s: ", verdicts[code]);
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n");
    (void)fflush(NULL);
    _exit(OWN_EXIT + code);
}

static void expect_success(int code, const char *function, VkResult result) {
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        end(CANNOT_RUN, "%s returned %d: out of memory", function, result);
    }
    if (result != VK_SUCCESS) {
        end(code, "%s returned %d%s", function, result,
            result == VK_ERROR_DEVICE_LOST ? ": the device was lost, perhaps to a watchdog" : "");
    }
}

#define SET_UP(function, ...) expect_success(CANNOT_RUN, #function, function(__VA_ARGS__))
#define MUST_WORK(function, ...) expect_success(FAULT, #function, function(__VA_ARGS__))

static void require(bool condition, const char *what) {
    if (!condition) {
        end(CANNOT_RUN, "the job needs more than this device has: %s", what);
    }
}

static void *read_file(const char *name, size_t bytes) {
    FILE *file = fopen(name, "rb");
    void *contents = malloc(bytes + 1);
    if (!file || !contents || fread(contents, 1, bytes + 1, file) != bytes) {
        end(CANNOT_RUN, "%s is missing, or does not have %zu bytes", name, bytes);
    }
    (void)fclose(file);
    return contents;
}

/* ---- The device ---- */

static VkPhysicalDevice physical;
static VkPhysicalDeviceSubgroupSizeControlProperties size_control;
static VkPhysicalDeviceProperties properties;
static VkDevice device;
static uint32_t queue_family;

/* Without a wish: the device that the job was made on, or one of its maker, or the first. */
static void choose_device(const char *wish) {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion =
                                               VK_MAKE_VERSION(1, the_job.vulkan_minor, 0)};
    const char *portability = "VK_KHR_portability_enumeration";
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = 1,
                                 .ppEnabledExtensionNames = &portability};
    VkInstance instance;
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS) {
        info.flags = info.enabledExtensionCount = 0;
        SET_UP(vkCreateInstance, &info, NULL, &instance);
    }
    VkPhysicalDevice devices[64];
    uint32_t count = 64;
    SET_UP(vkEnumeratePhysicalDevices, instance, &count, devices);
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        int score = 1 + (properties.vendorID == the_job.vendor_id) +
                    (strcmp(properties.deviceName, the_job.device_name) == 0);
        if (wish) {
            char *rest = NULL;
            const unsigned long index = strtoul(wish, &rest, 10);
            score = *rest ? strcasestr(properties.deviceName, wish) != NULL : index == i;
        }
        physical = score > best ? devices[i] : physical;
        best = score > best ? score : best;
    }
    if (!physical) {
        end(CANNOT_RUN, "none of the %u devices is \"%s\"", count, wish ? wish : "usable");
    }
    vkGetPhysicalDeviceProperties(physical, &properties);
    printf("case:   %s\ndevice: %s\n", the_job.name, properties.deviceName);
    require(properties.apiVersion >= VK_API_VERSION_1_1, "Vulkan 1.1");
    require(!the_job.needs_that_device || (properties.vendorID == the_job.vendor_id &&
                                           properties.deviceID == the_job.device_id),
            "the matrix sizes, subgroup size or float modes of the device that it was made on");
}

static bool has_version(uint32_t minor) {
    return minor && the_job.vulkan_minor >= minor &&
           VK_VERSION_MINOR(properties.apiVersion) >= minor;
}

static bool has_extension(const char *name) {
    static VkExtensionProperties listed[1024];
    uint32_t count = 1024;
    SET_UP(vkEnumerateDeviceExtensionProperties, physical, NULL, &count, listed);
    while (count > 0 && strcmp(listed[count - 1].extensionName, name) != 0) {
        count--;
    }
    return count > 0;
}

/* Every feature structure is this header and then booleans, even one that the headers lack. */
typedef struct feature_block {
    VkStructureType sType;
    void *pNext;
    VkBool32 members[64];
} feature_block;

static VkBool32 *member_in_chain(feature_block *chain, const feature *wanted) {
    for (; chain->sType != wanted->structure; chain++) {
        if (!chain->pNext) {
            chain->pNext = &chain[1];
            chain[1].sType = wanted->structure;
        }
    }
    return &chain->members[wanted->member];
}

static void check_subgroups(void) {
    size_control.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES;
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
        .pNext =
            has_version(3) || has_extension("VK_EXT_subgroup_size_control") ? &size_control : NULL};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(physical, &all);
    require(!(the_job.subgroup_operations & ~subgroups.supportedOperations), "subgroup operations");
}

/* With the job's features, and no others. */
static void open_device(void) {
    const char *extensions[32] = {"VK_KHR_portability_subset"};
    uint32_t extension_count = has_extension(extensions[0]);
    for (const requirement *needed = the_job.requirements; needed->core || needed->extension;
         needed++) {
        if (!has_version(needed->core)) {
            require(needed->extension, "a newer version of Vulkan");
            require(has_extension(needed->extension), needed->extension);
            extensions[extension_count++] = needed->extension;
        }
    }
    feature_block offered[32] = {{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2}};
    feature_block enabled[32] = {{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2}};
    for (const feature *wanted = the_job.features; wanted->structure; wanted++) {
        const VkBool32 *answer = member_in_chain(offered, wanted);
        vkGetPhysicalDeviceFeatures2(physical, (VkPhysicalDeviceFeatures2 *)offered);
        require(*answer, the_job.feature_names);
        *member_in_chain(enabled, wanted) = VK_TRUE;
    }
    VkQueueFamilyProperties families[32];
    uint32_t count = 32;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (queue_family < count && !(families[queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT)) {
        queue_family++;
    }
    require(queue_family < count, "a compute queue");
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = enabled,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = extension_count,
                                     .ppEnabledExtensionNames = extensions};
    SET_UP(vkCreateDevice, physical, &info, NULL, &device);
}

/* ---- Resources ---- */

static VkDeviceMemory allocate(VkMemoryRequirements requirements, bool host_visible,
                               bool addressed) {
    const VkMemoryAllocateFlagsInfo addressing = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                  NULL, VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
    const VkMemoryPropertyFlags host =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags choices[2][2] = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                                                 {host | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, host}};
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(physical, &offered);
    for (uint32_t turn = 0; turn < 2 * offered.memoryTypeCount; turn++) {
        const uint32_t type = turn % offered.memoryTypeCount;
        const VkMemoryPropertyFlags flags = choices[host_visible][turn / offered.memoryTypeCount];
        if (requirements.memoryTypeBits >> type & 1 &&
            (offered.memoryTypes[type].propertyFlags & flags) == flags) {
            const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                               addressed ? &addressing : NULL, requirements.size,
                                               type};
            VkDeviceMemory memory;
            SET_UP(vkAllocateMemory, device, &info, NULL, &memory);
            return memory;
        }
    }
    end(CANNOT_RUN, "no memory type suits a resource");
}

static void create_buffer(buffer *made) {
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = made->bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 (the_job.takes_addresses ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0)};
    SET_UP(vkCreateBuffer, device, &info, NULL, &made->handle);
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(device, made->handle, &requirements);
    if (made->alias_of) {
        made->memory = made->alias_of->memory;
        made->mapped = made->alias_of->mapped;
    } else {
        made->memory = allocate(requirements, made->host_visible, the_job.takes_addresses);
    }
    SET_UP(vkBindBufferMemory, device, made->handle, made->memory, 0);
    if (made->host_visible && !made->mapped) {
        SET_UP(vkMapMemory, device, made->memory, 0, VK_WHOLE_SIZE, 0, &made->mapped);
    }
    if (the_job.takes_addresses) {
        const VkBufferDeviceAddressInfo own = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                               made->handle};
        made->address = ((PFN_vkGetBufferDeviceAddress)vkGetDeviceProcAddr(
            device, has_version(2) ? "vkGetBufferDeviceAddress" : "vkGetBufferDeviceAddressKHR"))(
            device, &own);
    }
    made->contents = made->file ? read_file(made->file, made->bytes) : NULL;
}

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static void create_image(image *made) {
    const bool flat = made->type == VK_IMAGE_TYPE_2D;
    const uint32_t most =
        flat ? properties.limits.maxImageDimension2D : properties.limits.maxImageDimension3D;
    require(made->extent.width <= most && made->extent.height <= most && made->extent.depth <= most,
            "the size of an image");
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = made->type,
        .format = made->format,
        .extent = made->extent,
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT};
    SET_UP(vkCreateImage, device, &info, NULL, &made->handle);
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(device, made->handle, &requirements);
    SET_UP(vkBindImageMemory, device, made->handle, allocate(requirements, false, false), 0);
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = made->handle,
                                        .viewType =
                                            flat ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_3D,
                                        .format = made->format,
                                        .subresourceRange = whole_image};
    SET_UP(vkCreateImageView, device, &view, NULL, &made->view);
}

static void create_layouts(pipeline *made) {
    VkDescriptorSetLayoutBinding bindings[8];
    uint32_t binding_count = 0;
    uint32_t storage_buffers = 0;
    for (uint32_t i = 0; i < made->descriptor_count; i++) {
        const descriptor *own = &made->descriptors[i];
        bindings[own->binding] = (VkDescriptorSetLayoutBinding){
            own->binding, own->type, own->element + 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        binding_count = own->binding + 1;
        storage_buffers += own->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
    require(storage_buffers <= properties.limits.maxPerStageDescriptorStorageBuffers,
            "maxPerStageDescriptorStorageBuffers");
    const VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, binding_count, bindings};
    SET_UP(vkCreateDescriptorSetLayout, device, &set, NULL, &made->set_layout);
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
    const VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &made->set_layout, 1, &push};
    SET_UP(vkCreatePipelineLayout, device, &layout, NULL, &made->layout);
}

static void check_limits(const pipeline *wanted) {
    const VkPhysicalDeviceLimits *limits = &properties.limits;
    uint32_t invocations = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        invocations *= wanted->local_size[axis];
        require(wanted->local_size[axis] <= limits->maxComputeWorkGroupSize[axis],
                "maxComputeWorkGroupSize");
    }
    require(invocations <= limits->maxComputeWorkGroupInvocations,
            "maxComputeWorkGroupInvocations");
    require(wanted->shared_bytes <= limits->maxComputeSharedMemorySize,
            "maxComputeSharedMemorySize");
    require(!wanted->subgroup_size ||
                (size_control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT &&
                 wanted->subgroup_size >= size_control.minSubgroupSize &&
                 wanted->subgroup_size <= size_control.maxSubgroupSize &&
                 invocations <=
                     (uint64_t)wanted->subgroup_size * size_control.maxComputeWorkgroupSubgroups),
            "the required subgroup size");
}

static void compile(pipeline *made) {
    const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                           made->bytes, read_file(made->file, made->bytes)};
    VkSpecializationMapEntry entries[24];
    VkSpecializationInfo constants = {0, entries, sizeof made->constants, made->constants};
    for (uint32_t id = 0; id < 24; id++) {
        entries[constants.mapEntryCount] =
            (VkSpecializationMapEntry){id, 4 * id, made->constant_bytes[id]};
        constants.mapEntryCount += made->constant_bytes[id] != 0;
    }
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL,
        made->subgroup_size};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage.sType =
                                            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                        .stage.pNext = made->subgroup_size ? &subgroup : NULL,
                                        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                        .stage.pName = "main",
                                        .stage.pSpecializationInfo = &constants,
                                        .layout = made->layout};
    if (made->full_subgroups) {
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
    MUST_WORK(vkCreateShaderModule, device, &code, NULL, &info.stage.module);
    MUST_WORK(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, NULL, &made->handle);
    free((void *)code.pCode);
}

static void create_set(command *dispatch, VkSampler sampler) {
    const pipeline *used = dispatch->pipeline;
    VkDescriptorPoolSize sizes[8];
    for (uint32_t i = 0; i < used->descriptor_count; i++) {
        sizes[i] = (VkDescriptorPoolSize){used->descriptors[i].type, 1};
    }
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, used->descriptor_count, sizes};
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                       VK_NULL_HANDLE, 1, &used->set_layout};
    SET_UP(vkCreateDescriptorPool, device, &pool, NULL, &set.descriptorPool);
    SET_UP(vkAllocateDescriptorSets, device, &set, &dispatch->set);
    for (uint32_t i = 0; i < used->descriptor_count; i++) {
        const resource *bound = &dispatch->bindings[i];
        const VkDescriptorBufferInfo range = {
            bound->buffer ? bound->buffer->handle : VK_NULL_HANDLE, bound->offset, bound->bytes};
        const VkDescriptorImageInfo view = {
            sampler, bound->image ? bound->image->view : VK_NULL_HANDLE, VK_IMAGE_LAYOUT_GENERAL};
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = dispatch->set,
                                            .dstBinding = used->descriptors[i].binding,
                                            .dstArrayElement = used->descriptors[i].element,
                                            .descriptorCount = 1,
                                            .descriptorType = used->descriptors[i].type,
                                            .pImageInfo = &view,
                                            .pBufferInfo = &range};
        require(bound->bytes <= properties.limits.maxStorageBufferRange, "maxStorageBufferRange");
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    for (int axis = 0; axis < 3; axis++) {
        require(dispatch->groups[axis] <= properties.limits.maxComputeWorkGroupCount[axis],
                "maxComputeWorkGroupCount");
    }
}

static void create_resources(void) {
    for (buffer *made = the_job.buffers; made->bytes; made++) {
        create_buffer(made);
    }
    for (image *made = the_job.images; made->format; made++) {
        create_image(made);
    }
    for (pipeline *made = the_job.pipelines; made->file; made++) {
        check_limits(made);
        create_layouts(made);
    }
    const VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VkSampler sampler;
    SET_UP(vkCreateSampler, device, &nearest, NULL, &sampler);
    for (command *step = the_job.commands; step->kind != END; step++) {
        if (step->kind == DISPATCH) {
            create_set(step, sampler);
        }
    }
}

/* ---- Commands ---- */

static void record_copy(VkCommandBuffer commands, resource from, resource to) {
    VkBufferImageCopy texels = {.bufferOffset = from.offset + to.offset,
                                .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}};
    if (to.image) {
        texels.imageExtent = to.image->extent;
        vkCmdCopyBufferToImage(commands, from.buffer->handle, to.image->handle,
                               VK_IMAGE_LAYOUT_GENERAL, 1, &texels);
    } else if (from.image) {
        texels.imageExtent = from.image->extent;
        vkCmdCopyImageToBuffer(commands, from.image->handle, VK_IMAGE_LAYOUT_GENERAL,
                               to.buffer->handle, 1, &texels);
    } else {
        const VkBufferCopy region = {from.offset, to.offset, to.bytes};
        vkCmdCopyBuffer(commands, from.buffer->handle, to.buffer->handle, 1, &region);
    }
}

static void record(VkCommandBuffer commands, const command *step) {
    if (step->kind == COPY) {
        record_copy(commands, step->from, step->to);
    } else if (step->kind == DISPATCH) {
        const pipeline *used = step->pipeline;
        if (!step->keeps_bindings) {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, used->handle);
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, used->layout, 0, 1,
                                    &step->set, 0, NULL);
        }
        uint32_t push[32];
        memcpy(push, step->push, sizeof push);
        for (int i = 0; i < 4 && step->addresses[i].buffer; i++) {
            const uint64_t value = step->addresses[i].buffer->address + step->addresses[i].offset;
            memcpy(&push[step->addresses[i].push_word], &value, sizeof value);
        }
        if (step->push_count) {
            vkCmdPushConstants(commands, used->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               4 * step->push_count, push);
        }
        vkCmdDispatch(commands, step->groups[0], step->groups[1], step->groups[2]);
    } else if (step->kind == BARRIER) {
        const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                        step->accesses_before, step->accesses_after};
        vkCmdPipelineBarrier(commands, step->stages_before, step->stages_after, 0,
                             step->accesses_before || step->accesses_after, &memory, 0, NULL, 0,
                             NULL);
    } else {
        const VkImageMemoryBarrier layout = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                             .dstAccessMask = step->accesses_after,
                                             .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                             .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                             .image = step->to.image->handle,
                                             .subresourceRange = whole_image};
        vkCmdPipelineBarrier(commands, step->stages_before, step->stages_after, 0, 0, NULL, 0, NULL,
                             1, &layout);
    }
}

static void run_job(void) {
    for (const buffer *filled = the_job.buffers; filled->bytes; filled++) {
        if (filled->contents) {
            memcpy(filled->mapped, filled->contents, filled->bytes);
        }
    }
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0,
                                          queue_family};
    VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandBufferCount = 1};
    SET_UP(vkCreateCommandPool, device, &pool, NULL, &one.commandPool);
    VkQueue queue;
    vkGetDeviceQueue(device, queue_family, 0, &queue);
    for (const command *step = the_job.commands; step->kind != END; step++) {
        VkCommandBuffer commands;
        SET_UP(vkAllocateCommandBuffers, device, &one, &commands);
        const VkCommandBufferBeginInfo begin = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        SET_UP(vkBeginCommandBuffer, commands, &begin);
        for (; step->kind != SUBMIT; step++) {
            record(commands, step);
        }
        MUST_WORK(vkEndCommandBuffer, commands);
        const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                     .commandBufferCount = 1,
                                     .pCommandBuffers = &commands};
        MUST_WORK(vkQueueSubmit, queue, 1, &submit, VK_NULL_HANDLE);
        MUST_WORK(vkQueueWaitIdle, queue);
    }
    vkDestroyCommandPool(device, one.commandPool, NULL);
}

/* ---- Comparing ---- */

static double half_value(uint32_t bits) {
    const uint32_t exponent = bits >> 10 & 31;
    const uint32_t fraction = bits & 1023;
    double size = exponent ? (1024.0 + fraction) * (1U << exponent) * 0x1p-25 : fraction * 0x1p-24;
    if (exponent == 31) {
        size = fraction ? NAN : INFINITY;
    }
    return bits & 0x8000 ? -size : size;
}

static double value_at(const check *tensor, const void *bytes, size_t index) {
    switch (tensor->type) {
    case INT8:
        return ((const int8_t *)bytes)[index];
    case UINT8:
        return ((const uint8_t *)bytes)[index];
    case INT32:
        return ((const int32_t *)bytes)[index];
    case FP16:
        return half_value(((const uint16_t *)bytes)[index]);
    default:
        return ((const float *)bytes)[index];
    }
}

static void print_mismatch(const check *tensor, long element, bool in_guard, double low,
                           double high, double actual) {
    printf("  element %ld", element);
    if (in_guard) {
        printf(", outside the tensor");
    } else if (tensor->row_length) {
        printf(" (row %zu, column %zu)", element / tensor->row_length,
               element % tensor->row_length);
    }
    printf(": expected %.10g", low);
    if (high > low) {
        printf(" to %.10g", high);
    }
    printf(", actual %.10g\n", actual);
}

static size_t count_in_gaps(const check *tensor, size_t guard) {
    gap *gaps = tensor->gaps ? read_file(tensor->gaps, tensor->gap_count * sizeof *gaps) : NULL;
    size_t wrong = 0;
    for (size_t i = 0; gaps && i < tensor->gap_count; i++) {
        const double value = value_at(tensor, tensor->buffer->mapped, gaps[i].element);
        if (value > gaps[i].below && value < gaps[i].above && wrong++ < 8) {
            printf("  element %zu: expected nothing between %.10g and %.10g, actual %.10g\n",
                   (size_t)gaps[i].element - guard, gaps[i].below, gaps[i].above, value);
        }
    }
    free(gaps);
    return wrong;
}

/* Ends the process on a wrong element. False where a right one is not the lowest allowed. */
static bool compare(const check *tensor, int run) {
    static const size_t sizes[] = {[INT8] = 1, [UINT8] = 1, [INT32] = 4, [FP16] = 2, [FP32] = 4};
    const size_t size = sizes[tensor->type];
    const size_t count = tensor->buffer->bytes / size;
    const size_t guard = tensor->guard_bytes / size;
    const char *actual = tensor->buffer->mapped;
    char *lowest = read_file(tensor->lowest, tensor->buffer->bytes);
    char *highest = read_file(tensor->highest, tensor->buffer->bytes);
    size_t wrong = count_in_gaps(tensor, guard);
    bool all_lowest = true;
    for (size_t i = 0; i < count; i++) {
        const double low = value_at(tensor, lowest, i);
        const double high = value_at(tensor, highest, i);
        const double value = value_at(tensor, actual, i);
        const bool in_guard = i < guard || i >= count - guard;
        const bool is_padding = isnan(low) || (sizes[tensor->type] == 1 && high - low == 255);
        if (memcmp(actual + i * size, lowest + i * size, size) == 0 || (is_padding && !in_guard)) {
            continue;
        }
        if (!in_guard && value >= low && value <= high) {
            all_lowest &= value == low;
        } else if (wrong++ < 8) {
            print_mismatch(tensor, (long)i - (long)guard, in_guard, low, high, value);
        }
    }
    if (wrong) {
        end(FAULT, "in run %d, %zu wrong in %s", run, wrong, tensor->label);
    }
    free(lowest);
    free(highest);
    return all_lowest;
}

/* ---- The program. A child does the work, so that a crash or a hang gets its exit code too. ----
 */

typedef struct options {
    int runs; /* 0: up to 100, for two seconds, since a fault may not show every time */
    int timeout;
    const char *device;
} options;

static void replay(options given, int started_pipe) {
    alarm(given.timeout);
    choose_device(given.device);
    check_subgroups();
    open_device();
    create_resources();
    if (write(started_pipe, "", 1) != 1) {
        end(CANNOT_RUN, "cannot write to a pipe");
    }
    for (pipeline *made = the_job.pipelines; made->file; made++) {
        alarm(given.timeout);
        compile(made);
    }
    const time_t began = time(NULL);
    int run = 0;
    while (given.runs ? run < given.runs : run < 100 && time(NULL) - began <= 2) {
        alarm(given.timeout);
        run_job();
        alarm(0);
        run++;
        for (const check *tensor = the_job.checks; tensor->label; tensor++) {
            if (!compare(tensor, run) && tensor->feeds_later_checks) {
                end(NO_FAULT,
                    "%s is right. The later stages are not compared: their expected values "
                    "assume another of the roundings that Vulkan allows",
                    tensor->label);
            }
        }
    }
    end(NO_FAULT, "every element is as expected, in %d runs", run);
}

static bool parse_options(int argc, char **argv, options *given) {
    static const struct option names[] = {
        {"runs", required_argument, NULL, 'r'}, {"timeout", required_argument, NULL, 't'}, {0}};
    for (int option; (option = getopt_long(argc, argv, "", names, NULL)) != -1;) {
        char *rest = NULL;
        const long value = option == '?' ? 0 : strtol(optarg, &rest, 10);
        if (value < 1 || value > 1000000000 || *rest) {
            return false;
        }
        *(option == 'r' ? &given->runs : &given->timeout) = (int)value;
    }
    given->device = argv[optind];
    return argc <= optind + 1;
}

/* The data is in the current folder, or else beside the program. */
static bool enter_folder(char *program) {
    char *slash = strrchr(program, '/');
    if (access(the_job.pipelines[0].file ? the_job.pipelines[0].file : ".", R_OK) == 0 || !slash) {
        return true;
    }
    slash[1] = 0;
    return chdir(program) == 0;
}

int main(int argc, char **argv) {
    options given = {.timeout = 60};
    if (!parse_options(argc, argv, &given)) {
        printf("usage: %s [--runs N] [--timeout SECONDS] [DEVICE-INDEX-OR-NAME]\n", argv[0]);
        return CANNOT_RUN;
    }
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    int started[2];
    const pid_t child = enter_folder(argv[0]) && pipe(started) == 0 ? fork() : -1;
    if (child == 0) {
        replay(given, started[1]);
    }
    int status = 0;
    if (child < 0 || close(started[1]) != 0 || waitpid(child, &status, 0) < 0) {
        perror("CANNOT RUN");
        return CANNOT_RUN;
    }
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) - OWN_EXIT : -1;
    if (code >= NO_FAULT && code <= CANNOT_RUN) {
        return code;
    }
    char byte = 0;
    const bool in_job = read(started[0], &byte, 1) == 1;
    printf("%s: the driver ", in_job ? "FAULT" : "CANNOT RUN");
    if (WIFEXITED(status)) {
        printf("called exit(%d)\n", WEXITSTATUS(status));
    } else if (WTERMSIG(status) == SIGALRM) {
        printf("hung for %d seconds (--timeout gives it longer)\n", given.timeout);
    } else {
        printf("crashed: %s\n", strsignal(WTERMSIG(status)));
    }
    return in_job ? FAULT : CANNOT_RUN;
}
