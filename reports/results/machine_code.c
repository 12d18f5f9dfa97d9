#include "reports/results/machine_code.h"

#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct mnemonic {
    const char *start;
    bool is_matrix;
} mnemonic;

static const mnemonic mnemonics[] = {
    /* AMD */
    {"v_dot4", false},
    {"v_dot2_i32", false},
    {"v_dot2_u32", false},
    {"v_wmma", true},
    {"v_mfma", true},
    /* Adreno's dp4acc and dp2acc, and Intel */
    {"dp4a", false},
    {"dp2a", false},
    {"dpas", true},
    /* NVIDIA and Mali */
    {"idp", false},
    {"imma", true},
    {"hmma", true},
    /* VideoCore */
    {"v8dot", false},
    /* Apple */
    {"simd_matrix", true},
};

static const mnemonic *find(const char *word) {
    for (size_t i = 0; i < QC_COUNT(mnemonics); i++) {
        if (strncasecmp(word, mnemonics[i].start, strlen(mnemonics[i].start)) == 0) {
            return &mnemonics[i];
        }
    }
    return NULL;
}

void qc_machine_code_scan(const char *listing, qc_strings *instructions) {
    for (const char *at = listing; *(at += strcspn(at, WORD_CHARACTERS));) {
        const size_t length = strspn(at, WORD_CHARACTERS);
        char *word = find(at) ? qc_format("%.*s", length < 40 ? (int)length : 40, at) : NULL;
        if (word && !qc_strings_has(instructions, word)) {
            qc_strings_add(instructions, word);
        }
        free(word);
        at += length;
    }
    qc_strings_sort(instructions);
}

bool qc_instruction_serves(const char *instruction, const char *form) {
    const mnemonic *known = find(instruction);
    return known && known->is_matrix == qc_text_contains(form, "matrix");
}
