#include "cases/programs/draft.h"

#include "programs/layout.h"

#define MAX_INPUT_VALUES 61 /* a prime, so that two inputs' values pair up in many ways */

uint32_t qc_draft_below(qc_draft *draft, uint32_t end) {
    return (uint32_t)qc_random_between(&draft->random, 0, (int32_t)end - 1);
}

bool qc_draft_one_in(qc_draft *draft, uint32_t chances) {
    return qc_draft_below(draft, chances) == 0;
}

uint32_t qc_draft_weighted(qc_draft *draft, const uint32_t *weights, uint32_t count) {
    uint32_t total = 0, chosen = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += weights[i];
    }
    for (uint32_t rest = total ? qc_draft_below(draft, total) : 0;
         total && rest >= weights[chosen];) {
        rest -= weights[chosen++];
    }
    return chosen;
}

bool qc_draft_has(const qc_draft *draft, uint32_t features) {
    return (draft->style.features & features) == features;
}

qc_opcode qc_draft_opcode(qc_draft *draft, qc_opcode first, qc_opcode last) {
    uint32_t weights[QC_OPCODE_COUNT], total = 0;
    for (qc_opcode opcode = first; opcode <= last; opcode++) {
        total += weights[opcode - first] = draft->style.opcodes[opcode];
    }
    const uint32_t count = last - first + 1;
    return first +
           (total ? qc_draft_weighted(draft, weights, count) : qc_draft_below(draft, count));
}

unsigned qc_draft_width(qc_draft *draft) {
    return 8u << qc_draft_weighted(draft, draft->style.widths, 4);
}

qc_value_type qc_draft_type(qc_draft *draft) {
    const unsigned bits = qc_draft_width(draft);
    return qc_integer_type(bits, 1 + qc_draft_weighted(draft, draft->style.counts, 4));
}

static uint64_t edge_number(qc_draft *draft, unsigned bits) {
    static const uint8_t bytes[] = {0, 0, 0xff, 0xff, 0x80, 0x7f, 1, 0x0f};
    const uint64_t noise = qc_random_bits(&draft->random);
    const unsigned narrower = 8u << qc_draft_below(draft, (uint32_t)__builtin_ctz(bits) - 2);
    const uint64_t sign = UINT64_C(1) << (narrower - 1), power = UINT64_C(1) << (noise >> 8) % bits;
    uint64_t number = 0;
    switch (qc_draft_below(draft, 12)) {
    case 0:
        return noise % 4 - 1;
    case 1:
        return noise % 33 - 16;
    case 2:
        return (UINT64_C(1) << (bits - 1)) - noise % 4 / 3;
    case 3: /* the ends of a narrower type, extended either way */
        return (noise & 4 ? sign : 0 - sign) + noise % 3 - 1;
    case 4:
        return qc_low_bits(narrower) << (noise % (bits / 8) * 8);
    case 5:
        return (noise & 4 ? power : 0 - power) - (noise & 1);
    case 6:
        for (unsigned i = 0; i < 8; i++) {
            number = number << 8 | bytes[noise >> 3 * i & 7];
        }
        return number;
    case 7:
        return (uint64_t)qc_signed_value(noise & qc_low_bits(narrower), narrower);
    case 8:
        return noise & (power - 1);
    default:
        return noise;
    }
}

bool qc_draft_in_corner(qc_draft *draft, uint32_t chances) {
    return draft->profile->corners && qc_draft_one_in(draft, chances);
}

uint64_t qc_draft_number(qc_draft *draft, unsigned bits) {
    if (qc_draft_in_corner(draft, 5)) {
        return UINT64_C(1) << (bits - 1);
    }
    return edge_number(draft, bits) & qc_low_bits(bits);
}

uint32_t qc_draft_access(qc_draft *draft) {
    static const uint32_t modifiers[] = {0, QC_MODIFIER(ALIASED), QC_MODIFIER(ELEMENT),
                                         QC_MODIFIER(ADDRESS)};
    return modifiers[qc_draft_weighted(draft, draft->style.accesses, 4)];
}

static qc_scalar_kind declared_sign(qc_draft *draft, const qc_instruction *instruction) {
    const char *name = qc_opcodes[instruction->opcode].name;
    const qc_sign_style style = draft->style.signs;
    if (style == QC_SIGNS_SIGNED || style == QC_SIGNS_UNSIGNED) {
        return style == QC_SIGNS_SIGNED ? QC_SCALAR_SIGNED : QC_SCALAR_UNSIGNED;
    }
    if (style == QC_SIGNS_NATURAL && (name[0] == 'S' || name[0] == 'U') && name[1] <= 'Z') {
        return name[0] == 'S' ? QC_SCALAR_SIGNED : QC_SCALAR_UNSIGNED;
    }
    for (uint32_t i = 0; style == QC_SIGNS_NATURAL && i < instruction->operand_count; i++) {
        if (qc_is_integer(qc_operand_type(&draft->program, instruction, i))) {
            return qc_operand_type(&draft->program, instruction, i).kind;
        }
    }
    return qc_draft_one_in(draft, 2) ? QC_SCALAR_SIGNED : QC_SCALAR_UNSIGNED;
}

static bool can_fold(const qc_draft *draft, const qc_instruction *instruction) {
    const qc_opcode opcode = instruction->opcode;
    bool can = (qc_opcodes[opcode].flags & QC_OPCODE_FOLDS) && !instruction->type.matrix &&
               (opcode != QC_DO_U_CONVERT || draft->program.header.spirv_minor >= 4) &&
               (opcode != QC_DO_COMPOSITE_CONSTRUCT ||
                instruction->operand_count == instruction->type.count);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        can &= qc_is_constant(&draft->program.instructions[instruction->operands[i]]);
    }
    return can;
}

uint32_t qc_draft_add(qc_draft *draft, qc_instruction instruction, const uint64_t *literals) {
    if (qc_is_integer(instruction.type)) {
        instruction.type.kind = (uint8_t)declared_sign(draft, &instruction);
    }
    if (draft->folds && can_fold(draft, &instruction)) {
        instruction.modifiers |= QC_MODIFIER(FOLDED);
    }
    return qc_program_append(&draft->program, instruction, literals);
}

uint32_t qc_draft_unary(qc_draft *draft, qc_opcode opcode, qc_value_type type, uint32_t a) {
    return qc_draft_add(draft, (qc_instruction){.opcode = opcode, .type = type, QC_OPERANDS(a)},
                        NULL);
}

uint32_t qc_draft_binary(qc_draft *draft, qc_opcode opcode, uint32_t a, uint32_t b) {
    qc_value_type type = qc_draft_type_of(draft, a);
    if (qc_opcode_within(opcode, QC_DO_I_EQUAL, QC_DO_F_ORD_GREATER_THAN_EQUAL)) {
        type = qc_vector_type(QC_SCALAR_BOOL, 1, type.count);
    }
    return qc_draft_add(draft, (qc_instruction){.opcode = opcode, .type = type, QC_OPERANDS(a, b)},
                        NULL);
}

uint32_t qc_draft_ternary(qc_draft *draft, qc_opcode opcode, uint32_t a, uint32_t b, uint32_t c) {
    const qc_value_type type = qc_draft_type_of(draft, opcode == QC_DO_SELECT ? b : a);
    return qc_draft_add(
        draft, (qc_instruction){.opcode = opcode, .type = type, QC_OPERANDS(a, b, c)}, NULL);
}

uint32_t qc_draft_with(qc_draft *draft, qc_opcode opcode, uint32_t a, uint64_t number) {
    return qc_draft_binary(draft, opcode, a,
                           qc_draft_constant(draft, qc_draft_type_of(draft, a), number));
}

uint32_t qc_draft_constant(qc_draft *draft, qc_value_type type, uint64_t number) {
    number &= qc_low_bits(type.bits);
    return qc_draft_add(
        draft,
        (qc_instruction){.opcode = QC_DO_CONSTANT, .type = type, .literal_count = type.count},
        (uint64_t[]){number, number, number, number});
}

uint32_t qc_draft_word(qc_draft *draft, uint32_t number) {
    return qc_draft_constant(draft, qc_integer_type(32, 1), number);
}

uint32_t qc_draft_position(qc_draft *draft, qc_opcode opcode) {
    const qc_value_type type = qc_integer_type(32, opcode >= QC_DO_LOCAL_ID ? 3 : 1);
    return qc_draft_add(draft, (qc_instruction){.opcode = opcode, .type = type}, NULL);
}

uint32_t qc_draft_splat(qc_draft *draft, uint32_t scalar, unsigned count) {
    const qc_instruction splat = {.opcode = QC_DO_COMPOSITE_CONSTRUCT,
                                  .type = qc_with_count(qc_draft_type_of(draft, scalar), count),
                                  .operands = {scalar, scalar, scalar, scalar},
                                  .operand_count = count};
    return count == 1 ? scalar : qc_draft_add(draft, splat, NULL);
}

uint32_t qc_draft_extract(qc_draft *draft, uint32_t vector, uint32_t component) {
    return qc_draft_add(draft,
                        (qc_instruction){.opcode = QC_DO_COMPOSITE_EXTRACT,
                                         .type = qc_with_count(qc_draft_type_of(draft, vector), 1),
                                         .number = component,
                                         QC_OPERANDS(vector)},
                        NULL);
}

uint32_t qc_draft_resize(qc_draft *draft, qc_opcode opcode, uint32_t value, unsigned bits) {
    const qc_value_type type = qc_draft_type_of(draft, value);
    return type.bits == bits
               ? value
               : qc_draft_unary(draft, opcode, qc_integer_type(bits, type.count), value);
}

uint32_t qc_draft_mark(qc_draft *draft, qc_opcode opcode) {
    return qc_draft_add(draft, (qc_instruction){.opcode = opcode}, NULL);
}

void qc_draft_output(qc_draft *draft, uint32_t value) {
    const qc_value_type type = qc_draft_type_of(draft, value);
    if (type.kind == QC_SCALAR_BOOL) {
        const uint32_t one = qc_draft_constant(draft, qc_integer_type(32, type.count), 1);
        const uint32_t zero = qc_draft_constant(draft, qc_integer_type(32, type.count), 0);
        value = qc_draft_ternary(draft, QC_DO_SELECT, value, one, zero);
    } else if (!qc_draft_has(draft, qc_storage_features(type))) {
        value = type.kind == QC_SCALAR_FLOAT
                    ? qc_draft_unary(draft, QC_DO_F_CONVERT,
                                     qc_vector_type(QC_SCALAR_FLOAT, 32, type.count), value)
                    : qc_draft_resize(draft, QC_DO_S_CONVERT + qc_draft_below(draft, 2), value, 32);
    }
    const uint32_t access = qc_draft_access(draft);
    qc_draft_add(draft,
                 (qc_instruction){.opcode = QC_DO_OUTPUT, .modifiers = access, QC_OPERANDS(value)},
                 NULL);
}

uint32_t qc_draft_show(qc_draft *draft, uint32_t index) {
    if (draft->visible_count < QC_PROGRAM_MAX_INSTRUCTIONS) {
        draft->visible[draft->visible_count++] = index;
    }
    return index;
}

uint32_t qc_draft_find(qc_draft *draft, qc_opcode opcode, qc_value_type type) {
    uint32_t found[QC_PROGRAM_MAX_INSTRUCTIONS], count = 0;
    for (uint32_t i = opcode == QC_DO_FUNCTION ? 0 : draft->first_visible; i < draft->visible_count;
         i++) {
        const qc_instruction *candidate = &draft->program.instructions[draft->visible[i]];
        if ((opcode == QC_DO_COPY_OBJECT ? qc_is_value(candidate) : candidate->opcode == opcode) &&
            (!type.kind || qc_types_match(type, candidate->type))) {
            found[count++] = draft->visible[i];
        }
    }
    if (count == 0) {
        return QC_NO_VALUE;
    }
    /* The newest few more often, since a value with two uses nearby is what optimizers look for. */
    const uint32_t span = count > 3 && qc_draft_one_in(draft, 2) ? 3 : count;
    return found[count - 1 - qc_draft_below(draft, span)];
}

static qc_opcode source_opcode(qc_draft *draft, qc_opcode last) {
    static const qc_opcode lasts[] = {QC_DO_CONSTANT, QC_DO_SPECIALIZED, QC_DO_PUSH,
                                      QC_DO_LOCAL_SIZE};
    last = lasts[draft->leaves] < last ? lasts[draft->leaves] : last;
    if (draft->leaves == QC_LEAVES_SPECIALIZED) {
        return qc_draft_one_in(draft, 3) ? QC_DO_CONSTANT : QC_DO_SPECIALIZED;
    }
    return qc_draft_weighted(draft, draft->style.sources, last + 1);
}

static uint32_t specialized(qc_draft *draft, qc_value_type type, uint64_t number) {
    const qc_program *program = &draft->program;
    uint32_t id = draft->next_constant_id;
    for (uint32_t axis = 0; axis < 3; axis++) {
        id = type.bits == 32 && number == program->header.local_size[axis] ? axis : id;
    }
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *other = &program->instructions[i];
        if (other->opcode == QC_DO_SPECIALIZED && other->type.bits == type.bits &&
            qc_program_literals(program, other)[0] == number) {
            id = other->number;
        }
    }
    if (id + 2 > QC_PROGRAM_MAX_CONSTANT_IDS) {
        return qc_draft_constant(draft, type, number);
    }
    if (id == draft->next_constant_id) {
        draft->next_constant_id += type.bits == 64 ? 2 : 1;
    }
    return qc_draft_add(
        draft,
        (qc_instruction){
            .opcode = QC_DO_SPECIALIZED, .type = type, .number = id, .literal_count = 1},
        &number);
}

/* `count` counts numbers, and is the type's count for all but an input. */
static uint32_t add_source(qc_draft *draft, qc_opcode opcode, qc_value_type type,
                           const uint64_t *numbers, uint32_t count) {
    qc_instruction source = {.opcode = opcode, .type = type, .literal_count = count};
    if (opcode == QC_DO_SPECIALIZED) {
        qc_instruction vector = {
            .opcode = QC_DO_COMPOSITE_CONSTRUCT, .type = type, .operand_count = type.count};
        for (uint32_t i = 0; i < type.count; i++) {
            vector.operands[i] = specialized(draft, qc_with_count(type, 1), numbers[i]);
        }
        return type.count == 1 ? vector.operands[0] : qc_draft_add(draft, vector, NULL);
    }
    const bool widened = opcode == QC_DO_INPUT ? !qc_draft_has(draft, qc_storage_features(type))
                                               : opcode != QC_DO_CONSTANT && type.bits < 32;
    if (widened && !qc_is_integer(type)) {
        source.opcode = QC_DO_CONSTANT;
        source.literal_count = type.count;
        return qc_draft_add(draft, source, numbers);
    }
    source.type.bits = widened ? 32 : type.bits;
    if (opcode == QC_DO_PUSH) {
        const uint32_t stride = qc_type_stride(source.type);
        const uint32_t end = (draft->push_bytes + stride - 1) / stride * stride + stride;
        source.opcode = end <= QC_PROGRAM_MAX_PUSH_BYTES ? opcode : QC_DO_UNIFORM;
        draft->push_bytes = end;
    }
    source.modifiers = opcode == QC_DO_INPUT ? qc_draft_access(draft) : 0;
    const uint32_t index = qc_draft_add(draft, source, numbers);
    return widened ? qc_draft_resize(draft, QC_DO_S_CONVERT + qc_draft_below(draft, 2), index,
                                     type.bits)
                   : index;
}

uint32_t qc_draft_source(qc_draft *draft, qc_value_type type, const uint64_t *components) {
    return add_source(draft, source_opcode(draft, QC_DO_PUSH), type, components, type.count);
}

uint32_t qc_draft_input(qc_draft *draft, qc_value_type type, const uint64_t *numbers,
                        uint32_t values) {
    return add_source(draft, QC_DO_INPUT, type, numbers, values * type.count);
}

static uint64_t bounded_number(qc_draft *draft, unsigned bits, uint64_t least, uint64_t most) {
    const uint64_t number = qc_draft_number(draft, bits);
    if (number >= least && number <= most) {
        return number;
    }
    const uint64_t inside = least + (number ^ number >> 17) % (most - least + 1);
    const uint64_t choices[] = {most, inside, inside,
                                inside / 8 * 8 >= least ? inside / 8 * 8 : least};
    return choices[qc_draft_below(draft, 4)];
}

static uint32_t new_source(qc_draft *draft, qc_opcode opcode, qc_value_type type, uint64_t least,
                           uint64_t most) {
    uint64_t numbers[4 * MAX_INPUT_VALUES] = {0};
    uint32_t values = opcode == QC_DO_INPUT ? MAX_INPUT_VALUES - qc_draft_below(draft, 30) : 1;
    const uint32_t invocations = qc_program_invocations(&draft->program);
    values = values < invocations ? values : invocations;
    const bool splat = opcode != QC_DO_INPUT && qc_draft_one_in(draft, 2);
    for (uint32_t i = 0; i < values * type.count; i++) {
        numbers[i] = splat && i > 0 ? numbers[0] : bounded_number(draft, type.bits, least, most);
    }
    return add_source(draft, opcode, type, numbers, values * type.count);
}

/* A load takes a compiler as long as ten operations, so a program of pairs has a few of each kind,
 * and uses them again. */
static uint32_t random_source(qc_draft *draft, qc_opcode opcode, qc_value_type type, uint64_t least,
                              uint64_t most) {
    if (!draft->profile->pairs || opcode <= QC_DO_SPECIALIZED) {
        return new_source(draft, opcode, type, least, most);
    }
    uint32_t alike[QC_DRAFT_MAX_LOADS], count = 0;
    for (uint32_t i = 0; i < draft->load_count; i++) {
        const qc_draft_load *load = &draft->loads[i];
        /* A much smaller range would lack the edges of this one. */
        if (load->source == opcode && qc_types_match(qc_draft_type_of(draft, load->value), type) &&
            load->least >= least && load->most <= most && load->most >= most / 2) {
            alike[count++] = load->value;
        }
    }
    const bool needs_many = opcode == QC_DO_INPUT && least == 0 && most == qc_low_bits(type.bits);
    if (!qc_draft_one_in(draft, 1 + count * count * (needs_many ? 1 : 16))) {
        return alike[qc_draft_below(draft, count)];
    }
    const uint32_t value = new_source(draft, opcode, type, least, most);
    if (draft->load_count < QC_DRAFT_MAX_LOADS) {
        draft->loads[draft->load_count++] = (qc_draft_load){value, opcode, least, most};
    }
    return value;
}

uint32_t qc_draft_bounded_leaf(qc_draft *draft, qc_value_type type, uint64_t least, uint64_t most) {
    const qc_opcode opcode =
        qc_draft_one_in(draft, 2) ? QC_DO_CONSTANT : source_opcode(draft, QC_DO_INPUT);
    return random_source(draft, opcode, type, least, most);
}

uint32_t qc_draft_leaf(qc_draft *draft, qc_value_type type) {
    qc_opcode opcode = source_opcode(draft, QC_DO_LOCAL_SIZE);
    if (opcode > QC_DO_INPUT) {
        if (opcode == (draft->program.header.subgroup_size ? QC_DO_LOCAL_ID : QC_DO_LANE)) {
            opcode = QC_DO_LOCAL_INDEX;
        }
        uint32_t value = qc_draft_position(draft, opcode);
        if (opcode >= QC_DO_LOCAL_ID) {
            value = qc_draft_extract(draft, value, qc_draft_below(draft, 3));
        }
        return qc_draft_splat(draft, qc_draft_resize(draft, QC_DO_U_CONVERT, value, type.bits),
                              type.count);
    }
    const bool pairs = draft->profile->pairs;
    if (opcode == QC_DO_INPUT && qc_draft_one_in(draft, 5) == pairs) {
        const qc_opcode wanted =
            pairs || qc_draft_one_in(draft, 3) ? QC_DO_COPY_OBJECT : QC_DO_INPUT;
        const uint32_t earlier = qc_draft_find(draft, wanted, type);
        if (earlier != QC_NO_VALUE) {
            return earlier;
        }
    }
    const uint32_t value = random_source(draft, opcode, type, 0, qc_low_bits(type.bits));
    return opcode == QC_DO_INPUT ? qc_draft_show(draft, value) : value;
}
