// From a qconform stage to a oneDNN primitive, in the interface of oneDNN 2.
#ifndef OPERATIONS_H
#define OPERATIONS_H

#include <oneapi/dnnl/dnnl.hpp>
#include <qconform/backend.h>

static_assert(DNNL_VERSION_MAJOR == 2, "oneDNN 3 takes its scales in another way");

// It works in place on the stage's buffers.
struct operation {
    dnnl::primitive primitive;
    std::unordered_map<int, dnnl::memory> arguments;
    std::vector<dnnl::memory> buffers; // which some of the arguments lie in
    const char *implementation;        // oneDNN's name for the code that it chose
};

// Each throws dnnl::error.
using operation_maker = operation(dnnl::stream &stream, const qc_stage &stage);
operation_maker make_conv, make_deconv, make_matmul, make_inner_product, make_conversion;

#endif
