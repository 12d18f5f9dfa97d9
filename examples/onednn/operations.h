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
    const char *implementation; // oneDNN's name for the code that it chose
};

// Both throw dnnl::error.
operation make_conv(dnnl::stream &stream, const qc_stage &stage);
operation make_conversion(dnnl::stream &stream, const qc_stage &stage);

#endif
