/* What --shader-dir reads of a user's SPIR-V. */
#include "cases/random.h"
#include "gpu/spirv/interface.h"
#include "gpu/spirv/scopes.h"
#include "shaders/modules.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

static qc_module_interface interface_of(const char *name) {
    const qc_module *module = qc_module_find(qc_modules, name);
    qc_module_interface interface;
    qc_error error;
    assert_true(qc_module_interface_read(module->code, module->code_end - module->code, &interface,
                                         &error));
    return interface;
}

UNIT_TEST(each_kind_of_binding_is_told_apart) {
    const qc_module_interface uniforms = interface_of("probe-component-read-uniform-buffer");
    assert_string_equal(uniforms.bindings[0], "a storage buffer");
    assert_string_equal(uniforms.bindings[2], "a uniform buffer");
    assert_null(uniforms.bindings[3]);
    assert_string_equal(interface_of("probe-load-sampled-image").bindings[2], "a sampled 2D image");
    assert_string_equal(interface_of("probe-load-storage-image").bindings[2], "a 2D storage image");
}

UNIT_TEST(no_kernel_or_probe_uses_device_scope) {
    for (const qc_module *module = qc_modules; module->name; module++) {
        if (module->code &&
            qc_spirv_uses_device_scope(module->code, module->code_end - module->code)) {
            fail_msg("%s", module->name);
        }
    }
}

/* On a block of just that size, so that the sanitizers see any read past its end. */
static bool reads(const qc_module *module, size_t words, qc_random *damage) {
    uint32_t *code = memcpy(malloc(4 * words), module->code, 4 * words);
    for (int i = 0; damage && i < 4; i++) {
        const int32_t at = qc_random_between(damage, 0, (int32_t)words - 1);
        code[at] ^= 1U << qc_random_between(damage, 0, 31);
    }
    qc_module_interface interface;
    qc_error error = {{0}};
    const bool ok = qc_module_interface_read(code, words, &interface, &error);
    assert_true(ok || error.text[0]);
    free(code);
    return ok;
}

UNIT_TEST(a_cut_or_damaged_module_is_read_safely) {
    const qc_module *module = qc_module_find(qc_modules, "probe-load-sampled-image");
    const size_t words = module->code_end - module->code;
    for (size_t kept = 1; kept < words; kept++) {
        assert_false(reads(module, kept, NULL));
    }
    qc_random damage = {1};
    int refused = 0;
    for (int round = 0; round < 5000; round++) {
        refused += !reads(module, words, &damage);
    }
    assert_in_range(refused, 1, 4999);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_binding_is_told_apart),
        cmocka_unit_test(no_kernel_or_probe_uses_device_scope),
        cmocka_unit_test(a_cut_or_damaged_module_is_read_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
