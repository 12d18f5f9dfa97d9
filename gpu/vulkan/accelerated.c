#include "gpu/vulkan/accelerated.h"

#include "util/memory.h"

#define SIGNEDNESSES(start) FORM(start##Unsigned), FORM(start##Signed), FORM(start##MixedSignedness)
#define WIDTHS(start)                                                                              \
    SIGNEDNESSES(start##4x8BitPacked), SIGNEDNESSES(start##8Bit), SIGNEDNESSES(start##16Bit),      \
        SIGNEDNESSES(start##32Bit), SIGNEDNESSES(start##64Bit)
#define FORM(name)                                                                                 \
    { #name, properties.name##Accelerated }

void qc_list_accelerated(const qc_device_api *api, qc_strings *forms) {
    VkPhysicalDeviceShaderIntegerDotProductProperties properties = {0};
    qc_properties_query(
        api, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_PROPERTIES, &properties);
    const struct {
        const char *name;
        VkBool32 accelerated;
    } all[] = {WIDTHS(integerDotProduct), WIDTHS(integerDotProductAccumulatingSaturating)};
    for (size_t i = 0; i < QC_COUNT(all); i++) {
        if (all[i].accelerated) {
            qc_strings_add(forms, all[i].name);
        }
    }
}
