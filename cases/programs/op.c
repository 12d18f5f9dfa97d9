/* The op `program`. Its tensors are the program's text, its inputs, the preset part of its output
 * buffer, and that buffer. */
#include "cases/case.h"
#include "cases/facets.h"
#include "cases/programs/generate.h"
#include "cases/programs/known.h"
#include "cases/programs/programs.h"
#include "cases/programs/suites.h"
#include "ref/programs/evaluate.h"
#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* How many programs a draw looks at for one that shows no known fault. */
#define STEERING_TRIES 12

bool qc_spec_is_program(const qc_spec *spec) {
    return spec->op == &qc_case_program;
}

qc_program qc_spec_program(const qc_spec *spec) {
    if (spec->program.given) {
        return qc_program_copy(spec->program.given);
    }
    if (!spec->program.known) {
        return qc_program_generate(spec->program.seed, &spec->program.profile);
    }
    qc_program program;
    qc_error ignored;
    (void)qc_program_parse(spec->program.known->text, &program, &ignored);
    return program;
}

static bool parse_known(const char *text, qc_spec *spec, qc_error *error) {
    qc_error_set(error, "there is no known program \"%.60s\"; there are", text);
    for (const qc_known_program *known = qc_known_programs; known->name; known++) {
        if (strcmp(known->name, text) == 0) {
            spec->program.known = known;
            return true;
        }
        qc_append(error->text, sizeof error->text, " %s", known->name);
    }
    return false;
}

static bool parse(const char *text, qc_spec *spec, qc_error *error) {
    if (strcmp(spec->kernel->name, "known") == 0) {
        return parse_known(text, spec, error);
    }
    if (strcmp(spec->kernel->name, "text") == 0) {
        return qc_error_set(error, "this name stands for a file; give that with --program FILE");
    }
    char *end;
    errno = 0;
    spec->program.seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || errno || *end != '-') {
        return qc_error_set(error, "a program needs a seed and a profile, such as 17-f7f-v5");
    }
    return qc_profile_parse(end + 1, &spec->program.profile, error);
}

static void print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]) {
    char profile[QC_PROFILE_CAPACITY];
    if (spec->program.given) {
        (void)snprintf(text, QC_SHAPE_CAPACITY, "%016" PRIx64, spec->program.seed);
    } else if (spec->program.known) {
        (void)snprintf(text, QC_SHAPE_CAPACITY, "%s", spec->program.known->name);
    } else {
        qc_profile_print(&spec->program.profile, profile);
        (void)snprintf(text, QC_SHAPE_CAPACITY, "%" PRIu64 "-%s", spec->program.seed, profile);
    }
}

static const qc_tensor *add_row(qc_case *built, const char *label, qc_role role, qc_type type,
                                size_t length) {
    return qc_case_add_tensor(built, label,
                              (qc_tensor){.role = role,
                                          .type = type,
                                          .layout = QC_LAYOUT_NCHW,
                                          .rank = 1,
                                          .n = 1,
                                          .c = 1,
                                          .h = 1,
                                          .w = (uint32_t)length});
}

static void build(qc_case *built) {
    qc_program program = qc_spec_program(&built->spec);
    qc_program_layout layout = qc_program_lay_out(&program);
    const qc_tensor *text =
        add_row(built, "program", QC_ROLE_CONSTANT, QC_TYPE_I8, qc_program_text_capacity(&program));
    const qc_tensor *input =
        add_row(built, "input", QC_ROLE_INPUT, QC_TYPE_I32, layout.input_bytes / 4);
    const qc_tensor *preset =
        add_row(built, "preset", QC_ROLE_INPUT, QC_TYPE_I32, layout.preset_bytes / 4);
    const qc_tensor *output =
        add_row(built, "output", QC_ROLE_OUTPUT, QC_TYPE_I32, layout.output_bytes / 4);
    qc_stage *stage = qc_case_add_stage(built, built->spec.kernel, input, output);
    stage->weights = text;
    stage->input_b = preset;
    qc_program_layout_free(&layout);
    qc_program_free(&program);
}

/* The inputs are part of the program, so the run's seed changes only the poison and the guards. */
static void fill(qc_case *built, qc_stage *stage, qc_random *random) {
    (void)random;
    qc_program program = qc_spec_program(&built->spec);
    qc_program_layout layout = qc_program_lay_out(&program);
    char *text = qc_program_text(&program);
    strncpy(built->values[stage->weights->index], text, stage->weights->w);
    qc_program_write_inputs(&program, &layout, built->values[stage->input->index]);
    qc_program_write_preset(&program, &layout, built->values[stage->input_b->index]);
    free(text);
    qc_program_layout_free(&layout);
    qc_program_free(&program);
}

/* Facets tell the rare parts of the vocabulary one by one, and the common ones by their kind. */
static const struct {
    const char *key;
    qc_opcode first, last;
} constructs[] = {
    {"has_specialization", QC_DO_SPECIALIZED, QC_DO_SPECIALIZED},
    {"has_negation", QC_DO_S_NEGATE, QC_DO_S_NEGATE},
    {"has_abs_sign", QC_DO_S_ABS, QC_DO_S_SIGN},
    {"has_bit_search", QC_DO_BIT_REVERSE, QC_DO_FIND_U_MSB},
    {"has_division", QC_DO_U_DIV, QC_DO_S_MOD},
    {"has_min_max", QC_DO_S_MIN, QC_DO_U_MAX},
    {"has_extended", QC_DO_I_ADD_CARRY, QC_DO_S_MUL_EXTENDED},
    {"has_clamp", QC_DO_S_CLAMP, QC_DO_U_CLAMP},
    {"has_shift", QC_DO_SHIFT_LEFT_LOGICAL, QC_DO_SHIFT_RIGHT_ARITHMETIC},
    {"has_bit_field", QC_DO_BIT_FIELD_S_EXTRACT, QC_DO_BIT_FIELD_INSERT},
    {"has_bitcast", QC_DO_BITCAST, QC_DO_BITCAST},
    {"has_floats", QC_DO_CONVERT_S_TO_F, QC_DO_F_CONVERT},
    {"has_dot", QC_DO_S_DOT, QC_DO_SU_DOT_ACC_SAT},
    {"has_barrier", QC_DO_BARRIER, QC_DO_BARRIER},
    {"has_atomics", QC_DO_ATOMIC_I_ADD, QC_DO_ATOMIC_COMPARE_EXCHANGE},
    {"has_subgroups", QC_DO_GROUP_I_ADD, QC_DO_GROUP_BALLOT_FIND_MSB},
    {"has_matrices", QC_DO_MATRIX_LOAD, QC_DO_MATRIX_TIMES_SCALAR},
    {"has_loop", QC_DO_LOOP, QC_DO_LOOP},
    {"has_switch", QC_DO_SWITCH, QC_DO_SWITCH},
    {"has_call", QC_DO_CALL, QC_DO_CALL},
};

static void tell_facets(const qc_spec *spec, qc_facets facets) {
    qc_program program = qc_spec_program(spec);
    const uint32_t features = qc_program_features(&program);
    for (size_t i = 0; i < sizeof constructs / sizeof *constructs; i++) {
        bool has = false;
        for (uint32_t j = 0; j < program.count; j++) {
            has |= qc_opcode_within(program.instructions[j].opcode, constructs[i].first,
                                    constructs[i].last);
        }
        qc_facet_flag(facets, constructs[i].key, has);
    }
    qc_facet_flag(facets, "has_int8", features & QC_NEEDS(INT8));
    qc_facet_flag(facets, "has_int16", features & QC_NEEDS(INT16));
    qc_facet_flag(facets, "has_int64", features & QC_NEEDS(INT64));
    qc_facet_flag(facets, "has_float16", features & QC_NEEDS(FLOAT16));
    qc_facet_flag(facets, "has_addresses", features & QC_NEEDS(ADDRESSES));
    qc_facet_text(facets, "spirv",
                  (const char *[]){"1.3", "1.4", "1.5", "1.6"}[program.header.spirv_minor - 3]);
    if (spec->program.known) {
        qc_facet_text(facets, "confirmed_fault", spec->program.known->fault);
    }
    if (program.header.subgroup_size) {
        qc_facet_number(facets, "subgroup_size", program.header.subgroup_size);
    }
    qc_program_free(&program);
}

uint32_t qc_program_expression_count(const qc_program *program) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_opcode opcode = program->instructions[i].opcode;
        count += opcode == QC_DO_OUTPUT || opcode == QC_DO_STORE || opcode == QC_DO_MATRIX_STORE ||
                 qc_opcode_within(opcode, QC_DO_ATOMIC_I_ADD, QC_DO_ATOMIC_COMPARE_EXCHANGE);
    }
    return count;
}

static void describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]) {
    qc_program program = qc_spec_program(spec);
    const char *origin = spec->program.known ? "The reduced program of a confirmed driver fault"
                                             : "A generated program";
    qc_append(description, QC_DESCRIPTION_CAPACITY,
              "%s, in SPIR-V 1.%u. Instructions: %u. Expressions: %u. Invocations: %u.",
              spec->program.given ? "A program from a file" : origin, program.header.spirv_minor,
              program.count, qc_program_expression_count(&program),
              qc_program_invocations(&program));
    qc_program_free(&program);
}

/* No name stands for a smaller program; reduce.h makes those. */
static void shrink(const qc_spec *spec, qc_shrinker shrinker) {
    (void)spec;
    (void)shrinker;
}

static uint64_t pipeline_variant(const qc_spec *spec) {
    char text[QC_SHAPE_CAPACITY];
    print(spec, text);
    return qc_hash_text(0, text);
}

const qc_case_op qc_case_program = {
    .name = "program",
    .kernel_op = QC_OP_PROGRAM,
    .tests_compiler = true,
    .options = QC_BIT(QC_OPTION_REPEAT),
    .parse = parse,
    .print = print,
    .facets = tell_facets,
    .describe = describe,
    .build = build,
    .kinds = qc_program_kinds,
    .shrink = shrink,
    .pipeline_variant = pipeline_variant,
    .may_be_constant = true,
    .fill = fill,
};

static bool begin_spec(const qc_catalogue *catalogue, const char *kernel, qc_spec *spec) {
    *spec = (qc_spec){.op = &qc_case_program, .catalogue = catalogue};
    for (uint32_t i = 0; i < catalogue->kernel_count; i++) {
        if (catalogue->kernels[i]->op == QC_OP_PROGRAM &&
            strcmp(catalogue->kernels[i]->name, kernel) == 0) {
            spec->kernel = catalogue->kernels[i];
        }
    }
    return spec->kernel != NULL;
}

bool qc_program_case(const qc_catalogue *catalogue, const qc_program *program, qc_spec *spec,
                     qc_error *error) {
    if (!begin_spec(catalogue, "text", spec)) {
        return qc_error_set(error, "only the built-in backend runs programs");
    }
    char *text = qc_program_text(program);
    spec->program = (qc_program_source){.seed = qc_hash_text(0, text), .given = program};
    free(text);
    qc_evaluation evaluation;
    const bool defined = qc_program_evaluate(program, false, &evaluation, error);
    qc_evaluation_free(&evaluation);
    return defined;
}

bool qc_program_draw(const qc_catalogue *catalogue, const char *const *features, uint64_t seed,
                     uint64_t index, const qc_fault_signature *known, size_t known_count,
                     qc_spec *spec) {
    if (!begin_spec(catalogue, "g1", spec)) {
        return false;
    }
    qc_random random = {qc_hash_number(qc_hash_number(0, seed), index)};
    /* One draw in eight is not steered, or a new fault that needs what a known one needs would
     * never be met. */
    const bool steered = !qc_random_one_in(&random, 8);
    for (int tries = 0; tries < STEERING_TRIES; tries++) {
        spec->program.profile = qc_profile_draw(features, &random);
        spec->program.seed = (qc_random_bits(&random) >> 24) + (UINT64_C(1) << 32);
        bool suspect = false;
        if (steered && known_count) {
            qc_program program = qc_spec_program(spec);
            for (size_t i = 0; !suspect && i < known_count; i++) {
                suspect = qc_program_may_show(&program, &known[i]);
            }
            qc_program_free(&program);
        }
        if (!suspect) {
            break;
        }
    }
    return true;
}
