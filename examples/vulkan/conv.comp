#version 450
// Any int8 conv, from NHWC to NHWC with OHWI weights. A thread makes the four outputs of one word.

layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer Input {
    int input_words[];
};
layout(std430, binding = 1) readonly buffer Weights {
    int weight_words[];
};
layout(std430, binding = 2) writeonly buffer Output {
    int output_words[];
};
layout(std430, binding = 3) readonly buffer Channels {
    vec2 scale_and_bias[];
};

struct Axis {
    int inputs, outputs, taps, stride, dilation, pad;
};

layout(push_constant) uniform Parameters {
    Axis height, width;
    int input_channels, output_channels, groups, output_count;
    int input_zero_point, output_zero_point, least_output;
    float inverse_scale;
};

int input_at(int index) {
    return bitfieldExtract(input_words[index / 4], index % 4 * 8, 8);
}

int weight_at(int index) {
    return bitfieldExtract(weight_words[index / 4], index % 4 * 8, 8);
}

int accumulate(int image, int row, int column, int channel) {
    int depth = input_channels / groups;
    int first_input = channel / (output_channels / groups) * depth;
    int sum = 0;
    for (int tap = 0; tap < height.taps * width.taps; tap++) {
        int y = row * height.stride + tap / width.taps * height.dilation - height.pad;
        int x = column * width.stride + tap % width.taps * width.dilation - width.pad;
        if (y < 0 || y >= height.inputs || x < 0 || x >= width.inputs) {
            continue;
        }
        int pixel = ((image * height.inputs + y) * width.inputs + x) * input_channels + first_input;
        int weights = (channel * height.taps * width.taps + tap) * depth;
        for (int k = 0; k < depth; k++) {
            sum += (input_at(pixel + k) - input_zero_point) * weight_at(weights + k);
        }
    }
    return sum;
}

int output_at(int index) {
    int channel = index % output_channels;
    int pixel = index / output_channels;
    int row = pixel / width.outputs;
    int sum =
        accumulate(row / height.outputs, row % height.outputs, pixel % width.outputs, channel);
    float real = float(sum) * scale_and_bias[channel].x + scale_and_bias[channel].y;
    // Clamped as a float: converting one that is out of range is undefined.
    float code = roundEven(real * inverse_scale) + float(output_zero_point);
    return int(clamp(code, float(least_output), 127.0));
}

void main() {
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    int word = int(group * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
    if (4 * word >= output_count) {
        return;
    }
    int bytes = 0;
    for (int lane = 0; lane < min(4, output_count - 4 * word); lane++) {
        bytes = bitfieldInsert(bytes, output_at(4 * word + lane), 8 * lane, 8);
    }
    output_words[word] = bytes;
}
