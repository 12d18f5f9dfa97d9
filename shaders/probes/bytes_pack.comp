#version 450
#extension GL_GOOGLE_include_directive : require
// Four values from -128 to 127, packed into a word.
#ifdef FORM_LOCALS
#extension GL_EXT_shader_explicit_arithmetic_types : require
#endif
#include "probes/probe.glsl"

void run(uint item) {
    ivec4 lanes = ivec4(four_words(item, 0));
#if defined(FORM_INSERT)
    int bytes = bitfieldInsert(lanes.x, lanes.y, 8, 8);
    bytes = bitfieldInsert(bitfieldInsert(bytes, lanes.z, 16, 8), lanes.w, 24, 8);
#elif defined(FORM_SHIFT)
    ivec4 placed = (lanes & 0xff) << ivec4(0, 8, 16, 24);
    int bytes = placed.x | placed.y | placed.z | placed.w;
#elif defined(FORM_LOCALS)
    i8vec4 narrow;
    for (int lane = 0; lane < 4; lane++) {
        narrow[lane] = int8_t(lanes[lane]);
    }
    int bytes = pack32(narrow);
#else
    uint base = 256 + push.pass;
    uvec4 digits = uvec4(lanes + 256 * ivec4(lessThan(lanes, ivec4(0))));
    uint bytes = ((digits.w * base + digits.z) * base + digits.y) * base + digits.x;
#endif
    put(item, 0, uint(bytes));
}
