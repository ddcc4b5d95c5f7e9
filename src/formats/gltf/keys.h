/* Writes the curves of one property as the accessors of a sampler. */
#pragma once

#include "formats/gltf/path.h"
#include "formats/gltf/write.h"

/* How one take's times go into the file. */
typedef struct sn_gltf_clock {
    const sn_take *take;
    sn_ticks zero; /* the time that the file calls 0 */
    sn_map inputs; /* accessors by the pointer to their times */
} sn_gltf_clock;

/* One number of a property: an axis, or the weight of one morph. */
typedef struct sn_gltf_column {
    const sn_curve *curve; /* or NULL */
    double constant;
} sn_gltf_column;

typedef struct sn_gltf_keys {
    sn_gltf_path path;
    int width;
    sn_gltf_column *columns;
    bool spans_take; /* add keys at the take's ends if there are none */
    bool is_switch;  /* on or off: bytes, and always in steps */
} sn_gltf_keys;

/* Adds a sampler to the list. The columns may be replaced. */
bool sn_gltf_write_sampler(sn_gltf_writer *writer, sn_gltf_clock *clock, sn_gltf_keys keys, json_t *samplers,
                           sn_error *err);
