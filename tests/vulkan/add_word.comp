#version 450

layout(local_size_x_id = 0) in;
layout(constant_id = 3) const uint FACTOR = 1;
layout(binding = 0) buffer Words {
    uint words[];
};
layout(push_constant) uniform Push {
    uint addend;
};

void main() {
    words[gl_GlobalInvocationID.x] += FACTOR * addend;
}
