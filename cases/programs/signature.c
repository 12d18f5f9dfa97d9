#include "cases/programs/signature.h"

#include "util/text.h"

#include <ctype.h>
#include <string.h>

/* A trait is an opcode, with its operands' kind in the bits above it. */
enum {
    OPCODE_BITS = 0xff,
    NARROW = 1 << 8, /* 8 and 16 bits mostly share their faults */
    WIDE = 1 << 9,
    MATRIX = 1 << 10,
    CONSTANT = 1 << 11,
    FOLDED = 1 << 12
};

/* Compilers handle the opcodes of each range in one place, so the first stands for them all. */
static qc_opcode representative(qc_opcode opcode) {
    static const qc_opcode ranges[][2] = {{QC_DO_U_DIV, QC_DO_S_MOD},
                                          {QC_DO_S_MIN, QC_DO_U_MAX},
                                          {QC_DO_I_EQUAL, QC_DO_U_GREATER_THAN_EQUAL},
                                          {QC_DO_S_CONVERT, QC_DO_U_CONVERT},
                                          {QC_DO_CONVERT_S_TO_F, QC_DO_CONVERT_U_TO_F},
                                          {QC_DO_CONVERT_F_TO_S, QC_DO_CONVERT_F_TO_U},
                                          {QC_DO_S_DOT, QC_DO_SU_DOT},
                                          {QC_DO_S_DOT_ACC_SAT, QC_DO_SU_DOT_ACC_SAT}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        opcode = qc_opcode_within(opcode, ranges[i][0], ranges[i][1]) ? ranges[i][0] : opcode;
    }
    return qc_opcodes[opcode].form == QC_FORM_INTEGER_3 ? QC_DO_S_MIN : opcode;
}

/* Whether it only brings values in or out, or belongs to a construct that has a trait itself. */
static bool is_plumbing(const qc_program *program, const qc_instruction *instruction) {
    switch (instruction->opcode) {
    case QC_DO_CONSTANT:
    case QC_DO_INPUT:
    case QC_DO_OUTPUT:
    case QC_DO_LOAD:
    case QC_DO_STORE:
    case QC_DO_MATRIX_LOAD:
    case QC_DO_MATRIX_STORE:
    case QC_DO_CASE:
    case QC_DO_FUNCTION:
    case QC_DO_PARAMETER:
    case QC_DO_END:
        return true;
    case QC_DO_VARIABLE:
        return !(instruction->modifiers & QC_MODIFIER(SHARED));
    case QC_DO_COMPOSITE_CONSTRUCT:
        return instruction->type.matrix;
    case QC_DO_SELECT:
        return !instruction->modifiers &&
               program->instructions[instruction->operands[1]].opcode <= QC_DO_INPUT &&
               program->instructions[instruction->operands[2]].opcode <= QC_DO_INPUT;
    default:
        return false;
    }
}

/* 0 for none. */
static uint32_t trait_of(const qc_program *program, uint32_t index, const bool *constant) {
    const qc_instruction *instruction = &program->instructions[index];
    const qc_opcode opcode = instruction->opcode;
    const uint32_t trait = representative(opcode), *operands = instruction->operands;
    if (is_plumbing(program, instruction)) {
        return 0;
    }
    if (instruction->type.matrix || opcode >= QC_DO_IF) {
        return trait | (instruction->type.matrix ? MATRIX : 0);
    }
    if (instruction->modifiers & QC_MODIFIER(FOLDED)) {
        return trait | FOLDED;
    }
    /* A clamp is folded once its value and one bound are known. */
    if (opcode > QC_DO_LOCAL_SIZE &&
        (constant[index] ||
         (qc_opcodes[opcode].form == QC_FORM_INTEGER_3 && constant[operands[0]] &&
          (constant[operands[1]] || constant[operands[2]])))) {
        return trait | CONSTANT;
    }
    const unsigned widths =
        instruction->type.bits |
        (instruction->operand_count ? qc_operand_type(program, instruction, 0).bits : 0u);
    return trait | (widths & (8 | 16) ? NARROW : 0) | (widths & 64 ? WIDE : 0);
}

static void find_constants(const qc_program *program, bool *constant) {
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        constant[i] = instruction->opcode <= QC_DO_SPECIALIZED ||
                      qc_opcode_within(instruction->opcode, QC_DO_S_NEGATE, QC_DO_UNPACK_HALF_2X16);
        for (uint32_t j = 0; j < instruction->operand_count; j++) {
            constant[i] &= constant[instruction->operands[j]];
        }
    }
}

static void describe(qc_opcode opcode, uint32_t trait, qc_fault_signature *signature) {
    static const struct {
        uint32_t flag;
        const char *key, *title;
    } kinds[] = {{NARROW, "narrow", " at 8 or 16 bits"},
                 {WIDE, "wide", " at 64 bits"},
                 {MATRIX, "matrix", " on a matrix"},
                 {CONSTANT, "constant", " of constants"},
                 {FOLDED, "folded", " in a specialization constant"}};
    const char *name = qc_opcodes[trait & OPCODE_BITS].name;
    qc_append(signature->title, sizeof signature->title, "%s%s", *signature->title ? ", then " : "",
              qc_opcodes[opcode].name);
    qc_append(signature->key, sizeof signature->key, "%s%s", *signature->key ? "+" : "", name);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (trait & kinds[i].flag) {
            qc_append(signature->title, sizeof signature->title, "%s", kinds[i].title);
            qc_append(signature->key, sizeof signature->key, "-%s", kinds[i].key);
        }
    }
}

qc_fault_signature qc_program_signature(const qc_program *reduced) {
    qc_fault_signature signature = {0};
    bool constant[QC_PROGRAM_MAX_INSTRUCTIONS];
    find_constants(reduced, constant);
    for (uint32_t i = 0; i < reduced->count && signature.trait_count < QC_SIGNATURE_MAX_TRAITS;
         i++) {
        const uint32_t trait = trait_of(reduced, i, constant);
        bool skipped = !trait;
        for (uint32_t j = 0; j < signature.trait_count; j++) {
            skipped |= signature.traits[j] == trait;
        }
        if (!skipped) {
            signature.traits[signature.trait_count++] = trait;
            describe(reduced->instructions[i].opcode, trait, &signature);
        }
    }
    if (!signature.trait_count) {
        strcpy(signature.key, "copy");
        strcpy(signature.title, "loads and stores alone");
    }
    for (char *letter = signature.key; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    return signature;
}

bool qc_program_may_show(const qc_program *program, const qc_fault_signature *fault) {
    bool constant[QC_PROGRAM_MAX_INSTRUCTIONS];
    uint32_t found = 0;
    find_constants(program, constant);
    for (uint32_t i = 0; i < program->count; i++) {
        const uint32_t trait = trait_of(program, i, constant);
        for (uint32_t j = 0; j < fault->trait_count; j++) {
            found |= (uint32_t)(trait == fault->traits[j]) << j;
        }
    }
    return found + 1 == UINT32_C(1) << fault->trait_count;
}
