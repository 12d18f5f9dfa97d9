/* Replays one Vulkan compute job, and compares its results with what the specification allows.
 * The job is the last function of this file, and its data and SPIR-V lie beside it.
 *
 *     cc repro.c -o repro -lvulkan        (Windows: -lvulkan-1)
 *     ./repro [--runs N] [--timeout SECONDS] [--compile-only] [DEVICE-INDEX-OR-NAME]
 *
 * Exit code 1: a wrong result, a crash or a hang. 0: none of these. 2: it could not run. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's name */
#endif
#include <ctype.h>
#if USES_FLOATS
#include <math.h>
#endif
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vulkan/vulkan.h>

void job(void);
static void begin_step(void);

static int runs; /* 0: up to 100, for two seconds, since a fault may not show every time */
static int timeout = 60;
static bool compile_only; /* dispatch no workgroups, since some drivers compile only then */
static const char *wished_device, *program;

/* ---- Ending. The process's end frees everything, so no object is destroyed. ---- */

enum { NO_FAULT, FAULT, CANNOT_RUN, OWN_EXIT = 70 /* tells our exit from a driver's */ };
static const char *const verdicts[] = {"NO FAULT", "FAULT", "CANNOT RUN"};

#define END(code, ...)                                                                             \
    (printf("%s: ", verdicts[code]), printf(__VA_ARGS__), puts(""), _Exit(OWN_EXIT + (code)))
#define SET_UP(function, ...) expect_success(CANNOT_RUN, #function, function(__VA_ARGS__))
#define MUST_WORK(function, ...) expect_success(FAULT, #function, function(__VA_ARGS__))

static void expect_success(int code, const char *function, VkResult result) {
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        END(CANNOT_RUN, "%s returned %d: out of memory", function, result);
    } else if (result != VK_SUCCESS) {
        END(code, "%s returned %d%s", function, result,
            result == VK_ERROR_DEVICE_LOST ? ": the device was lost, perhaps to a watchdog" : "");
    }
}

static void require(bool condition, const char *what) {
    if (!condition) {
        END(CANNOT_RUN, "the job needs more than this device has: %s", what);
    }
}

/* From beside the program, or else the current folder. Where `*bytes` is 0, it gets the size. */
static void *read_file(const char *name, size_t *bytes) {
    char path[4096];
    int folder = (int)strlen(program);
    while (folder > 0 && !strchr("/\\", program[folder - 1])) {
        folder--;
    }
    (void)snprintf(path, sizeof path, "%.*s%s", folder, program, name);
    FILE *file = fopen(path, "rb");
    file = file ? file : fopen(name, "rb");
    const size_t size = file && fseek(file, 0, SEEK_END) == 0 ? (size_t)ftell(file) : 0;
    void *contents = size && (!*bytes || *bytes == size) ? malloc(size) : NULL;
    if (!contents || fseek(file, 0, SEEK_SET) != 0 || fread(contents, 1, size, file) != size) {
        END(CANNOT_RUN, "%s is missing, or has the wrong size", name);
    }
    (void)fclose(file);
    *bytes = size;
    return contents;
}

/* ---- The device ---- */

static VkPhysicalDevice physical;
static VkPhysicalDeviceProperties properties;
static uint32_t vulkan_minor; /* the job runs under Vulkan 1.N */
static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;
static const char *extensions[32] = {"VK_KHR_portability_subset"};
static uint32_t extension_count;

static bool is_wished(uint32_t index) {
    char *rest = NULL;
    const unsigned long number = strtoul(wished_device, &rest, 10);
    for (const char *name = properties.deviceName; *rest && *name; name++) {
        size_t same = 0;
        while (name[same] && tolower(name[same] & 255) == tolower(wished_device[same] & 255)) {
            same++;
        }
        if (!wished_device[same]) {
            return true;
        }
    }
    return !*rest && number == index;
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

/* Without a wish: the device that the job was made on, or one of its vendor, or the first. */
void choose_device(const char *name, uint32_t vendor_id, uint32_t minor) {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_MAKE_VERSION(1, minor, 0)};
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
    for (uint32_t i = 0, best = 0; i < count; i++) {
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        const uint32_t likeness =
            1 + (properties.vendorID == vendor_id) + (strcmp(properties.deviceName, name) == 0);
        const uint32_t score = wished_device ? is_wished(i) : likeness;
        physical = score > best ? devices[i] : physical;
        best = score > best ? score : best;
    }
    if (!physical) {
        END(CANNOT_RUN, "no device is \"%s\"", wished_device ? wished_device : "usable");
    }
    vkGetPhysicalDeviceProperties(physical, &properties);
    printf("device: %s\n", properties.deviceName);
    vulkan_minor = VK_VERSION_MINOR(properties.apiVersion);
    vulkan_minor = vulkan_minor < minor ? vulkan_minor : minor;
    require(vulkan_minor >= 1, "Vulkan 1.1");
    extension_count = has_extension(extensions[0]);
}

#if USES_EXTENSIONS
/* The extension is not needed from Vulkan 1.`core` on. Either may be 0. */
void use_extension(const char *name, uint32_t core) {
    if (!core || vulkan_minor < core) {
        require(name && has_extension(name), name ? name : "a newer version of Vulkan");
        extensions[extension_count++] = name;
    }
}

#endif
#if USES_FEATURES
/* Every feature structure is this header and then booleans, even one that the headers lack. */
static struct feature_block {
    VkStructureType sType;
    void *pNext;
    VkBool32 members[64];
} features[32] = {{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2}};

void use_feature(const char *name, VkStructureType structure, uint32_t member) {
    struct feature_block own = {.sType = structure};
    struct feature_block core = {.sType = features->sType};
    core.pNext = structure == core.sType ? NULL : &own;
    vkGetPhysicalDeviceFeatures2(physical, (VkPhysicalDeviceFeatures2 *)&core);
    require((core.pNext ? &own : &core)->members[member], name);
    struct feature_block *block = features;
    for (; block->sType != structure; block++) {
        block[1].sType = block->pNext ? block[1].sType : structure;
        block->pNext = &block[1];
    }
    block->members[member] = VK_TRUE;
}

#endif
#if USES_SUBGROUPS
/* `size` is one that a pipeline requires, with `count` subgroups in its workgroup, or 0. */
void require_subgroups(VkSubgroupFeatureFlags operations, uint32_t size, uint32_t count) {
    VkPhysicalDeviceSubgroupSizeControlProperties control = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
        .pNext = size ? &control : NULL};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(physical, &all);
    require(!(operations & ~subgroups.supportedOperations), "subgroup operations");
    require(!size || (control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT &&
                      size >= control.minSubgroupSize && size <= control.maxSubgroupSize &&
                      count <= control.maxComputeWorkgroupSubgroups),
            "the required subgroup size");
}

#endif
void open_device(void) {
    VkQueueFamilyProperties families[32];
    uint32_t count = 32, family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) {
        family++;
    }
    require(family < count, "a compute queue");
    const VkDeviceQueueCreateInfo one_queue = {
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, family, 1, &(float){1}};
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
#if USES_FEATURES
        .pNext = features,
#endif
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &one_queue,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions
    };
    SET_UP(vkCreateDevice, physical, &info, NULL, &device);
    vkGetDeviceQueue(device, family, 0, &queue);
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
    VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandBufferCount = 1};
    SET_UP(vkCreateCommandPool, device, &pool, NULL, &one.commandPool);
    SET_UP(vkAllocateCommandBuffers, device, &one, &commands);
}

/* ---- Resources ---- */

typedef enum place { ON_DEVICE, HOST_VISIBLE } place;

typedef struct buffer {
    VkBuffer handle;
    size_t bytes;
    VkDeviceMemory memory;
    void *mapped;
} buffer;

static VkDeviceMemory allocate(VkMemoryRequirements needs, place where) {
    const VkMemoryPropertyFlags host =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags choices[2][2] = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                                                 {host | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, host}};
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(physical, &offered);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
#if USES_ADDRESSES
    info.pNext = &(VkMemoryAllocateFlagsInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL,
                                              VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
#endif
    VkDeviceMemory memory = VK_NULL_HANDLE;
    for (uint32_t turn = 0; !memory && turn < 2 * offered.memoryTypeCount; turn++) {
        const uint32_t type = info.memoryTypeIndex = turn % offered.memoryTypeCount;
        const VkMemoryPropertyFlags flags = choices[where][turn / offered.memoryTypeCount];
        if (needs.memoryTypeBits >> type & 1 &&
            (offered.memoryTypes[type].propertyFlags & flags) == flags) {
            SET_UP(vkAllocateMemory, device, &info, NULL, &memory);
        }
    }
    require(memory, "a memory type for a resource");
    return memory;
}

/* Bound to `memory`, or to new memory if that is null. */
buffer create_buffer(size_t bytes, place where, VkDeviceMemory memory) {
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
#if USES_ADDRESSES
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
#endif
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
    };
    buffer made = {.bytes = bytes};
    SET_UP(vkCreateBuffer, device, &info, NULL, &made.handle);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, made.handle, &needs);
    made.memory = memory ? memory : allocate(needs, where);
    SET_UP(vkBindBufferMemory, device, made.handle, made.memory, 0);
    if (where == HOST_VISIBLE) {
        SET_UP(vkMapMemory, device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.mapped);
    }
    return made;
}

#if USES_ADDRESSES
uint64_t address_of(buffer own) {
    const VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                            own.handle};
    const char *name =
        vulkan_minor >= 2 ? "vkGetBufferDeviceAddress" : "vkGetBufferDeviceAddressKHR";
    return ((PFN_vkGetBufferDeviceAddress)vkGetDeviceProcAddr(device, name))(device, &info);
}

#endif
#if USES_IMAGES
typedef struct image {
    VkImage handle;
    VkExtent3D extent;
    VkDescriptorImageInfo descriptor;
} image;

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

image create_image(VkImageType type, VkFormat format, VkExtent3D extent) {
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = type,
        .format = format,
        .extent = extent,
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT};
    image made = {.extent = extent, .descriptor.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    SET_UP(vkCreateImage, device, &info, NULL, &made.handle);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made.handle, &needs);
    SET_UP(vkBindImageMemory, device, made.handle, allocate(needs, ON_DEVICE), 0);
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = made.handle,
        .viewType = type == VK_IMAGE_TYPE_2D ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_3D,
        .format = format,
        .subresourceRange = whole_image};
    SET_UP(vkCreateImageView, device, &view, NULL, &made.descriptor.imageView);
    const VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    SET_UP(vkCreateSampler, device, &nearest, NULL, &made.descriptor.sampler);
    return made;
}

/* Into the general layout, where it stays. */
void open_image(image own) {
    const VkImageMemoryBarrier layout = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT |
                         VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_SHADER_READ_BIT |
                         VK_ACCESS_SHADER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = own.handle,
        .subresourceRange = whole_image};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0,
                         0, NULL, 0, NULL, 1, &layout);
}

#define TEXELS(image, offset)                                                                      \
    &(VkBufferImageCopy) {                                                                         \
        offset, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {0}, (image).extent                    \
    }

#endif
typedef struct pipeline {
    const char *file;
    VkSpecializationMapEntry constant_ids[24]; /* up to the first of 0 bytes */
    uint32_t constants[24];
#if USES_SUBGROUPS
    uint32_t subgroup_size;
    VkPipelineShaderStageCreateFlags flags;
#endif
    VkDescriptorSetLayoutBinding bindings[8];
    uint32_t binding_count;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle;
} pipeline;

pipeline compile(pipeline made) {
    const VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, made.binding_count,
        made.bindings};
    SET_UP(vkCreateDescriptorSetLayout, device, &set, NULL, &made.set_layout);
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
    const VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &made.set_layout, 1, &push};
    SET_UP(vkCreatePipelineLayout, device, &layout, NULL, &made.layout);
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    code.pCode = read_file(made.file, &code.codeSize);
    VkSpecializationInfo constants = {0, made.constant_ids, sizeof made.constants, made.constants};
    while (constants.mapEntryCount < 24 && made.constant_ids[constants.mapEntryCount].size) {
        constants.mapEntryCount++;
    }
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0,
                  VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE, "main", &constants},
        .layout = made.layout};
#if USES_SUBGROUPS
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL,
        made.subgroup_size};
    info.stage.pNext = made.subgroup_size ? &subgroup : NULL;
    info.stage.flags = made.flags;
#endif
    begin_step();
    MUST_WORK(vkCreateShaderModule, device, &code, NULL, &info.stage.module);
    MUST_WORK(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, NULL, &made.handle);
    return made;
}

/* Each list has its descriptors in the order of the bindings. */
VkDescriptorSet create_set(const pipeline *used, const VkDescriptorBufferInfo *buffers,
                           const VkDescriptorImageInfo *images) {
    VkDescriptorPoolSize sizes[8];
    for (uint32_t i = 0; i < used->binding_count; i++) {
        sizes[i].type = used->bindings[i].descriptorType;
        sizes[i].descriptorCount = used->bindings[i].descriptorCount;
    }
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, used->binding_count, sizes};
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                       VK_NULL_HANDLE, 1, &used->set_layout};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .pImageInfo = images,
                                  .pBufferInfo = buffers};
    SET_UP(vkCreateDescriptorPool, device, &pool, NULL, &set.descriptorPool);
    SET_UP(vkAllocateDescriptorSets, device, &set, &write.dstSet);
    for (; write.dstBinding < used->binding_count; write.dstBinding++) {
        write.descriptorType = sizes[write.dstBinding].type;
        write.descriptorCount = sizes[write.dstBinding].descriptorCount;
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
#if USES_IMAGES
        if (write.descriptorType <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
            write.pImageInfo += write.descriptorCount;
            continue;
        }
#endif
        write.pBufferInfo += write.descriptorCount;
    }
    return write.dstSet;
}

/* ---- Running ---- */

static int run;

bool begin_run(void) {
    static time_t began;
    began = run ? began : time(NULL);
    if (runs ? run == runs : run == 100 || time(NULL) - began > 2) {
        END(NO_FAULT, "every element is as expected, in %d runs", run);
    }
    begin_step();
    return ++run;
}

void load(buffer filled, const char *file) {
    if (!compile_only) {
        void *contents = read_file(file, &filled.bytes);
        memcpy(filled.mapped, contents, filled.bytes);
        free(contents);
    }
}

void begin_commands(void) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    SET_UP(vkBeginCommandBuffer, commands, &info);
}

void barrier(VkPipelineStageFlags from_stages, VkAccessFlags from, VkPipelineStageFlags to_stages,
             VkAccessFlags to) {
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, from, to};
    vkCmdPipelineBarrier(commands, from_stages, to_stages, 0, from || to, &memory, 0, NULL, 0,
                         NULL);
}

void dispatch(uint32_t x, uint32_t y, uint32_t z) {
    vkCmdDispatch(commands, compile_only ? 0 : x, y, z);
}

void submit(void) {
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    MUST_WORK(vkEndCommandBuffer, commands);
    MUST_WORK(vkQueueSubmit, queue, 1, &info, VK_NULL_HANDLE);
    MUST_WORK(vkQueueWaitIdle, queue);
    begin_step();
}

/* ---- Comparing ---- */

typedef struct check {
    const char *label;
    buffer actual;
    enum { INT8_VALUES, UINT8_VALUES, FP16_VALUES, INT32_VALUES, FP32_VALUES } type;
    size_t guard_bytes;           /* at each end, which nothing may write */
    size_t row_length;            /* of a tensor in plain order, or 0 */
    const char *lowest, *highest; /* files with the ends of each element's accepted range */
#if USES_GAPS
    const char *gaps; /* a file of values that are wrong although they lie within a range */
#endif
#if USES_STAGES
    bool feeds_later_checks; /* which hold only if this tensor has its lowest values */
#endif
} check;

static double value_at(const check *tensor, const void *bytes, size_t index) {
#if USES_FLOATS
    if (tensor->type == FP32_VALUES) {
        return ((const float *)bytes)[index];
    }
    if (tensor->type == FP16_VALUES) {
        const uint32_t bits = ((const uint16_t *)bytes)[index];
        const uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
        const double sign = bits & 0x8000 ? -1 : 1;
        if (exponent == 31) {
            return fraction ? NAN : sign * INFINITY;
        }
        return sign * 0x1p-25 * (exponent ? (1024.0 + fraction) * (1U << exponent) : 2 * fraction);
    }
#endif
    if (tensor->type == INT32_VALUES) {
        return ((const int32_t *)bytes)[index];
    }
    return tensor->type == INT8_VALUES ? ((const int8_t *)bytes)[index]
                                       : ((const uint8_t *)bytes)[index];
}

#if USES_GAPS
static size_t count_in_gaps(const check *tensor, size_t guard) {
    size_t bytes = 0, wrong = 0;
    struct {
        uint64_t element;
        double below, above;
    } *gaps = tensor->gaps ? read_file(tensor->gaps, &bytes) : NULL;
    for (size_t i = 0; i < bytes / sizeof *gaps; i++) {
        const double value = value_at(tensor, tensor->actual.mapped, gaps[i].element);
        if (value > gaps[i].below && value < gaps[i].above && wrong++ < 8) {
            printf("  element %zu: expected nothing between %.10g and %.10g, actual %.10g\n",
                   (size_t)gaps[i].element - guard, gaps[i].below, gaps[i].above, value);
        }
    }
    free(gaps);
    return wrong;
}

#endif
void compare(check tensor) {
    if (compile_only) {
        END(NO_FAULT, "every pipeline compiles");
    }
    const size_t size = tensor.type >= INT32_VALUES ? 4 : 1 + (tensor.type == FP16_VALUES);
    const size_t count = tensor.actual.bytes / size, guard = tensor.guard_bytes / size;
    const char *actual = tensor.actual.mapped;
    char *lowest = read_file(tensor.lowest, &tensor.actual.bytes);
    char *highest = read_file(tensor.highest, &tensor.actual.bytes);
    size_t wrong = 0;
#if USES_GAPS
    wrong += count_in_gaps(&tensor, guard);
#endif
#if USES_STAGES
    bool all_lowest = true;
#endif
    for (size_t i = 0; i < count; i++) {
        const double low = value_at(&tensor, lowest, i), high = value_at(&tensor, highest, i);
        const double value = value_at(&tensor, actual, i);
        const bool in_guard = i < guard || i >= count - guard;
        const bool is_padding = low != low || (size == 1 && high - low == 255);
        if (memcmp(actual + i * size, lowest + i * size, size) == 0 ||
            (!in_guard && (is_padding || (value >= low && value <= high)))) {
#if USES_STAGES
            all_lowest &= is_padding || value == low;
#endif
        } else if (wrong++ < 8) {
            printf("  element %lld%s", (long long)(i - guard),
                   in_guard ? ", outside the tensor" : "");
            if (tensor.row_length && !in_guard) {
                printf(" (row %zu, column %zu)", (i - guard) / tensor.row_length,
                       (i - guard) % tensor.row_length);
            }
            printf(high > low ? ": expected %.10g to %.10g" : ": expected %.10g", low, high);
            printf(", actual %.10g\n", value);
        }
    }
    if (wrong) {
        END(FAULT, "in run %d, %zu wrong in %s", run, wrong, tensor.label);
    }
#if USES_STAGES
    if (tensor.feeds_later_checks && !all_lowest) {
        END(NO_FAULT,
            "%s is right. The later stages are not compared: their expected values assume "
            "another of the roundings that Vulkan allows",
            tensor.label);
    }
#endif
    free(lowest);
    free(highest);
}

/* ---- A child process does the job, so that a crash or a hang gets its exit code too. ---- */

static bool job_began, hung;
static char crash[80];

#ifdef _WIN32
#include <windows.h>
static HANDLE step_event;

static void begin_step(void) {
    SetEvent(step_event);
}

/* Ends the process at once. A dialog or a debugger would wait, and the crash would pass for a hang.
 */
static LONG WINAPI end_at_crash(EXCEPTION_POINTERS *exception) {
    return TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
}

/* The child's exit code, or -1 if it could not start. */
static int run_child(void) {
    char name[40];
    snprintf(name, sizeof name, "repro-%lu", GetCurrentProcessId());
    const char *parents_event = getenv("REPRO_EVENT");
    step_event = CreateEventA(NULL, FALSE, FALSE, parents_event ? parents_event : name);
    if (parents_event) {
        SetUnhandledExceptionFilter(end_at_crash);
        job();
    }
    SetEnvironmentVariableA("REPRO_EVENT", name);
    PROCESS_INFORMATION child;
    if (!CreateProcessA(NULL, GetCommandLineA(), NULL, NULL, TRUE, 0, NULL, NULL,
                        &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)}, &child)) {
        return -1;
    }
    const HANDLE news[] = {step_event, child.hProcess};
    DWORD which, code = 0;
    while ((which = WaitForMultipleObjects(2, news, FALSE, 1000UL * timeout)) == WAIT_OBJECT_0) {
        job_began = true;
    }
    hung = which == WAIT_TIMEOUT && TerminateProcess(child.hProcess, 1);
    if (GetExitCodeProcess(child.hProcess, &code) && code >> 31) {
        snprintf(crash, sizeof crash, "exception 0x%08lx", code);
    }
    return code & INT32_MAX;
}
#else
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
static int began_pipe[2];

static void begin_step(void) {
    alarm(timeout);
    job_began = job_began || write(began_pipe[1], "", 1) == 1;
}

/* The child's exit code, or -1 if it could not start. */
static int run_child(void) {
    const pid_t child = pipe(began_pipe) == 0 ? fork() : -1;
    if (child == 0) {
        alarm(timeout);
        job();
    }
    int status = 0;
    if (child < 0 || close(began_pipe[1]) != 0 || waitpid(child, &status, 0) < 0) {
        return -1;
    }
    job_began = read(began_pipe[0], &(char){0}, 1) == 1;
    if (WIFSIGNALED(status)) {
        hung = WTERMSIG(status) == SIGALRM;
        (void)snprintf(crash, sizeof crash, "%s", strsignal(WTERMSIG(status)));
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 0;
}
#endif

int main(int argc, char **argv) {
    program = argv[0];
    bool understood = true;
    for (int i = 1; understood && i < argc; i++) {
        const bool is_runs = strncmp(argv[i], "--runs", 6) == 0;
        if (is_runs || strncmp(argv[i], "--timeout", 9) == 0) {
            char *rest = strchr(argv[i], '=');
            const long number = strtol(rest ? rest + 1 : argv[i += i + 1 < argc], &rest, 10);
            understood = number >= 1 && number <= (is_runs ? 1000000000 : 1000000) && !*rest;
            *(is_runs ? &runs : &timeout) = (int)number;
        } else if (strcmp(argv[i], "--compile-only") == 0) {
            compile_only = true;
        } else {
            understood = !wished_device && argv[i][0] != '-';
            wished_device = argv[i];
        }
    }
    if (!understood) {
        puts("usage: repro [--runs N] [--timeout SECONDS] [--compile-only] [DEVICE-INDEX-OR-NAME]");
        return CANNOT_RUN;
    }
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    const int code = run_child();
    if (code >= OWN_EXIT && code <= OWN_EXIT + CANNOT_RUN) {
        return code - OWN_EXIT;
    }
    const int verdict = job_began ? FAULT : CANNOT_RUN;
    printf("%s: ", verdicts[verdict]);
    if (hung) {
        printf("the driver hung for %d seconds (--timeout gives it longer)\n", timeout);
    } else if (crash[0]) {
        printf("the driver crashed: %s\n", crash);
    } else {
        printf(code < 0 ? "no process can be started\n" : "the driver called exit(%d)\n", code);
    }
    return verdict;
}
