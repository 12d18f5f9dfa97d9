// Pixels from a layout that packs channels. K runs through a tap's words, and then through the
// taps. A thread keeps one column of the step, and holds the next step's quads while this one is
// multiplied.

// A tap's channels are whole, aligned quads of a 4c source.
layout(constant_id = 15) const bool WHOLE_QUADS = false;

layout(binding = 2, std430) readonly buffer Source {
    int source_words[];
};

layout(binding = 2, std430) readonly buffer SourceQuads {
    ivec4 source_quads[];
};

const int PIXEL_TURNS = (TILE_PIXELS + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;

// x, y, and the offset of the row, or with WHOLE_QUADS of the first tap, in quads.
ivec3 corners[PIXEL_TURNS];
ivec4 next_pixels[PIXEL_TURNS];

// A word of K as (x, y) from the corner, and the source's word of channels. Past the end of K or of
// the channels the weights are 0, and any word will do.
ivec3 locate_word(Tile tile, int k) {
    int tap = take(k, inner_depth);
    int tap_y = take(tap, window_width);
    int last_word = ((source.sizes.z + 3) >> 2) - (WHOLE_QUADS ? 4 : 1);
    return ivec3(ivec2(tap, tap_y) * dilation, min((tile.first_input >> 2) + k, last_word));
}

void fetch_pixels(Tile tile, int first_quad) {
    int first_word = (first_quad + own_column()) * 4;
    if (WHOLE_QUADS) {
        ivec3 word = locate_word(tile, first_word);
        int offset = (word.y * source.strides.y + word.x * source.width_stride + word.z) >> 2;
        [[unroll]] for (int turn = 0; turn < PIXEL_TURNS; turn++) {
            next_pixels[turn] = ivec4(source.zero_word);
            if (has_row(turn, TILE_PIXELS) && in_image(corners[turn].xy + word.xy)) {
                next_pixels[turn] = source_quads[corners[turn].z + offset];
            }
        }
        return;
    }
    [[unroll]] for (int lane = 0; lane < 4; lane++) {
        ivec3 word = locate_word(tile, first_word + lane);
        int offset = word.y * source.strides.y + word.z * source.strides.z;
        [[unroll]] for (int turn = 0; turn < PIXEL_TURNS; turn++) {
            ivec2 at = corners[turn].xy + word.xy;
            next_pixels[turn][lane] = source.zero_word;
            if (has_row(turn, TILE_PIXELS) && in_image(at)) {
                next_pixels[turn][lane] =
                    source_words[corners[turn].z + offset + width_offset(source, at.x)];
            }
        }
    }
}

void begin_pixels(Tile tile) {
    [[unroll]] for (int turn = 0; turn < PIXEL_TURNS; turn++) {
        ivec3 corner = window_of(tile, own_row(turn));
        if (WHOLE_QUADS) {
            corner.z = (corner.z + corner.x * source.width_stride) >> 2;
        }
        corners[turn] = corner;
    }
    fetch_pixels(tile, 0);
}

void stage_pixels(Tile tile) {
    [[unroll]] for (int turn = 0; turn < PIXEL_TURNS; turn++) {
        if (has_row(turn, TILE_PIXELS)) {
            stage_quad(own_row(turn), own_column(), next_pixels[turn]);
        }
    }
}
