// Four bytes in one 32-bit word, the first in the low bits. They are signed unless UINT8 is
// defined.
#ifndef BYTES_GLSL
#define BYTES_GLSL

#ifdef UINT8
#define BYTE_OF(word, offset) int(bitfieldExtract(uint(word), offset, 8))
#else
#define BYTE_OF(word, offset) bitfieldExtract(word, offset, 8)
#endif

ivec4 unpack_bytes(int word) {
    return ivec4(BYTE_OF(word, 0), BYTE_OF(word, 8), BYTE_OF(word, 16), BYTE_OF(word, 24));
}

int pack_bytes(ivec4 values) {
    ivec4 bytes = values & 0xFF;
    return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24);
}

int repeat_byte(int value) {
    return (value & 0xFF) * 0x01010101;
}

// Byte j of word i becomes byte i of word j.
ivec4 transpose_bytes(ivec4 words) {
    uvec4 rows = uvec4(words);
    uvec2 even = (rows.xz & 0x00FF00FFu) | ((rows.yw & 0x00FF00FFu) << 8);
    uvec2 odd = ((rows.xz >> 8) & 0x00FF00FFu) | (rows.yw & 0xFF00FF00u);
    uvec2 first = uvec2(even.x, odd.x);
    uvec2 second = uvec2(even.y, odd.y);
    return ivec4((first & 0xFFFFu) | (second << 16), (first >> 16) | (second & 0xFFFF0000u));
}

// The word that starts 1 to 3 bytes into `low`, and ends in `high`.
int funnel_shift(int low, int high, int bytes) {
    return int(uint(low) >> (8 * bytes)) | (high << (32 - 8 * bytes));
}

// Macros, because a function cannot take a buffer.
#define BYTE_AT(words, index) BYTE_OF(words[(index) >> 2], 8 * ((index)&3))
#define BYTES_AT(words, indices)                                                                   \
    ivec4(BYTE_AT(words, indices.x), BYTE_AT(words, indices.y), BYTE_AT(words, indices.z),         \
          BYTE_AT(words, indices.w))

#endif
