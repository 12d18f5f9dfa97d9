#include "gpu/vulkan/physical.h"
#include "tests/unit.h"

static void assert_prints(VkPhysicalDeviceDriverProperties driver, uint32_t version,
                          const char *expected) {
    char text[32];
    qc_driver_version_print(&driver, version, text, sizeof text);
    assert_string_equal(text, expected);
}

UNIT_TEST(each_maker_has_its_own_fields) {
    VkPhysicalDeviceDriverProperties driver = {.driverID = VK_DRIVER_ID_NVIDIA_PROPRIETARY};
    assert_prints(driver, 580U << 22 | 178U << 14 | 4U << 6, "580.178.4.0");
    driver.driverID = VK_DRIVER_ID_INTEL_PROPRIETARY_WINDOWS;
    assert_prints(driver, 101U << 14 | 5972U, "101.5972");
    driver.driverID = VK_DRIVER_ID_QUALCOMM_PROPRIETARY;
    assert_prints(driver, 512U << 22 | 762U << 12 | 12U, "512.762.12");
}

UNIT_TEST(an_old_lavapipe_is_known_by_its_mesa_release) {
    const VkPhysicalDeviceDriverProperties driver = {.driverID = VK_DRIVER_ID_MESA_LLVMPIPE,
                                                     .driverInfo = "Mesa 22.3.6 (LLVM 15.0.6)"};
    assert_prints(driver, 1, "22.3.6");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_maker_has_its_own_fields),
        cmocka_unit_test(an_old_lavapipe_is_known_by_its_mesa_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
