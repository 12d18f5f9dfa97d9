#include "reports/results/pairing.h"

#include "reports/results/slug.h"
#include "reports/results/wording.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* What two results may have in common. */
enum {
    MODEL = 1 << 0, /* the device's name, without brackets and versions */
    BACKEND = 1 << 1,
    DRIVER = 1 << 2,
    LABEL = 1 << 3,
    VERSION = 1 << 4, /* the driver's version strings, and the device's whole name */
    BUILD = 1 << 5,   /* the driver's files */
    IDENTITY = MODEL | BACKEND | DRIVER | LABEL | VERSION
};

static bool same(const char *a, const char *b) {
    return strcmp(qc_or_empty(a), qc_or_empty(b)) == 0;
}

static unsigned in_common(const qc_header *a, const qc_header *b) {
    const qc_identity *first = a->device;
    const qc_identity *second = b->device;
    bool version = same(first->name, second->name) &&
                   same(first->driver_version, second->driver_version) &&
                   same(first->driver_info, second->driver_info);
    bool model = version || same(qc_slug_plain(first).text, qc_slug_plain(second).text);
    return (model ? MODEL : 0) | (same(a->backend_name, b->backend_name) ? BACKEND : 0) |
           (same(first->driver_name, second->driver_name) ? DRIVER : 0) |
           (same(a->label, b->label) ? LABEL : 0) | (version ? VERSION : 0) |
           (same(first->driver_hash, second->driver_hash) ? BUILD : 0);
}

bool qc_same_device(const qc_header *a, const qc_header *b) {
    return (in_common(a, b) & IDENTITY) == IDENTITY;
}

bool qc_same_driver_build(const qc_header *a, const qc_header *b) {
    return !a->device->driver_hash || !b->device->driver_hash ||
           same(a->device->driver_hash, b->device->driver_hash);
}

/* The devices of one run. */
typedef struct side {
    const qc_report *report;
    size_t *partners;
} side;

static side unpaired(const qc_report *report) {
    side devices = {report, qc_allocate(report->count, sizeof(size_t))};
    for (size_t i = 0; i < report->count; i++) {
        devices.partners[i] = SIZE_MAX;
    }
    return devices;
}

/* The unpaired devices that have `shared` in common with a header. */
typedef struct candidates {
    size_t count;
    size_t first;     /* by slug, which numbers like devices in the order of their run */
    size_t same_slug; /* or SIZE_MAX */
} candidates;

static candidates find_candidates(const side *among, const qc_header *like, unsigned shared) {
    candidates found = {0, SIZE_MAX, SIZE_MAX};
    const char *first_slug = NULL;
    for (size_t i = 0; i < among->report->count; i++) {
        const qc_header *header = &among->report->devices[i]->header;
        if (among->partners[i] != SIZE_MAX || (in_common(like, header) & shared) != shared) {
            continue;
        }
        if (!found.count++ || qc_text_compare_naturally(header->slug, first_slug) < 0) {
            found.first = i;
            first_slug = header->slug;
        }
        if (found.same_slug == SIZE_MAX && same(header->slug, like->slug)) {
            found.same_slug = i;
        }
    }
    return found;
}

static void pair(side *now, size_t index, side *old, size_t partner) {
    now->partners[index] = partner;
    old->partners[partner] = index;
}

static void pair_by(side *now, side *old, unsigned shared) {
    for (size_t i = 0; i < now->report->count; i++) {
        while (now->partners[i] == SIZE_MAX) {
            const qc_header *header = &now->report->devices[i]->header;
            const candidates own = find_candidates(now, header, shared);
            const candidates earlier = find_candidates(old, header, shared);
            bool unique = own.count == 1 && earlier.count == 1;
            /* Devices with one identity are told apart by their order alone. */
            if (unique || (earlier.count && (shared & IDENTITY) == IDENTITY)) {
                pair(now, own.first, old, earlier.first);
            } else if (earlier.same_slug != SIZE_MAX) {
                pair(now, i, old, earlier.same_slug);
            } else {
                break;
            }
        }
    }
}

size_t *qc_pair_devices(const qc_report *report, const qc_report *old) {
    /* The closest likeness first, so that an upgraded driver gets only what is left over. */
    static const unsigned rounds[] = {IDENTITY | BUILD,
                                      IDENTITY,
                                      MODEL | BACKEND | DRIVER | LABEL,
                                      MODEL | BACKEND | DRIVER | VERSION,
                                      MODEL | DRIVER | VERSION,
                                      MODEL | DRIVER,
                                      MODEL};
    side now = unpaired(report);
    side before = unpaired(old);
    if (report->count == 1 && old->count == 1) {
        pair(&now, 0, &before, 0);
    }
    for (size_t i = 0; i < QC_COUNT(rounds); i++) {
        pair_by(&now, &before, rounds[i]);
    }
    free(before.partners);
    return now.partners;
}
