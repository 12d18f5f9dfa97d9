/* The layers that networks are made of, on every kind of image, and with deep K and hostile data.
 */
#ifndef QC_CASES_WINDOW_LAYERS_H
#define QC_CASES_WINDOW_LAYERS_H

#include "cases/generator.h"

void qc_window_generate_layers(qc_generator *generator, const qc_kernel *kernel);

#endif
