#include "cases/programs/profile.h"

#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static void print_component(char *text, qc_value_type type) {
    qc_append(text, QC_PROFILE_CAPACITY, "-%c%u", type.kind == QC_SCALAR_SIGNED ? 's' : 'u',
              type.bits);
}

void qc_profile_print(const qc_program_profile *profile, char text[QC_PROFILE_CAPACITY]) {
    const qc_profile_matrix *matrix = &profile->matrix;
    (void)snprintf(text, QC_PROFILE_CAPACITY, "f%x-v%u", profile->features, profile->spirv_minor);
    if (profile->pairs) {
        qc_append(text, QC_PROFILE_CAPACITY, "-pairs");
    }
    if (profile->corners) {
        qc_append(text, QC_PROFILE_CAPACITY, "-corners");
    }
    if (profile->subgroup_size) {
        qc_append(text, QC_PROFILE_CAPACITY, "-g%u", profile->subgroup_size);
    }
    if (matrix->m) {
        qc_append(text, QC_PROFILE_CAPACITY, "-m%ux%ux%u", matrix->m, matrix->n, matrix->k);
        print_component(text, matrix->a);
        print_component(text, matrix->b);
        print_component(text, matrix->c);
        qc_append(text, QC_PROFILE_CAPACITY, "%s%s%s", matrix->saturating ? "-sat" : "",
                  matrix->float32 ? "-f32" : "", matrix->float16 ? "-f16" : "");
    }
}

static bool take(const char **text, const char *word) {
    const bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

/* The number after `prefix`, or 0 where that does not come next. */
static uint32_t take_number(const char **text, const char *prefix, int base) {
    if (!take(text, prefix)) {
        return 0;
    }
    char *end;
    const unsigned long value = strtoul(*text, &end, base);
    *text = end;
    return value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static qc_value_type take_component(const char **text) {
    const uint32_t signed_bits = take_number(text, "-s", 10);
    const uint32_t bits = signed_bits ? signed_bits : take_number(text, "-u", 10);
    return qc_vector_type(signed_bits ? QC_SCALAR_SIGNED : QC_SCALAR_UNSIGNED, bits > 64 ? 0 : bits,
                          1);
}

static qc_profile_matrix take_matrix(const char **text, const char *prefix) {
    qc_profile_matrix matrix = {.m = take_number(text, prefix, 10)};
    if (matrix.m) {
        matrix.n = take_number(text, "x", 10);
        matrix.k = take_number(text, "x", 10);
        matrix.a = take_component(text);
        matrix.b = take_component(text);
        matrix.c = take_component(text);
        matrix.saturating = take(text, "-saturating") || take(text, "-sat");
    }
    return matrix;
}

static bool is_side(uint32_t side) {
    return side >= 4 && side <= 64 && (side & (side - 1)) == 0;
}

static bool can_multiply(const qc_profile_matrix *matrix, uint32_t subgroup_size) {
    const uint32_t m = matrix->m, n = matrix->n, k = matrix->k;
    return subgroup_size && is_side(m) && is_side(n) && is_side(k) && m * n >= subgroup_size &&
           m * k >= subgroup_size && k * n >= subgroup_size && qc_value_type_is_valid(matrix->a) &&
           qc_value_type_is_valid(matrix->b) && qc_value_type_is_valid(matrix->c);
}

bool qc_profile_parse(const char *text, qc_program_profile *profile, qc_error *error) {
    const char *rest = text;
    *profile = (qc_program_profile){.features = take_number(&rest, "f", 16)};
    profile->spirv_minor = take_number(&rest, "-v", 10);
    profile->pairs = take(&rest, "-pairs");
    profile->corners = take(&rest, "-corners");
    profile->subgroup_size = profile->pairs ? 0 : take_number(&rest, "-g", 10);
    profile->matrix = take_matrix(&rest, "-m");
    profile->matrix.float32 = profile->matrix.m && take(&rest, "-f32");
    profile->matrix.float16 = profile->matrix.m && take(&rest, "-f16");
    const uint32_t size = profile->subgroup_size;
    if (*rest || profile->features >> QC_PROGRAM_FEATURE_COUNT || profile->spirv_minor < 3 ||
        profile->spirv_minor > 6 || (size && !is_side(size) && size != 128) ||
        (profile->matrix.m && !can_multiply(&profile->matrix, size))) {
        return qc_error_set(error, "\"%.80s\" is no profile, such as f7f-v5 or f7f-v6-g32", text);
    }
    return true;
}

static bool lists(const char *const *features, const char *name) {
    while (features && *features && strcmp(*features, name) != 0) {
        features++;
    }
    return features && *features;
}

/* Whether some configuration of those sizes has an accumulator whose name ends so. */
static bool has_accumulator(const char *const *features, const qc_profile_matrix *matrix,
                            const char *ending) {
    char start[32];
    const size_t length =
        (size_t)snprintf(start, sizeof start, "matrix%ux%ux", matrix->m, matrix->n);
    for (; *features; features++) {
        if (strncmp(*features, start, length) == 0 && strrchr(*features, '-') &&
            strcmp(strrchr(*features, '-'), ending) == 0) {
            return true;
        }
    }
    return false;
}

static void draw_subgroups(const char *const *features, qc_random *random, bool with_matrices,
                           qc_program_profile *profile) {
    int32_t seen = 0;
    for (const char *const *name = features; *name; name++) {
        const char *rest = *name;
        const uint32_t size = take_number(&rest, "subgroupSize", 10);
        if (!*rest && (is_side(size) || size == 128) && qc_random_one_in(random, ++seen)) {
            profile->subgroup_size = size;
        }
    }
    seen = 0;
    for (const char *const *name = features; with_matrices && *name; name++) {
        const char *rest = *name;
        qc_profile_matrix matrix = take_matrix(&rest, "matrix");
        if (!*rest && can_multiply(&matrix, profile->subgroup_size) &&
            qc_random_one_in(random, ++seen)) {
            matrix.float32 = has_accumulator(features, &matrix, "-f32");
            matrix.float16 = has_accumulator(features, &matrix, "-f16");
            profile->matrix = matrix;
        }
    }
}

qc_program_profile qc_profile_draw(const char *const *features, qc_random *random) {
    static const char *const versions[] = {"spirv1.4", "spirv1.5", "spirv1.6"};
    qc_program_profile profile = {.spirv_minor = 3};
    for (unsigned feature = 0; feature < QC_PROGRAM_FEATURE_COUNT; feature++) {
        profile.features |= (uint32_t)lists(features, qc_program_feature_names[feature]) << feature;
    }
    int32_t newest = 3;
    while (newest < 6 && lists(features, versions[newest - 3])) {
        newest++;
    }
    profile.spirv_minor = (uint32_t)qc_random_between(random, 3, newest);
    const int32_t kind = qc_random_between(random, 0, 9);
    if (kind < 3 && lists(features, "computeFullSubgroups")) {
        draw_subgroups(features, random, kind == 0, &profile);
    }
    profile.pairs = kind >= 6;
    profile.corners = qc_random_one_in(random, 2);
    /* Loads and stores of 8 and 16 bits take a third of a software driver's time, and the same few
     * forms come up in every program that has them. Matrices cannot do without. */
    if (!profile.matrix.m && !qc_random_one_in(random, 3)) {
        profile.features &= ~(QC_NEEDS(STORAGE_8) | QC_NEEDS(STORAGE_16));
    }
    return profile;
}
