/* Cases by name, and all that can be told of one without running it. For users of this folder. */
#ifndef QC_CASES_CASES_H
#define QC_CASES_CASES_H

#include "cases/cost.h"
#include "cases/facets.h"
#include "cases/name.h"
#include "cases/shrink.h"
#include "cases/suites.h"
#include "cases/support.h"

#endif
