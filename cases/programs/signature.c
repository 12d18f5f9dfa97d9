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

/* 0 for what only brings values in and out. */
static uint32_t trait_of(const qc_program *program, uint32_t index, const bool *constant) {
    const qc_instruction *instruction = &program->instructions[index];
    const qc_opcode opcode = instruction->opcode;
    if (opcode == QC_DO_CONSTANT || opcode == QC_DO_INPUT || opcode == QC_DO_OUTPUT ||
        opcode == QC_DO_LOAD || opcode == QC_DO_STORE || opcode == QC_DO_END ||
        opcode == QC_DO_PARAMETER || opcode == QC_DO_FUNCTION || opcode == QC_DO_MATRIX_LOAD ||
        opcode == QC_DO_MATRIX_STORE) {
        return 0;
    }
    const bool by_operand =
        instruction->operand_count && opcode != QC_DO_SELECT && opcode < QC_DO_IF;
    const qc_value_type type =
        by_operand ? qc_operand_type(program, instruction, 0) : instruction->type;
    uint32_t trait = opcode | (instruction->type.matrix ? MATRIX : 0);
    if (opcode < QC_DO_IF && !instruction->type.matrix) {
        const unsigned result_bits = instruction->type.bits;
        trait |=
            type.bits == 8 || type.bits == 16 || result_bits == 8 || result_bits == 16 ? NARROW : 0;
        trait |= type.bits == 64 || result_bits == 64 ? WIDE : 0;
    }
    if (instruction->modifiers & QC_MODIFIER(FOLDED)) {
        return trait | FOLDED;
    }
    return trait | (constant[index] && opcode > QC_DO_LOCAL_SIZE ? CONSTANT : 0);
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

static void describe(uint32_t trait, qc_fault_signature *signature) {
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
              name);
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
            describe(trait, &signature);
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
