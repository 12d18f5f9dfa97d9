#include "include/source.glsl"

// Four channels under one tap, as a word. Outside the image each is a real 0: the zero point.
int load_tap(ivec4 at) {
    return contains(source, at) ? source_channels(at, source_origin)
                                : repeat_byte(source.zero_point);
}
