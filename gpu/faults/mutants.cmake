# The wrong kernels. Most take the plain form of a conv, which every device can run. Those that lose
# precision do so by masks, since a compiler may fold int(float(x)) to x.

# ---- Groups ----
qc_add_mutant(groups-ignored "a grouped 1x1 conv reads the first group's inputs for all" conv/gemm.glsl
  "group * group_inputs + k * 4" "k * 4" pointwise_plain_image)
qc_add_mutant(group-tail-ignored "four output channels are taken to share one group" conv/direct.comp
  "group_of(at.z + 3)" "group_of(at.z)" direct_plain)
qc_add_mutant(group-start-aligned "a group's first input channel is rounded down to a word"
  include/source.glsl
  "if (skipped != 0)" "if (skipped == 4)" pointwise_plain_image)
qc_add_mutant(multiplier-ignored "a depthwise conv ignores its channel multiplier" conv/depthwise.comp
  "target.sizes.z - 1) / group_outputs" "source.sizes.z - 1)" depthwise_plain)
qc_add_mutant(groups-past-16 "the group's number keeps four bits" conv/direct.comp
  "group * group_inputs + c" "(group & 15) * group_inputs + c" direct_plain)

# ---- Batch and rank ----
qc_add_mutant(second-image-unwritten "only the first image of a batch is written" conv/tile.glsl
  "return row < end_row" "return row < end_row && at.w == 0" direct_plain)
qc_add_mutant(first-image-read "every image of a batch reads the first" conv/im2col.comp
  "ivec4(x.y, y.y, c.y, n)" "ivec4(x.y, y.y, c.y, 0)" im2col)
qc_add_mutant(low-rank-skipped "a tensor of one channel and one image is not written" layout/repack.comp
  "if (contains(target, at))" "if (contains(target, at) && target.sizes.zw != ivec2(1))" repack)

# ---- Geometry ----
qc_add_mutant(strides-swapped "the two strides are swapped" conv/tile.glsl
  "at.xy * window.stride - window.pad" "at.xy * window.stride.yx - window.pad" depthwise_plain)
qc_add_mutant(pads-swapped "the top and left pads are swapped" conv/tile.glsl
  "- window.pad" "- window.pad.yx" direct_plain)
qc_add_mutant(window-taken-square "the window's height is used as its width" conv/direct.comp
  "tap.x + 1 < window.taps.x" "tap.x + 1 < window.taps.y" direct_plain)
qc_add_mutant(dilation-is-stride "a dilated window steps by the stride" conv/direct.comp
  "tap * window.dilation" "tap * mix(window.stride, ivec2(1), equal(window.dilation, ivec2(1)))"
  direct_plain)
qc_add_mutant(wide-pads-cut "a pad is held to the width of a tile" conv/im2col.comp
  "- window.pad" "- min(window.pad, 4)" im2col)
qc_add_mutant(negative-pad-ignored "a negative pad is taken as none" conv/tile.glsl
  "- window.pad" "- max(window.pad, 0)" direct_plain)
qc_add_mutant(pointwise-stride-ignored "a strided 1x1 conv reads neighbouring widths" conv/pointwise.comp
  "from.x += window.stride.x" "from.x++" pointwise_plain_image)

# ---- Tails ----
qc_add_mutant(width-tail-dropped "the last, partial tile of a row is not written" conv/epilogue.glsl
  "if (at.x + i < target.sizes.x)" "if (at.x + 3 < target.sizes.x)" direct_plain)
qc_add_mutant(width-tail-overrun "the last tile of a row is written whole" conv/epilogue.glsl
  "if (at.x + i < target.sizes.x)" "if (at.x < target.sizes.x)" direct_plain)
qc_add_mutant(channel-tail-dropped "the upper half of a tile is written only when it is full" conv/gemm.glsl
  "if (at.z + 4 < target.sizes.z)" "if (at.z + 8 <= target.sizes.z)" pointwise_4w4c_plain_image)
qc_add_mutant(depth-tail-dropped "the last, partial word of K is left out" conv/gemm.glsl
  "k < depth_words" "k < group_inputs / 4" pointwise_4w4c_plain_image)
qc_add_mutant(weight-padding-garbage "the lanes that round K up hold a weight" layout/prepack.comp
  "mix(ivec4(0), BYTES_AT(source_words, indices), is_weight)" "BYTES_AT(source_words, indices)"
  prepack_buffer)
qc_add_mutant(channel-table-overrun "the last, partial block of channels reads past its arrays"
  conv/depthwise.comp
  "channel_table[at.z >> 2]" "channel_table[(at.z >> 2) + int(at.z + 4 > target.sizes.z)]"
  depthwise_plain)
qc_add_mutant(pack-padding-garbage "pack leaves other values in its padding lanes" layout/pack.comp
  "mix(ivec4(0), source_lanes(at, along_channels), is_element)" "source_lanes(at, along_channels)"
  pack)

# ---- Zero points ----
qc_add_mutant(padding-is-zero "a tap outside the image reads 0, not the zero point" conv/taps.glsl
  "repeat_byte(source.zero_point)" "0" direct_plain)
qc_add_mutant(columns-padding-is-zero "im2col fills with 0, not the zero point" conv/im2col.comp
  ": repeat_byte(source.zero_point)" ": 0" im2col)
qc_add_mutant(weight-sum-short "the weight sums leave out a tap" conv/depthwise.comp
  "    store_position(at, sums,"
  "    sums += source.zero_point * (load_weights(at.z, 0) << 24 >> 24);\n    store_position(at, sums,"
  depthwise_plain)
qc_add_mutant(zero-point-in-8-bits "the zero point is subtracted in 8 bits" quantize/dequantize.glsl
  "vec4(values - source.zero_point)" "vec4((values - source.zero_point) << 24 >> 24)"
  dequantize_buffer)
qc_add_mutant(zero-point-unsigned "the zero point is taken as unsigned" conv/epilogue.glsl
  "source.zero_point * channels" "(source.zero_point & 255) * channels" direct_plain)
qc_add_mutant(zero-point-negated-in-8-bits "a zero point of -128 has no negative" conv/epilogue.glsl
  "sums - source.zero_point *" "sums + (-source.zero_point << 24 >> 24) *" direct_plain)

# ---- Epilogue ----
qc_add_mutant(bias-dropped "the bias is not added" conv/epilogue.glsl
  " + channels.biases" "" direct_plain)
qc_add_mutant(bias-of-neighbour "one lane takes its neighbour's bias" conv/epilogue.glsl
  "+ channels.biases" "+ channels.biases.xyzz" pointwise_plain_image)
qc_add_mutant(relu-dropped "ReLU is not applied" conv/epilogue.glsl
  "if (relu)" "if (false)" depthwise_plain)
qc_add_mutant(alpha-ignored "add ignores alpha" add/add.comp
  "a + alpha * b" "a + b" add)
qc_add_mutant(other-scale-used "add scales b by a's scale" add/add.comp
  "* other.scale" "* source.scale" add)

# ---- Rounding and saturation ----
qc_add_mutant(truncation "results are truncated" include/quantize.glsl
  "roundEven(bounded)" "bounded" direct_plain)
qc_add_mutant(ties-away "ties go away from zero" include/quantize.glsl
  "roundEven(bounded)" "sign(bounded) * floor(abs(bounded) + 0.5)" pointwise_plain_image)
qc_add_mutant(zero-point-before-rounding "the zero point is added before rounding, which moves ties"
  include/quantize.glsl
  "roundEven(bounded)" "roundEven(bounded + zero_point) - zero_point" add)
qc_add_mutant(clamp-at-127 "results are clamped at -127" include/quantize.glsl
  "-128, 127" "-127, 127" direct_plain)
qc_add_mutant(clamp-before-zero-point "results are clamped to int8 before the zero point is added"
  include/quantize.glsl
  "-256.0, 256.0" "-128.0, 127.0" quantize_buffer)
qc_add_mutant(clamp-before-scaling "the accumulators are clamped to 24 bits before they are scaled"
  conv/epilogue.glsl
  "vec4(accumulators_of(sums, channels))"
  "vec4(clamp(accumulators_of(sums, channels), -(1 << 24), 1 << 24))" direct_plain)
qc_add_mutant(convert-before-clamp "a result past int32 is converted before it is clamped"
  include/quantize.glsl
  "clamp(steps, -256.0, 256.0)" "mix(steps, vec4(0.0), greaterThanEqual(abs(steps), vec4(2147483648.0)))"
  direct_plain)
qc_add_mutant(pair-sums-saturate "pairs of products saturate at 16 bits" include/dot.glsl
  "products.x + products.y +" "clamp(products.x + products.y, -32768, 32767) +" direct_plain)
qc_add_mutant(sums-in-float "sums keep 24 bits, as in fp32" include/dot.glsl
  "return sum + products.x + products.y + products.z + products.w"
  "sum += products.x + products.y + products.z + products.w; return abs(sum) > 1 << 24 ? sum & ~1 : sum"
  direct_plain depthwise_plain)
qc_add_mutant(scale-in-fp16 "the weight scales are rounded to fp16's precision" conv/epilogue.glsl
  "* channels.weight_scales" "* intBitsToFloat((floatBitsToInt(channels.weight_scales) + 0x1000) & ~0x1FFF)"
  depthwise_plain)
qc_add_mutant(scale-loses-8-bits "the output's inverse scale loses its last eight bits" conv/epilogue.glsl
  "* target.inverse_scale" "* intBitsToFloat(floatBitsToInt(target.inverse_scale) & ~0xFF)"
  pointwise_plain_image)

# ---- Size ----
qc_add_mutant(group-index-16-bits "the workgroup's index keeps 16 bits" include/dispatch.glsl
  "return group_index() *" "return (group_index() & 0xFFFFu) *" repack)
qc_add_mutant(index-in-float "an element's index keeps 24 bits, as in fp32" include/source.glsl
  "int index = element_index(SOURCE_LAYOUT, source, at)"
  "int index = element_index(SOURCE_LAYOUT, source, at); index &= ~(index >> 24)" unpack)
qc_add_mutant(row-index-16-bits "a row's number keeps 16 bits" conv/tile.glsl
  "at.w = row / target.sizes.y" "at.w = (row & 0xFFFF) / target.sizes.y; row = row < end_row ? row & 0xFFFF : row"
  direct_dot direct_plain)
qc_add_mutant(tall-weights-wrap "weights past 4096 rows wrap around, as if in an image" conv/tile.glsl
  "weight_blocks[(channel >> 2) *" "weight_blocks[((channel >> 2) & 4095) *"
  pointwise_dot pointwise_plain)

# ---- State ----
qc_add_mutant(output-accumulated "the output is added to what its buffer held" layout/repack.comp
  "#include \"include/target.glsl\"\n\nvoid main() {\n    uint word = thread_index();\n    ivec4 at = position_of(TARGET_LAYOUT, target, word);\n    if (contains(target, at)) {\n        target_words[word] ="
  "layout(binding = 1, std430) buffer Target {\n    int target_words[];\n};\n\nvoid main() {\n    uint word = thread_index();\n    ivec4 at = position_of(TARGET_LAYOUT, target, word);\n    if (contains(target, at)) {\n        target_words[word] |="
  repack)
qc_add_mutant(size-from-buffer "the bound is taken from the buffer's size, not the tensor's"
  layout/unpack.comp
  "first >= uint(target.sizes.w * target.strides.w)" "word >= uint(target_words.length())" unpack)
qc_add_mutant(padding-lanes-read "padding lanes are taken to hold 0" conv/direct.comp
  "load_weights(at.z, k) & mask" "(load_weights(at.z, k) | (c + 4 > group_inputs ? 1 << 24 : 0)) & mask"
  direct_plain)

# ---- Layouts ----
qc_add_mutant(same-layout-assumed "add reads b in a's layout" add/add.comp
  "word_index(OTHER_LAYOUT, other, at)" "word_index(SOURCE_LAYOUT, source, at)" add)
qc_add_mutant(scale-in-wrong-lane "two lanes swap their weight scales" conv/epilogue.glsl
  "* channels.weight_scales" "* channels.weight_scales.xywz" direct_plain)
qc_add_mutant(block-transposed "4h4w has its rows and columns of a block mixed up" include/tensor.glsl
  "(at.x >> 2) * 4 + (at.y & 3)" "(at.x >> 2) * 4 + ((at.y & 1) << 1 | (at.y & 2) >> 1)" unpack)
qc_add_mutant(half-lanes-swapped "the two fp16 values of a word are swapped" quantize/quantize.comp
  "pair.x : pair.y" "pair.y : pair.x" quantize_buffer)

# ---- The tuned kernels ----
qc_add_mutant(split-depth-loses-a-slice "the last slice of a split K is not added" fast/store_tile.glsl
  "slice < SLICES" "slice < SLICES - 1" implicit_dot)
qc_add_mutant(stage-overwritten-early "a step of K is staged while the last is still being read"
  fast/implicit.comp
  "multiply_step();\n        barrier();" "multiply_step();" implicit_dot)
qc_add_mutant(wide-load-pads-with-zero "a 16-byte load outside the image gives 0" fast/load_packed.glsl
  "next_pixels[turn] = ivec4(source.zero_word)" "next_pixels[turn] = ivec4(0)" implicit_dot)
qc_add_mutant(folded-ties-away "the folded epilogue takes ties away from zero" fast/finish.glsl
  "roundEven(steps)" "sign(steps) * floor(abs(steps) + 0.5)" nchw_dot)
qc_add_mutant(sliding-rows-undilated "the sliding window ignores the dilation of its rows" fast/sliding.comp
  "ivec4(0, 1, 2, 3) * dilation.y" "ivec4(0, 1, 2, 3)" sliding_dot)
qc_add_mutant(float-sums-in-fp16 "a float conv keeps its sums at fp16's precision" fast/multiply_threads.glsl
  "return sum + left.x" "return intBitsToFloat(floatBitsToInt(sum) & ~0x1FFF) + left.x" nchw_f16)

# ---- Transposed convs ----
qc_add_mutant(deconv-rows-misplaced "a row and the top pad are each divided by the stride on their own"
  deconv/landing.glsl
  "landing.from[axis] = from"
  "landing.from[axis] = axis == 0 ? from : divide_down(distance - window.pad.y, stride) + divide_down(window.pad.y, stride)"
  deconv_plain)
qc_add_mutant(deconv-pad-in-strides "the left pad is rounded down to whole strides" deconv/landing.glsl
  "+ window.pad[axis]" "+ (axis == 0 ? divide_down(window.pad.x, stride) * stride : window.pad.y)" col2im)
qc_add_mutant(deconv-window-not-flipped "a transposed window is walked in the direction of a conv's"
  deconv/col2im.comp
  "tap.y * window.taps.x + tap.x" "(window.taps.y - tap.y) * window.taps.x - 1 - tap.x" col2im)
qc_add_mutant(deconv-output-padding-lost "the rows that output padding adds get no taps" deconv/landing.glsl
  "    return landing;"
  "    int added = target.sizes.y + 2 * window.pad.y - (source.sizes.y - 1) * window.stride.y - (window.taps.y - 1) * window.dilation.y - 1;\n    if (added < window.stride.y && position.y >= target.sizes.y - added) landing.first_tap = window.taps;\n    return landing;"
  deconv_plain)
qc_add_mutant(deconv-border-zero-point "at the border, the zero point is taken out for taps that did not land"
  conv/taps.glsl
  "repeat_byte(source.zero_point)" "0" deconv_plain)
qc_add_mutant(deconv-sums-of-first-phase "every row takes out the zero point for the first row's taps"
  deconv/direct.comp
  "landing.first_tap.y * first_taps + " "" deconv_plain)
qc_add_mutant(deconv-holes-corrected "an output with no tap has the zero point taken out all the same"
  deconv/direct.comp
  "if (!has_taps(landing))" "if (false)" deconv_plain)
qc_add_mutant(deconv-taps-a-stride-apart "the taps that land are taken to lie a stride apart, even if dilated"
  deconv/landing.glsl
  "tap.x += tap_step.x" "tap.x += window.stride.x" deconv_plain)
qc_add_mutant(deconv-rows-undilated "the rows of a dilated window come from neighbouring inputs"
  deconv/landing.glsl
  "from.y - source_step.y" "from.y - 1" col2im)
qc_add_mutant(col2im-overwrites "where taps overlap, col2im keeps the last product alone" deconv/col2im.comp
  "sums += ivec4(" "sums = ivec4(" col2im)

# ---- uint8, clamps and fixed point ----
qc_add_mutant(uint8-sign-extended "uint8 values are widened as int8" include/bytes.glsl
  "int(bitfieldExtract(uint(word), offset, 8))" "bitfieldExtract(word, offset, 8)"
  uint8_plain dequantize_uint8)
qc_add_mutant(uint8-saturates-at-127 "a uint8 result saturates where an int8 does" include/quantize.glsl
  "0, 255)" "0, 127)" quantize_uint8)
qc_add_mutant(weight-zero-point-of-first-lane "four filters share the first one's zero point"
  conv/integer_bias.comp
  "channels.weight_zero_points & mask" "channels.weight_zero_points.x & mask" uint8_plain)
qc_add_mutant(input-sum-takes-padding "the sum of the inputs takes in the lanes past a group's end"
  conv/integer_bias.comp
  "inputs, ones)" "inputs, 0x01010101)" uint8_plain)
qc_add_mutant(clamp-from-zero-point "a lower bound is never below the zero point" add/clamp.comp
  "steps.x, steps.y" "bounds.y - bounds.x < 255 ? clamp(0.0, steps.x, steps.y) : steps.x, steps.y"
  add_clamp)
qc_add_mutant(narrowed-before-clamp "a result keeps 16 bits before it is clamped" conv/integer_bias.comp
  "channels.exponents), steps.x" "channels.exponents) << 16 >> 16, steps.x" twice_plain)
qc_add_mutant(batch-always-broadcast "a b that is broadcast at all gives only its first image" add/clamp.comp
  "min(at, other.sizes - 1)" "min(at, other.sizes - 1) * ivec4(1, 1, 1, other.sizes == target.sizes)"
  add_clamp)
qc_add_mutant(high-product-truncated "the high product is not rounded" include/fixed_point.glsl
  "uvec4(1u << 30)" "uvec4(0)" twice_plain)
qc_add_mutant(high-product-loses-carry "the rounding of the high product carries no further than a word"
  include/fixed_point.glsl
  "high + ivec4(carry)" "high" twice_plain)
qc_add_mutant(shift-ties-upward "the rounding shift takes ties upward" include/fixed_point.glsl
  " + ivec4(lessThan(values, ivec4(0)))" "" twice_plain)
qc_add_mutant(left-shift-dropped "a factor of 1 or more loses its left shift" include/fixed_point.glsl
  " << max(exponents, 0)" "" twice_plain)
qc_add_mutant(multiplier-keeps-24-bits "a multiplier keeps 24 bits, as in fp32" include/fixed_point.glsl
  "imulExtended(values, multipliers," "imulExtended(values, multipliers & ~0x7F," twice_plain)

# ---- The patch kernels ----
qc_add_mutant(halo-undilated "the taps of a staged row lie side by side, whatever the dilation"
  patch/multiply.glsl
  "tap * dilation.x" "tap" patch_sliced NEEDS COOPERATIVE_MATRIX)
qc_add_mutant(halo-unstaged "the pixels after a tile's last are not staged" patch/load.glsl
  "if (has_row(turn, PIXEL_ROWS)) {\n            stage_quad" "if (has_row(turn, TILE_PIXELS)) {\n            stage_quad"
  patch_packed NEEDS COOPERATIVE_MATRIX)
qc_add_mutant(halo-wraps "a tap to the left of the image reads the row before" patch/load.glsl
  "uint(corner.x) >= uint(source.sizes.x)" "(corner.x >= source.sizes.x || corner.z < 0)"
  patch_sliced NEEDS COOPERATIVE_MATRIX)
qc_add_mutant(overlapped-step-repeated "the loop that overlaps its loads fetches one step twice"
  patch/multiply.glsl
  "fetch_step(quad + STEP_QUADS)" "fetch_step(quad)" patch_packed NEEDS COOPERATIVE_MATRIX)
qc_add_mutant(deep-turn-repeated "a step of more than two turns multiplies its second one again"
  patch/multiply.glsl
  "load_turn(1, turn + 1)" "load_turn(1, 1)" patch_packed NEEDS COOPERATIVE_MATRIX)
qc_add_mutant(deep-set-overwritten "a turn is loaded over matrices that are still to be multiplied"
  patch/multiply.glsl
  "load_turn(0, turn);\n        multiply_rows(MATRICES_DOWN," "load_turn(1, turn);\n        multiply_rows(MATRICES_DOWN,"
  patch_sliced NEEDS COOPERATIVE_MATRIX)
qc_add_mutant(packed-borrow-kept "a negative byte of a packed word borrows from the next"
  patch/store_words.glsl
  "const int signs = 0x80808080" "const int signs = 0x80808000" patch_packed NEEDS COOPERATIVE_MATRIX)
qc_add_mutant(packed-tail-overrun "the last, partial quad of a pixel is written whole"
  patch/store_words.glsl
  "i < min(count, 4)" "i < 4" patch_packed NEEDS COOPERATIVE_MATRIX)
qc_add_mutant(plane-taken-aligned "each plane of NCHW is taken to start on a word" patch/interleave.comp
  "uint shift = first % 4 * 8" "uint shift = 0" interleave NEEDS COOPERATIVE_MATRIX)
qc_add_mutant(float-halo-short "the second pixel after a tile repeats the first" patch/floats.comp
  "TILE_PIXELS + int(thread % 2)" "TILE_PIXELS" patch_f16 NEEDS STORAGE_16BIT)
