#version 450
#extension GL_GOOGLE_include_directive : require

// A packed layout to a 3D image of FORMAT, one texel of four channels a thread.

#include "quantize/dequantize.glsl"

layout(binding = 1, FORMAT) writeonly uniform highp image3D target_image;

void main() {
    uint rest = thread_index();
    int slice = take(rest, source.sizes.y * source.sizes.x);
    int y = take(rest, source.sizes.x);
    int x = int(rest);
    int slices = (source.sizes.z + 3) >> 2;
    ivec4 at = ivec4(x, y, slice % slices * 4, slice / slices);
    if (at.w < source.sizes.w) {
        imageStore(target_image, ivec3(x, y, slice), dequantize(source_lanes(at, true)));
    }
}
