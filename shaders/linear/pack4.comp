#version 450
#extension GL_GOOGLE_include_directive : require
#include "linear/extensions.glsl"

// Eight 4-bit weights an invocation, from a byte each to four bytes.

#include "linear/source.glsl"
#include "linear/target.glsl"

// Two bytes, each of two neighbouring weights.
int join_nibbles(int row_start, int column) {
    int kept = pack_bytes(mix(ivec4(0), ivec4(15), within_depth(column)));
    int word = load_word(row_start, column) & kept;
    int pairs = high_nibble_first ? word << 4 | word >> 8 : word | word >> 4;
    return (pairs & 0xFF) | (pairs >> 8 & 0xFF00);
}

void main() {
    uint row_words = divide_up(depth, 8);
    uint row = thread_index() / row_words;
    if (row >= uint(rows)) {
        return;
    }
    int column = 8 * int(thread_index() % row_words);
    int row_start = row_offset(source, int(row));
    int word = join_nibbles(row_start, column) | join_nibbles(row_start, column + 4) << 16;
    store_codes(int(row), column >> 1, unpack_bytes(word));
}
