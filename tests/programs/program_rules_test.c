/* What the parser, the checker and the evaluator refuse, and what the reducer makes. */
#include "cases/programs/generate.h"
#include "cases/programs/programs.h"
#include "ref/programs/evaluate.h"
#include "tests/programs/support.h"
#include "tests/unit.h"
#include "util/memory.h"

#include <string.h>

#define WORDS "%z = i32 constant : 0\n%m = i32 constant : -1\n%l = i32 constant : 0x80000000\n"
#define PAIR                                                                                       \
    "local_size 4 1 1\nsubgroup_size 4\n%i = u32 invocation\n" WORDS "%c = bool IEqual %i %z\n"
#define NEVER WORDS "%v = i32 variable [1] buffer : 0\n%c = bool constant : 0\nif %c\n"
#define MATRICES                                                                                   \
    "vulkan_memory_model\nmatrix 4 4 4\n" PAIR "%n = i32 constant : 4\n"                           \
    "%a = i32c CompositeConstruct %z\n"
#define SHARED_ZEROS                                                                               \
    MATRICES "%f = f32c ConvertSToF %a\n%v = f32 variable [16] shared\n"                           \
             "MatrixStore %v %f %z %n\nbarrier\n"

/* The program, after its first line; and a part of the error, or NULL for none. */
static const char *const examples[][2] = {
    {"%a = i8 constant : 256", "program:2: \"256\" is no number that i8 holds"},
    {"%a = f16 constant : 2049", "holds exactly"},
    {"%a = i9 input : 1", "\"i9\" is no type"},
    {"\n%a = i32 Frobnicate", "program:3: \"Frobnicate\" is no instruction"},
    {"output %a", "%a is not defined above"},
    {WORDS "%a = i8 IAdd %z %m", "program:5: operand 1 of IAdd needs to be the result's type"},
    {"%a = i8 input : 1\n%b = i8 BitCount %a", "needs 32 bits"},
    {"local_size 129 1 1", "1 to 128 invocations"},
    {PAIR "if %c\n%a = i32 Not %z\nend\noutput %a", "a block that has ended"},
    {PAIR "if %c", "has no end"},
    {"break", "inside what it leaves"},
    {"%a = i32 specialized [3] : 1\n%b = i32 specialized [3] : 2", "the ID 3 already"},
    {WORDS "# A comment.\n%a = i32 UDiv %m %z",
     "the UDiv on line 6 has no single answer: the divisor is 0"},
    {WORDS "%a = i32 SDiv %l %m", "divided by -1"},
    {WORDS "%a = i32 SMod %m %m", "negative operand"},
    {WORDS "%a = i32 ShiftLeftLogical %z %m", "shift count"},
    {WORDS "%a = i32 BitFieldUExtract %z %z %m", "bit field"},
    {WORDS "%a = i32 SClamp %z %z %m", "out of order"},
    {WORDS "%a = i32 UClamp %z %z %m", NULL},
    {WORDS "%b = i8 constant : 0\n%a = i8 UDotAccSat %m %m %b", "can overflow"},
    {WORDS "%a = f32 ConvertUToF %m", "not exact"},
    {WORDS "%a = f32 ConvertSToF %z\noutput %a", "float zero"},
    {"%f = f32 constant : -1\n%a = u32 ConvertFToU %f", "outside the integer's range"},
    {"%f = f32 constant : 2.5\n%a = f32 Round %f", "halfway"},
    {"%v = i32 variable\n%a = i32 load %v", "read before it is written"},
    {WORDS "%v = i32 variable [2] %z\n%a = i32 load %v %m", "out of range"},
    {WORDS "%a = u32 loop %m\nend", "runs too long"},
    {PAIR "%v = i32 variable [4] shared\nstore %v %i %z", "race"},
    {PAIR "%v = i32 variable [4] shared\nstore %v %i %i\n%a = i32 load %v %z", "race"},
    {PAIR "%v = i32 variable [4] shared\nstore %v %i %i\nbarrier\n%a = i32 load %v %z", NULL},
    {"workgroups 2\n" WORDS "%v = i32 variable [1] buffer : 0\nbarrier\nstore %v %z %z", "race"},
    {PAIR "%v = i32 variable [1] buffer : 0\n%a = i32 AtomicIAdd %v %i %z", NULL},
    {PAIR "%v = i32 variable [1] buffer : 0\n%a = i32 AtomicIAdd %v %i %z\noutput %a", "race"},
    {PAIR "if %c\nbarrier\nend", "may have diverged"},
    {PAIR "if %c\noutput %i\nend\n%a = i32 GroupIAdd %i", NULL},
    {PAIR "if %c\nreturn\nend\n%a = i32 GroupIAdd %i", "may have diverged"},
    {PAIR "%n = u32 constant : 2\n%k = u32 loop %n\nbarrier\nif %c\ncontinue\nend\nend",
     "may have diverged"},
    {PAIR "%a = i32 GroupShuffleXor %i %i", "differs within the subgroup"},
    {SHARED_ZEROS "%b = i32c MatrixLoad %v %z %n", "float zero"},
    {SHARED_ZEROS "%b = f32c MatrixLoad %v %z %n", NULL},
    {NEVER "%a = i32 load %v %m\nend", "index is negative"},
    {NEVER "store %v %z %m\nend", "index is negative"},
    {NEVER "%a = i32 AtomicIAdd %v %z %m\nend", "index is negative"},
    {NEVER "store %v %m %z\n%a = i32 AtomicIAdd %v %m %z\nend", NULL},
    {PAIR "switch %z\ncase\nif %c\nbreak\nend\nfallthrough\ndefault\nbarrier\nend",
     "may have diverged"},
    {PAIR "switch %z\ncase\nif %c\noutput %i\nend\nfallthrough\ndefault\nbarrier\nend", NULL},
    {MATRICES "%v = i32c variable\nif %c\nstore %v %a\nend", "may have diverged"},
    {MATRICES "%v = i32c variable\nstore %v %a", NULL},
};

UNIT_TEST(each_rule_is_kept_and_named) {
    for (size_t i = 0; i < QC_COUNT(examples); i++) {
        char *text = qc_format("program 1\n%s", examples[i][0]);
        qc_program program;
        qc_evaluation evaluation = {0};
        qc_error error = {"none"};
        const bool ok = qc_program_parse(text, &program, &error) &&
                        qc_program_evaluate(&program, false, &evaluation, &error);
        if (examples[i][1] ? ok || !strstr(error.text, examples[i][1]) : !ok) {
            fail_msg("%s\ngives the error: %s", text, error.text);
        }
        qc_evaluation_free(&evaluation);
        qc_program_free(&program);
        free(text);
    }
}

typedef struct faulty_driver {
    bool needs_neighbour; /* a shift somewhere in the module */
    uint32_t runs;
} faulty_driver;

/* It takes SMax for SMin. */
static qc_reduction_answer run_on_faulty_driver(void *user, const qc_program *program,
                                                uint32_t *wrong_word) {
    faulty_driver *driver = user;
    qc_program changed = qc_program_copy(program);
    bool armed = !driver->needs_neighbour;
    for (qc_instruction *each = changed.instructions; each < changed.instructions + changed.count;
         each++) {
        armed |= each->opcode == QC_DO_SHIFT_LEFT_LOGICAL;
        each->opcode = each->opcode == QC_DO_S_MIN ? QC_DO_S_MAX : each->opcode;
    }
    qc_evaluation right, got;
    qc_error error;
    driver->runs++;
    assert_true(qc_program_evaluate(program, false, &right, &error));
    armed &= qc_program_evaluate(&changed, false, &got, &error);
    qc_reduction_answer answer = QC_CANDIDATE_PASSES;
    for (uint32_t i = right.layout.output_bytes; armed && i-- > 0;) {
        if (right.output[i] != got.output[i]) {
            answer = QC_CANDIDATE_FAILS;
            *wrong_word = i / 4;
        }
    }
    qc_evaluation_free(&right);
    qc_evaluation_free(&got);
    qc_program_free(&changed);
    return answer;
}

static void reduce_ten(faulty_driver driver, uint32_t most_instructions) {
    int reduced = 0, small = 0;
    for (uint64_t seed = 0; reduced < 10; seed++) {
        const qc_program_profile profile = sample_profile(seed);
        qc_program program = qc_program_generate(seed, &profile);
        uint32_t word = QC_NO_VALUE;
        if (run_on_faulty_driver(&driver, &program, &word) == QC_CANDIDATE_FAILS) {
            driver.runs = 0;
            qc_program result = qc_program_reduce(&program, word, run_on_faulty_driver, &driver);
            const qc_fault_signature signature = qc_program_signature(&result);
            assert_int_equal(run_on_faulty_driver(&driver, &result, &word), QC_CANDIDATE_FAILS);
            assert_non_null(strstr(signature.key, "smin"));
            assert_true(driver.needs_neighbour == (strstr(signature.key, "shiftleft") != NULL));
            assert_true(driver.runs < 400);
            small += result.count <= most_instructions &&
                     (driver.needs_neighbour || strcmp(signature.key, "smin") == 0);
            reduced++;
            qc_program_free(&result);
        }
        qc_program_free(&program);
    }
    assert_in_range(small, 8, 10);
}

UNIT_TEST(variants_of_a_fault_reduce_to_one_signature) {
    reduce_ten((faulty_driver){.needs_neighbour = false}, 4);
}

UNIT_TEST(the_neighbour_that_a_fault_needs_stays) {
    reduce_ten((faulty_driver){.needs_neighbour = true}, 10);
}

UNIT_TEST(answers_show_the_wrong_one_beside_the_right_one) {
    qc_program program;
    qc_error error;
    assert_true(qc_program_parse("program 1\n%x = i8 input : -128\n%y = i8 Not %x\noutput %y",
                                 &program, &error));
    const uint8_t actual[32] = {5};
    char *text = qc_program_answers(&program, actual);
    assert_non_null(strstr(text, "0: -128\n"));
    assert_non_null(strstr(text, "0: right 127   WRONG: got 5\n"));
    free(text);
    qc_program_free(&program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_is_kept_and_named),
        cmocka_unit_test(variants_of_a_fault_reduce_to_one_signature),
        cmocka_unit_test(the_neighbour_that_a_fault_needs_stays),
        cmocka_unit_test(answers_show_the_wrong_one_beside_the_right_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
