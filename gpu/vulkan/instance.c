#include "gpu/vulkan/instance.h"

#include "gpu/vulkan/leaks.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define NEWEST_MINOR 4

static const char *const validation_layer = "VK_LAYER_KHRONOS_validation";

bool qc_extensions_have(const qc_extensions *extensions, const char *name) {
    for (uint32_t i = 0; i < extensions->count; i++) {
        if (strcmp(extensions->list[i].extensionName, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool list_extensions(qc_extensions *extensions, qc_error *error) {
    QC_VK(vkEnumerateInstanceExtensionProperties, NULL, &extensions->count, NULL);
    extensions->list = qc_allocate(extensions->count, sizeof *extensions->list);
    QC_VK(vkEnumerateInstanceExtensionProperties, NULL, &extensions->count, extensions->list);
    return true;
}

typedef struct offers {
    bool portability, debug_utils;
} offers;

static bool find_offers(offers *found, qc_error *error) {
    qc_extensions extensions = {0};
    const bool listed = list_extensions(&extensions, error);
    found->portability =
        listed && qc_extensions_have(&extensions, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    found->debug_utils =
        listed && qc_extensions_have(&extensions, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    free(extensions.list);
    return listed;
}

static bool find_validation_layer(qc_instance *instance, qc_error *error) {
    uint32_t count = 0;
    QC_VK(vkEnumerateInstanceLayerProperties, &count, NULL);
    VkLayerProperties *layers = qc_allocate(count, sizeof *layers);
    const bool listed = qc_vk_succeeded(vkEnumerateInstanceLayerProperties(&count, layers),
                                        "vkEnumerateInstanceLayerProperties", error);
    for (uint32_t i = 0; listed && i < count && !instance->layer_version; i++) {
        if (strcmp(layers[i].layerName, validation_layer) == 0) {
            instance->layer_version = layers[i].specVersion;
        }
    }
    free(layers);
    return listed;
}

/* The newest version that we, the headers and the validation layer all know. */
static uint32_t choose_minor(uint32_t layer_version) {
    uint32_t minor = VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE);
    if (layer_version && VK_API_VERSION_MINOR(layer_version) < minor) {
        minor = VK_API_VERSION_MINOR(layer_version);
    }
    return minor < NEWEST_MINOR ? minor : NEWEST_MINOR;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL note_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                   VkDebugUtilsMessageTypeFlagsEXT type,
                                                   const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                   void *user) {
    (void)severity;
    (void)type;
    qc_instance *instance = user;
    const char *rule = data->pMessageIdName ? data->pMessageIdName : "message";
    if (instance->message_count++ == 0) {
        qc_error_set(&instance->first_message, "validation layer: %s: %s", rule, data->pMessage);
        /* A reason is cut short, and the worker's output is not. */
        (void)fprintf(stderr, "%s: %s\n", rule, data->pMessage);
    }
    return VK_FALSE;
}

static VkResult create_instance(qc_instance *instance, bool validate, offers offered) {
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = "qconform",
        .apiVersion = VK_MAKE_API_VERSION(0, 1, instance->minor, 0),
    };
    const VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT validation = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &synchronization,
    };
    const char *extensions[3];
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .ppEnabledLayerNames = &validation_layer,
        .ppEnabledExtensionNames = extensions,
    };
    if (offered.portability) {
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        extensions[info.enabledExtensionCount++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    }
    if (validate || offered.debug_utils) {
        extensions[info.enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    }
    if (validate) {
        info.pNext = &validation;
        info.enabledLayerCount = 1;
        extensions[info.enabledExtensionCount++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
        /* By default the layer falls silent after ten messages of a kind, and leaves what shaders
         * access out of its synchronization checks. */
        setenv("VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0", 0);
        setenv("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1", 0);
    }
    return vkCreateInstance(&info, NULL, &instance->handle);
}

static bool create_messenger(qc_instance *instance, qc_error *error) {
    const VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = note_message,
        .pUserData = instance,
    };
    QC_VK(vkCreateDebugUtilsMessengerEXT, instance->handle, &info, NULL, &instance->messenger);
    return true;
}

static bool find_devices(qc_instance *instance, qc_error *error) {
    uint32_t count = 0;
    qc_leaks_ignore_begin();
    VkResult result = vkEnumeratePhysicalDevices(instance->handle, &count, NULL);
    qc_leaks_ignore_end();
    if (result == VK_ERROR_INITIALIZATION_FAILED) {
        return true; /* the loader's answer where no driver found its hardware */
    }
    if (!qc_vk_succeeded(result, "vkEnumeratePhysicalDevices", error)) {
        return false;
    }
    instance->devices = qc_allocate(count, sizeof(VkPhysicalDevice));
    QC_VK(vkEnumeratePhysicalDevices, instance->handle, &count, instance->devices);
    instance->device_count = count;
    return true;
}

qc_outcome qc_instance_open(qc_instance *instance, bool validate, qc_error *error) {
    if (volkInitialize() != VK_SUCCESS) {
        qc_error_set(error, "cannot load the Vulkan loader (Debian: libvulkan1)");
        return QC_REFUSED;
    }
    offers offered = {0};
    if (!find_offers(&offered, error) || (validate && !find_validation_layer(instance, error))) {
        return qc_vk_failure();
    }
    instance->minor = choose_minor(instance->layer_version);
    if (validate && !instance->layer_version) {
        qc_error_set(error, "--validate needs %s (Debian: vulkan-validationlayers)",
                     validation_layer);
        return QC_REFUSED;
    }
    qc_leaks_ignore_begin();
    VkResult result = create_instance(instance, validate, offered);
    qc_leaks_ignore_end();
    if (!qc_vk_succeeded(result, "vkCreateInstance", error)) {
        instance->handle = VK_NULL_HANDLE;
        if (result == VK_ERROR_LAYER_NOT_PRESENT && validate) {
            qc_error_set(error, "--validate: the loader cannot load %s", validation_layer);
            return QC_REFUSED;
        }
        return result == VK_ERROR_INCOMPATIBLE_DRIVER ? QC_OK : qc_vk_failure();
    }
    volkLoadInstance(instance->handle);
    if (validate && !create_messenger(instance, error)) {
        return qc_vk_failure();
    }
    return find_devices(instance, error) ? QC_OK : qc_vk_failure();
}

qc_outcome qc_instance_objection(qc_instance *instance, qc_error *error) {
    if (!instance->message_count) {
        return QC_OK;
    }
    instance->message_count = 0;
    *error = instance->first_message;
    return QC_INVALID;
}

void qc_instance_close(qc_instance *instance) {
    if (instance->messenger) {
        vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    }
    if (instance->handle) {
        vkDestroyInstance(instance->handle, NULL);
    }
    free(instance->devices);
}
