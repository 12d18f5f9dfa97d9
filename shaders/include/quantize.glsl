// Rounding to int8, or with UINT8 to uint8.
#ifndef QUANTIZE_GLSL
#define QUANTIZE_GLSL

// `steps` is a real value in units of the target's scale.
ivec4 quantize(vec4 steps, int zero_point) {
    // Converting a float that an int cannot hold is undefined. Past 256, all saturate anyway.
    vec4 bounded = clamp(steps, -256.0, 256.0);
    ivec4 rounded = ivec4(roundEven(bounded));
#ifdef UINT8
    return clamp(rounded + zero_point, 0, 255);
#else
    return clamp(rounded + zero_point, -128, 127);
#endif
}

#endif
