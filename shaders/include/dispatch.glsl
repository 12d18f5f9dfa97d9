// The local size comes from constants 0 to 2. A long line of workgroups arrives folded into rows,
// and may end in groups that have nothing to do.

layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;

uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint thread_index() {
    return group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
}
