// Where a workgroup's tile lies in a conv.

#include "fast/geometry.glsl"

struct Tile {
    int first_pixel;
    int first_input;  // the bundle's first channel of the source
    int first_filter; // among the packed filters, which are padded to whole tiles
};

// The source's x and y under the first tap of a pixel's window, and the offset of that row.
ivec3 window_of(Tile tile, int pixel) {
    ivec4 at = pixel_position(tile.first_pixel + pixel);
    ivec2 corner = at.xy * stride - pad;
    // Pixels past the last image are never stored, so they may as well repeat it.
    int image = min(at.w, source.sizes.w - 1) * source.strides.w;
    return ivec3(corner, image + corner.y * source.strides.y);
}
