#include "gpu/programs/glsl.h"

#include "gpu/programs/glsl_values.h"
#include "programs/features.h"
#include "programs/layout.h"
#include "util/memory.h"

#include <stdlib.h>

static void print_extensions(FILE *file, const qc_program *program) {
    static const struct {
        uint32_t features;
        const char *name;
    } extensions[] = {
        {QC_NEEDS(INT8) | QC_NEEDS(INT16) | QC_NEEDS(INT64) | QC_NEEDS(FLOAT16),
         "EXT_shader_explicit_arithmetic_types"},
        {QC_NEEDS(DOT_PRODUCT), "EXT_integer_dot_product"},
        {QC_NEEDS(ZEROED_SHARED), "EXT_null_initializer"},
        {QC_NEEDS(MEMORY_MODEL), "KHR_memory_scope_semantics"},
        {QC_NEEDS(BUFFER_ATOMICS_64) | QC_NEEDS(SHARED_ATOMICS_64), "EXT_shader_atomic_int64"},
        {QC_NEEDS(SUBGROUP_TYPES), "EXT_shader_subgroup_extended_types_int8"},
        {QC_NEEDS(SUBGROUP_TYPES), "EXT_shader_subgroup_extended_types_int16"},
        {QC_NEEDS(SUBGROUP_TYPES), "EXT_shader_subgroup_extended_types_int64"},
        {QC_NEEDS(SUBGROUP_TYPES), "EXT_shader_subgroup_extended_types_float16"},
        {QC_NEEDS(SUBGROUP_ARITHMETIC), "KHR_shader_subgroup_arithmetic"},
        {QC_NEEDS(SUBGROUP_CLUSTERS), "KHR_shader_subgroup_clustered"},
        {QC_NEEDS(SUBGROUP_SHUFFLE), "KHR_shader_subgroup_shuffle"},
        {QC_NEEDS(SUBGROUP_RELATIVE), "KHR_shader_subgroup_shuffle_relative"},
        {QC_NEEDS(SUBGROUP_BALLOT), "KHR_shader_subgroup_ballot"},
        {QC_NEEDS(SUBGROUP_VOTE), "KHR_shader_subgroup_vote"},
        {QC_NEEDS(SUBGROUP_QUAD), "KHR_shader_subgroup_quad"}};
    const uint32_t features = qc_program_features(program);
    for (size_t i = 0; i < QC_COUNT(extensions); i++) {
        if (features & extensions[i].features) {
            fprintf(file, "#extension GL_%s : require\n", extensions[i].name);
        }
    }
    fputs(program->header.subgroup_size ? "#extension GL_KHR_shader_subgroup_basic : require\n"
                                        : "",
          file);
    fputs(program->header.matrix_m ? "#extension GL_KHR_cooperative_matrix : require\n" : "", file);
}

static void print_header(FILE *file, const qc_program *program) {
    const qc_program_header *header = &program->header;
    fputs("#version 460\n// For reading. The driver was given SPIR-V that keeps the program's "
          "declared signs, its\n"
          "// unfolded constants and its ways to reach a buffer, which this text does not.\n",
          file);
    print_extensions(file, program);
    fprintf(file, "layout(local_size_x = %u, local_size_y = %u, local_size_z = %u) in;\n",
            header->local_size[0], header->local_size[1], header->local_size[2]);
    fprintf(file,
            "#define LOCAL_INDEX %s\n#define INVOCATION (gl_WorkGroupID.x * %uu + LOCAL_INDEX)\n",
            header->subgroup_size ? "(gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID)"
                                  : "gl_LocalInvocationIndex",
            qc_program_local_count(program));
}

static void print_block(FILE *file, const qc_program *program, uint32_t index, uint32_t offset) {
    const qc_instruction *instruction = &program->instructions[index];
    const qc_opcode opcode = instruction->opcode;
    const qc_value_type type =
        opcode == QC_DO_OUTPUT ? qc_operand_type(program, instruction, 0) : instruction->type;
    const bool is_input = opcode == QC_DO_INPUT, is_uniform = opcode == QC_DO_UNIFORM;
    const char *kind = opcode == QC_DO_OUTPUT ? "buffer" : "coherent buffer";
    kind = is_input ? "readonly buffer" : kind;
    const int binding = is_input ? QC_PROGRAM_INPUTS : QC_PROGRAM_OUTPUTS;
    fprintf(file, "layout(binding = %d) %s Block%u { layout(offset = %u) %s m%u%s; };\n",
            is_uniform ? QC_PROGRAM_UNIFORMS : binding, is_uniform ? "uniform" : kind, index,
            offset, qc_glsl_type_of(program, type).text, index, is_uniform ? "" : "[]");
}

static void print_variable(FILE *file, const qc_program *program, uint32_t index) {
    const qc_instruction *variable = &program->instructions[index];
    fprintf(file, "%s%s m%u", variable->modifiers & QC_MODIFIER(SHARED) ? "shared " : "",
            qc_glsl_type_of(program, variable->type).text, index);
    if (variable->number) {
        fprintf(file, "[%u]", variable->number);
    }
    fputs(variable->modifiers & QC_MODIFIER(ZEROED) ? " = {};" : ";", file);
}

/* Constants stand here, since functions may use them. Folded ones are shown as plain operations. */
static void print_globals(FILE *file, const qc_program *program) {
    qc_program_layout layout = qc_program_lay_out(program);
    bool has_push = false;
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        if (instruction->opcode == QC_DO_PUSH) {
            fprintf(file, "%s    layout(offset = %u) %s m%u;\n",
                    has_push ? "" : "layout(push_constant) uniform Push {\n", layout.offsets[i],
                    qc_glsl_type_of(program, instruction->type).text, i);
            has_push = true;
        }
    }
    fputs(has_push ? "};\n" : "", file);
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        const qc_opcode opcode = instruction->opcode;
        if (opcode <= QC_DO_SPECIALIZED) {
            fprintf(file, "const %s v%u = ", qc_glsl_type_of(program, instruction->type).text, i);
            qc_glsl_constant(file, program, instruction);
            fputs(opcode == QC_DO_SPECIALIZED ? "; // specialized\n" : ";\n", file);
        } else if (opcode == QC_DO_UNIFORM || opcode == QC_DO_INPUT || opcode == QC_DO_OUTPUT ||
                   opcode == QC_DO_VIEW || (instruction->modifiers & QC_MODIFIER(BUFFER))) {
            print_block(file, program, i, layout.offsets[i]);
        } else if (instruction->modifiers & QC_STORAGE_MODIFIERS) {
            print_variable(file, program, i);
            fputc('\n', file);
        }
    }
    qc_program_layout_free(&layout);
}

/* The variable, with the operands from `first` on as its indices. */
static void print_place(FILE *file, const qc_instruction *access, uint32_t first) {
    fprintf(file, "m%u", access->operands[0]);
    for (uint32_t i = first; i < access->operand_count; i++) {
        fprintf(file, "[uint(v%u)]", access->operands[i]);
    }
}

static void print_declaration(FILE *file, const qc_program *program, uint32_t index) {
    const qc_instruction *variable = &program->instructions[index];
    if (!(variable->modifiers & QC_STORAGE_MODIFIERS)) {
        print_variable(file, program, index);
        fputc(' ', file);
    }
    if (variable->operand_count && variable->number) {
        fprintf(file, "for (int i = 0; i < %u; i++) ", variable->number);
    }
    if (variable->operand_count) {
        fprintf(file, "m%u%s = ", index, variable->number ? "[i]" : "");
        qc_glsl_operand(file, program, variable->operands[0], variable->type.kind);
        fputc(';', file);
    }
}

/* GLSL takes the sign of an atomic from its memory. */
static bool print_atomic(FILE *file, const qc_program *program, const qc_instruction *atomic) {
    static const char *const names[] = {"Add", "Add", "Min", "Max",      "Min",     "Max",
                                        "And", "Or",  "Xor", "Exchange", "CompSwap"};
    const qc_opcode opcode = atomic->opcode;
    const qc_scalar_kind sign = qc_operand_type(program, atomic, 0).kind;
    fprintf(file, "atomic%s(", names[opcode - QC_DO_ATOMIC_I_ADD]);
    print_place(file, atomic, atomic->operand_count - 1);
    for (uint32_t i = atomic->operand_count - 2; i > 0; i--) {
        fputs(opcode == QC_DO_ATOMIC_I_SUB ? ", -" : ", ", file);
        qc_glsl_operand(file, program, atomic->operands[i], sign);
    }
    fputc(')', file);
    return !qc_opcode_within(opcode, QC_DO_ATOMIC_S_MIN, QC_DO_ATOMIC_U_MAX) ||
           (opcode <= QC_DO_ATOMIC_S_MAX) == (sign == QC_SCALAR_SIGNED);
}

static void print_matrix_transfer(FILE *file, const qc_program *program, uint32_t index) {
    const qc_instruction *instruction = &program->instructions[index];
    const uint32_t *operands = instruction->operands, last = instruction->operand_count - 1;
    if (instruction->opcode == QC_DO_MATRIX_LOAD) {
        fprintf(file, "%s v%u; coopMatLoad(v%u", qc_glsl_type_of(program, instruction->type).text,
                index, index);
    } else {
        fprintf(file, "coopMatStore(v%u", operands[1]);
    }
    fprintf(file, ", m%u, uint(v%u), uint(v%u), gl_CooperativeMatrixLayout%sMajor);", operands[0],
            operands[last - 1], operands[last], instruction->modifiers ? "Column" : "Row");
}

/* uniform, push, input, load, an atomic or a call. */
static bool print_read(FILE *file, const qc_program *program, uint32_t index) {
    const qc_instruction *instruction = &program->instructions[index];
    const qc_glsl_type type = qc_glsl_type_of(program, instruction->type);
    bool can = true;
    if (instruction->type.kind) {
        fprintf(file, "%s v%u = %s", type.text, index, type.text);
    }
    fputc('(', file);
    if (instruction->opcode <= QC_DO_INPUT) {
        fprintf(file, "m%u%s", index, instruction->opcode == QC_DO_INPUT ? "[INVOCATION]" : "");
    } else if (instruction->opcode == QC_DO_LOAD) {
        print_place(file, instruction, 1);
    } else if (instruction->opcode == QC_DO_CALL) {
        fprintf(file, "function%u(", instruction->operands[0]);
        for (uint32_t i = 1; i < instruction->operand_count; i++) {
            fputs(i > 1 ? ", " : "", file);
            qc_glsl_operand(file, program, instruction->operands[i],
                            program->instructions[instruction->operands[0] + i].type.kind);
        }
        fputc(')', file);
    } else {
        can = print_atomic(file, program, instruction);
    }
    fputs(");", file);
    return can;
}

/* `opener` is that of the innermost block, and `function` the function that the code is in. */
static bool print_control(FILE *file, const qc_program *program, uint32_t index, qc_opcode opener,
                          const qc_instruction *function) {
    const qc_instruction *instruction = &program->instructions[index];
    const uint32_t operand = instruction->operands[0];
    const qc_opcode before = index ? instruction[-1].opcode : QC_DO_END;
    const char *closing = before == QC_DO_FALLTHROUGH ? "} " : "} break; ";
    switch (instruction->opcode) {
    case QC_DO_IF:
        fprintf(file, "if (v%u) {", operand);
        break;
    case QC_DO_LOOP:
        fprintf(file, "for (%s v%u = %s(0); ", qc_glsl_type_of(program, instruction->type).text,
                index, qc_glsl_type_of(program, instruction->type).text);
        if (instruction->modifiers & QC_MODIFIER(TEST_LAST)) {
            fprintf(file, "v%u == 0 || ", index);
        }
        fprintf(file, "v%u < ", index);
        qc_glsl_operand(file, program, operand, instruction->type.kind);
        fprintf(file, "; v%u++) {", index);
        break;
    case QC_DO_SWITCH:
        fprintf(file, "switch (uint(v%u)) {", operand);
        return qc_operand_type(program, instruction, 0).bits < 64;
    case QC_DO_CASE:
        fprintf(file, "%scase %uu: {", before == QC_DO_SWITCH ? "" : closing, instruction->number);
        break;
    case QC_DO_DEFAULT:
        fprintf(file, "%sdefault: {", before == QC_DO_SWITCH ? "" : closing);
        break;
    case QC_DO_RETURN:
        fputs(instruction->operand_count ? "return " : "return", file);
        if (instruction->operand_count && function) {
            qc_glsl_operand(file, program, operand, function->type.kind);
        }
        fputc(';', file);
        break;
    case QC_DO_ELSE:
        fputs("} else {", file);
        break;
    case QC_DO_END:
        fputs(opener == QC_DO_SWITCH ? "} }" : "}", file);
        break;
    default:
        fprintf(file, instruction->opcode == QC_DO_FALLTHROUGH ? "// %s" : "%s;",
                qc_opcodes[instruction->opcode].name);
    }
    return true;
}

static bool print_statement(FILE *file, const qc_program *program, uint32_t index) {
    const qc_instruction *instruction = &program->instructions[index];
    const qc_opcode opcode = instruction->opcode;
    if (opcode <= QC_DO_INPUT || opcode == QC_DO_LOAD || opcode == QC_DO_CALL ||
        qc_opcode_within(opcode, QC_DO_ATOMIC_I_ADD, QC_DO_ATOMIC_COMPARE_EXCHANGE)) {
        return print_read(file, program, index);
    }
    if (opcode == QC_DO_OUTPUT) {
        fprintf(file, "m%u[INVOCATION] = v%u;", index, instruction->operands[0]);
    } else if (opcode == QC_DO_VARIABLE) {
        print_declaration(file, program, index);
    } else if (opcode == QC_DO_STORE) {
        print_place(file, instruction, 2);
        fputs(" = ", file);
        qc_glsl_operand(file, program, instruction->operands[1],
                        qc_operand_type(program, instruction, 0).kind);
        fputc(';', file);
    } else if (opcode == QC_DO_BARRIER) {
        fputs("groupMemoryBarrier(); barrier();", file);
    } else if (opcode == QC_DO_MATRIX_LOAD || opcode == QC_DO_MATRIX_STORE) {
        print_matrix_transfer(file, program, index);
    } else {
        return qc_glsl_value(file, program, index);
    }
    return true;
}

/* The instructions from `from` to `end`, without the functions among them. */
static bool print_body(FILE *file, const qc_program *program, uint32_t from, uint32_t end,
                       const qc_instruction *function) {
    qc_opcode openers[QC_PROGRAM_MAX_DEPTH + 1] = {QC_DO_FUNCTION};
    int depth = 0;
    bool can = true;
    for (uint32_t i = from; i < end; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        const qc_opcode opcode = instruction->opcode;
        if (opcode == QC_DO_FUNCTION) {
            i = qc_program_block_end(program, i);
        }
        if (opcode == QC_DO_FUNCTION || opcode <= QC_DO_SPECIALIZED ||
            qc_is_common_memory(instruction)) {
            continue;
        }
        /* A function cannot see a folded constant of main's, which is a local value here. */
        for (uint32_t j = 0; function && j < instruction->operand_count; j++) {
            const qc_instruction *operand = &program->instructions[instruction->operands[j]];
            can &= operand > function || !(operand->modifiers & QC_MODIFIER(FOLDED));
        }
        const bool closes = opcode == QC_DO_END || opcode == QC_DO_ELSE || opcode == QC_DO_CASE ||
                            opcode == QC_DO_DEFAULT;
        fprintf(file, "%*s", 4 * (depth + !closes), "");
        can &= opcode >= QC_DO_IF && opcode != QC_DO_CALL
                   ? print_control(file, program, i, openers[depth], function)
                   : print_statement(file, program, i);
        fputs(instruction->modifiers & QC_MODIFIER(FOLDED) ? " // OpSpecConstantOp\n" : "\n", file);
        depth -= opcode == QC_DO_END;
        if (qc_opens_block(opcode)) {
            openers[++depth] = opcode;
        }
    }
    fputs("}\n", file);
    return can;
}

char *qc_program_glsl(const qc_program *program) {
    char *text = NULL;
    size_t length;
    FILE *file = qc_allocated(open_memstream(&text, &length));
    bool can = true;
    print_header(file, program);
    print_globals(file, program);
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *function = &program->instructions[i];
        if (function->opcode != QC_DO_FUNCTION) {
            continue;
        }
        uint32_t next = i + 1;
        fprintf(file, "\n%s function%u(", qc_glsl_type_of(program, function->type).text, i);
        for (; program->instructions[next].opcode == QC_DO_PARAMETER; next++) {
            fprintf(file, "%s%s v%u", next > i + 1 ? ", " : "",
                    qc_glsl_type_of(program, program->instructions[next].type).text, next);
        }
        fputs(") {\n", file);
        can &= print_body(file, program, next, qc_program_block_end(program, i), function);
    }
    fputs("\nvoid main() {\n", file);
    can &= print_body(file, program, 0, program->count, NULL);
    qc_allocated(fclose(file) == 0 ? text : NULL);
    if (!can) {
        free(text);
    }
    return can ? text : NULL;
}
