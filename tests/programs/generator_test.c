#include "cases/cases.h"
#include "cases/programs/generate.h"
#include "cases/programs/programs.h"
#include "gpu/kernels/kernels.h"
#include "programs/check.h"
#include "ref/programs/evaluate.h"
#include "tests/programs/support.h"
#include "tests/unit.h"

#include <string.h>

UNIT_TEST(a_program_is_defined_keeps_to_its_profile_and_survives_its_text) {
    for (uint64_t seed = 0; seed < 600; seed++) {
        const qc_program_profile profile = sample_profile(seed);
        qc_program program = qc_program_generate(seed, &profile), parsed;
        qc_evaluation evaluation;
        qc_error error;
        char *text = qc_program_text(&program);
        if (!qc_program_parse(text, &parsed, &error) ||
            !qc_program_evaluate(&parsed, false, &evaluation, &error)) {
            fail_msg("seed %u: %s", (unsigned)seed, error.text);
        }
        char *again = qc_program_text(&parsed);
        assert_string_equal(text, again);
        assert_true(strlen(text) < qc_program_text_capacity(&program));
        assert_int_equal(qc_program_features(&program) & ~profile.features, 0);
        free(text);
        free(again);
        qc_evaluation_free(&evaluation);
        qc_program_free(&program);
        qc_program_free(&parsed);
    }
}

/* The kinds of instruction that both take and give integers. */
static const qc_opcode kinds[][2] = {{QC_DO_S_NEGATE, QC_DO_S_SIGN},
                                     {QC_DO_BIT_REVERSE, QC_DO_FIND_U_MSB},
                                     {QC_DO_I_ADD, QC_DO_I_MUL},
                                     {QC_DO_U_DIV, QC_DO_S_MOD},
                                     {QC_DO_BITWISE_AND, QC_DO_BITWISE_XOR},
                                     {QC_DO_S_MIN, QC_DO_U_MAX},
                                     {QC_DO_I_ADD_CARRY, QC_DO_S_MUL_EXTENDED},
                                     {QC_DO_S_CLAMP, QC_DO_U_CLAMP},
                                     {QC_DO_SHIFT_LEFT_LOGICAL, QC_DO_SHIFT_RIGHT_ARITHMETIC},
                                     {QC_DO_BIT_FIELD_S_EXTRACT, QC_DO_BIT_FIELD_INSERT},
                                     {QC_DO_I_EQUAL, QC_DO_SELECT},
                                     {QC_DO_S_CONVERT, QC_DO_U_CONVERT},
                                     {QC_DO_BITCAST, QC_DO_BITCAST},
                                     {QC_DO_CONVERT_S_TO_F, QC_DO_F_CONVERT},
                                     {QC_DO_COMPOSITE_CONSTRUCT, QC_DO_VECTOR_INSERT_DYNAMIC},
                                     {QC_DO_S_DOT, QC_DO_SU_DOT_ACC_SAT},
                                     {QC_DO_LOAD, QC_DO_STORE},
                                     {QC_DO_GROUP_I_ADD, QC_DO_GROUP_BALLOT_FIND_MSB}};
#define KINDS (sizeof kinds / sizeof *kinds)

typedef struct coverage {
    uint32_t widths[QC_OPCODE_COUNT]; /* masks of the bits of results and first operands */
    bool opcodes[QC_OPCODE_COUNT], pairs[KINDS + 1][KINDS + 1];
    uint32_t modifiers, features, versions, axes, programs, plain_programs;
    uint64_t generated_hash, known_hash;
} coverage;

static size_t kind_of(qc_opcode opcode) {
    size_t kind = 0;
    while (kind < KINDS && !qc_opcode_within(opcode, kinds[kind][0], kinds[kind][1])) {
        kind++;
    }
    return kind;
}

static void cover(void *user, const qc_spec *spec) {
    coverage *seen = user;
    if (!qc_spec_is_program(spec)) {
        return;
    }
    qc_program program = qc_spec_program(spec);
    qc_evaluation evaluation;
    qc_error error;
    assert_true(program.count > 0 && qc_program_evaluate(&program, false, &evaluation, &error));
    qc_evaluation_free(&evaluation);
    for (uint32_t i = 0; !spec->program.known && i < program.count; i++) {
        const qc_instruction *instruction = &program.instructions[i];
        seen->opcodes[instruction->opcode] = true;
        seen->widths[instruction->opcode] |= instruction->type.bits;
        seen->modifiers |= instruction->modifiers;
        for (uint32_t j = 0; j < instruction->operand_count; j++) {
            const qc_instruction *operand = &program.instructions[instruction->operands[j]];
            seen->widths[instruction->opcode] |=
                j == 0 && instruction->type.bits == 1 ? operand->type.bits : 0;
            seen->pairs[kind_of(operand->opcode)][kind_of(instruction->opcode)] = true;
        }
    }
    char *text = qc_program_text(&program);
    uint64_t *hash = spec->program.known ? &seen->known_hash : &seen->generated_hash;
    *hash = qc_hash_text(*hash, text);
    free(text);
    seen->features |= qc_program_features(&program);
    seen->versions |= 1u << program.header.spirv_minor;
    seen->axes |= 1u << program.header.specialized_axes;
    seen->programs++;
    seen->plain_programs += !(qc_program_features(&program) & (QC_NEEDS(DOT_PRODUCT) - 1));
    qc_program_free(&program);
}

UNIT_TEST(standard_covers_the_vocabulary_and_its_pairs_and_never_changes) {
    static coverage seen;
    int missing = 0;
    qc_suite_generate(qc_kernels_catalogue(), QC_SUITE_STANDARD, 2, cover, &seen);
    for (qc_opcode opcode = 0; opcode < QC_OPCODE_COUNT; opcode++) {
        const bool every_width =
            (qc_opcode_within(opcode, QC_DO_S_NEGATE, QC_DO_U_GREATER_THAN_EQUAL) ||
             qc_opcode_within(opcode, QC_DO_SELECT, QC_DO_BITCAST) ||
             qc_opcode_within(opcode, QC_DO_S_DOT, QC_DO_SU_DOT_ACC_SAT)) &&
            !(qc_opcodes[opcode].flags & QC_OPCODE_ONLY_32);
        /* Only people and the reducer have a use for CopyObject. */
        if ((!seen.opcodes[opcode] && opcode != QC_DO_COPY_OBJECT) ||
            (every_width && (seen.widths[opcode] & ~1u) != (8 | 16 | 32 | 64))) {
            print_error("%s has only the widths %u\n", qc_opcodes[opcode].name,
                        seen.widths[opcode]);
            missing++;
        }
    }
    for (size_t i = 0; i < KINDS * KINDS; i++) {
        if (!seen.pairs[i / KINDS][i % KINDS]) {
            print_error("nothing like %s feeds anything like %s\n",
                        qc_opcodes[kinds[i / KINDS][0]].name, qc_opcodes[kinds[i % KINDS][0]].name);
            missing++;
        }
    }
    assert_int_equal(missing, 0);
    assert_int_equal(seen.modifiers, (1u << QC_MODIFIER_COUNT) - 1);
    assert_int_equal(seen.features, (1u << QC_PROGRAM_FEATURE_COUNT) - 1);
    assert_int_equal(seen.versions, 0x78);
    assert_int_equal(seen.axes, 0xff);
    assert_true(2 * seen.plain_programs > seen.programs);
    /* Baselines rest on this. Other programs need another generator's name, or a later suite. */
    assert_int_equal(seen.generated_hash, UINT64_C(0xcfb928a456b6b68f));
    /* Apart, so that a new confirmed fault cannot hide a change of the generator. */
    assert_int_equal(seen.known_hash, UINT64_C(0x96d57b94ad6fff6c));
}

/* No suite has these, but the names in a report of `fuzz` must keep their programs too. */
UNIT_TEST(corners_have_more_negations_and_least_numbers_and_never_change) {
    uint32_t negations[2] = {0}, least[2] = {0};
    uint64_t hash = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        qc_program_profile profile = sample_profile(seed / 2);
        profile.corners = seed % 2;
        qc_program program = qc_program_generate(seed / 2, &profile);
        for (uint32_t i = 0; i < program.count; i++) {
            const qc_instruction *made = &program.instructions[i];
            negations[seed % 2] += made->opcode == QC_DO_S_NEGATE;
            least[seed % 2] += made->opcode == QC_DO_CONSTANT && made->type.bits == 32 &&
                               qc_program_literals(&program, made)[0] == 0x80000000;
        }
        char *text = qc_program_text(&program);
        hash = qc_hash_text(hash, text);
        free(text);
        qc_program_free(&program);
    }
    assert_true(negations[1] > 2 * negations[0] && least[1] > 2 * least[0]);
    assert_int_equal(hash, UINT64_C(0x9aa5470f68387f7e));
}

UNIT_TEST(draws_keep_to_the_device_and_avoid_known_faults) {
    const char *const features[] = {"shaderInt8", "spirv1.4", NULL};
    qc_spec spec, parsed;
    qc_error error;
    assert_true(
        qc_spec_parse(qc_kernels_catalogue(), "program.known.negate-narrow", &spec, &error));
    qc_program known = qc_spec_program(&spec);
    const qc_fault_signature fault = qc_program_signature(&known);
    qc_program_free(&known);
    int suspects[2] = {0};
    for (uint64_t i = 0; i < 400; i++) {
        char name[QC_NAME_CAPACITY];
        assert_true(
            qc_program_draw(qc_kernels_catalogue(), features, 5, i / 2, &fault, i % 2, &spec));
        qc_spec_print(&spec, name);
        assert_true(qc_spec_parse(qc_kernels_catalogue(), name, &parsed, &error));
        assert_int_equal(parsed.program.seed, spec.program.seed);
        qc_program program = qc_spec_program(&parsed);
        assert_int_equal(qc_program_features(&program) & ~QC_NEEDS(INT8), 0);
        assert_true(program.header.spirv_minor <= 4 && !program.header.subgroup_size);
        suspects[i % 2] += qc_program_may_show(&program, &fault);
        qc_program_free(&program);
    }
    assert_true(suspects[0] >= 10 && 3 * suspects[1] < suspects[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_is_defined_keeps_to_its_profile_and_survives_its_text),
        cmocka_unit_test(standard_covers_the_vocabulary_and_its_pairs_and_never_changes),
        cmocka_unit_test(corners_have_more_negations_and_least_numbers_and_never_change),
        cmocka_unit_test(draws_keep_to_the_device_and_avoid_known_faults)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
