#include "cases/signature.h"

#include "cases/kernel.h"
#include "cases/op.h"
#include "cases/schemes.h"
#include "util/memory.h"
#include "util/text.h"

#include <string.h>

/* No trait of a program has this bit, and a kernel's signature starts with one that has. */
#define OF_A_KERNEL (UINT32_C(1) << 31)

static void add_trait(qc_fault_signature *signature, const char *key, const char *words) {
    const uint32_t count = signature->trait_count;
    if (count < QC_SIGNATURE_MAX_TRAITS) {
        signature->traits[signature->trait_count++] = (uint32_t)qc_hash_text(0, key) | OF_A_KERNEL;
        qc_append(signature->key, sizeof signature->key, "%s%s", count ? "+" : "", key);
        const char *joint = count == 1 ? " with " : ", ";
        qc_append(signature->title, sizeof signature->title, "%s%s", count ? joint : "", words);
    }
}

/* Sizes, layouts and data are left out: shrinking ends on other ones from each start. */
static qc_fault_signature kernel_signature(const qc_spec *spec) {
    qc_fault_signature signature = {0};
    char key[QC_NAME_CAPACITY];
    char words[QC_NAME_CAPACITY];
    (void)snprintf(key, sizeof key, "%s-%s", spec->op->name, qc_kernel_family(spec->kernel));
    (void)snprintf(words, sizeof words, "the %s family of %s", qc_kernel_family(spec->kernel),
                   spec->op->name);
    add_trait(&signature, key, words);

    const qc_shape *shape = &spec->shape;
    const qc_axis *height = &shape->height;
    const qc_axis *width = &shape->width;
    const struct {
        bool present;
        const char *key, *words;
    } conditions[] = {
        {shape->groups > 1, "groups", "groups"},
        {shape->batch > 1, "batch", "a batch"},
        {height->taps > 1 || width->taps > 1, "window", "a window above 1x1"},
        {height->stride > 1 || width->stride > 1, "stride", "a stride"},
        {height->gap > 0 || width->gap > 0, "dilation", "dilation"},
        {height->pad != 0 || width->pad != 0, "padding", "padding"},
        {spec->from.given, "resize", "a resize"},
    };
    for (size_t i = 0; i < QC_COUNT(conditions); i++) {
        if (conditions[i].present) {
            add_trait(&signature, conditions[i].key, conditions[i].words);
        }
    }
    /* Shrinking adds `nobias`, so that one is no condition. */
    for (qc_option option = 0; option < QC_OPTION_COUNT; option++) {
        if (qc_spec_has(spec, option) && option != QC_OPTION_NO_BIAS) {
            (void)snprintf(words, sizeof words, "the option %s", qc_option_name(option));
            add_trait(&signature, qc_option_name(option), words);
        }
    }
    for (uint32_t rest = spec->schemes & ~spec->kernel->required_schemes; rest != 0;
         rest &= rest - 1) {
        (void)snprintf(words, sizeof words, "the option %s", qc_scheme_name(rest));
        add_trait(&signature, qc_scheme_name(rest), words);
    }
    return signature;
}

qc_fault_signature qc_spec_signature(const qc_spec *reduced) {
    if (!qc_spec_is_program(reduced)) {
        return kernel_signature(reduced);
    }
    qc_program program = qc_spec_program(reduced);
    const qc_fault_signature signature = qc_program_signature(&program);
    qc_program_free(&program);
    return signature;
}

bool qc_spec_may_show(const qc_spec *spec, const qc_fault_signature *fault) {
    if (!qc_spec_is_program(spec)) {
        const qc_fault_signature own = kernel_signature(spec);
        return qc_signature_covers(fault, &own);
    }
    qc_program program = qc_spec_program(spec);
    const bool may = qc_program_may_show(&program, fault);
    qc_program_free(&program);
    return may;
}

bool qc_signature_covers(const qc_fault_signature *fault, const qc_fault_signature *variant) {
    /* One that needs nothing would cover every other. */
    if (fault->trait_count == 0) {
        return strcmp(fault->key, variant->key) == 0;
    }
    uint32_t shared = 0;
    for (uint32_t i = 0; i < fault->trait_count; i++) {
        for (uint32_t j = 0; j < variant->trait_count; j++) {
            shared += fault->traits[i] == variant->traits[j];
        }
    }
    return shared == fault->trait_count;
}
