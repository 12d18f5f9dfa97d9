#version 450
#extension GL_GOOGLE_include_directive : require
// A word's two halves, widened to 32 bits: signed, and then unsigned.
#ifdef FORM_INT16
#extension GL_EXT_shader_explicit_arithmetic_types : require
#endif
#include "probes/probe.glsl"

void run(uint item) {
    uint shorts = word(item, 0);
#if defined(FORM_EXTRACT)
    ivec2 as_signed =
        ivec2(bitfieldExtract(int(shorts), 0, 16), bitfieldExtract(int(shorts), 16, 16));
    uvec2 as_unsigned = uvec2(bitfieldExtract(shorts, 0, 16), bitfieldExtract(shorts, 16, 16));
#elif defined(FORM_INT16)
    ivec2 as_signed = ivec2(unpack16(int(shorts)));
    uvec2 as_unsigned = uvec2(unpack16(shorts));
#else
    uint base = 65536 + push.pass;
    uvec2 as_unsigned = uvec2(shorts % base, shorts / base);
    ivec2 as_signed = ivec2(as_unsigned) - 65536 * ivec2(greaterThan(as_unsigned, uvec2(32767)));
#endif
    put_four(item, 0, uvec4(as_signed, as_unsigned));
}
