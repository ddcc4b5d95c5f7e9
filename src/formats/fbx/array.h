/* The arrays of records, inflated when they are asked for. */
#pragma once

#include "formats/fbx/record.h"

/* Start one as {.arena = scratch}. */
typedef struct sn_fbx_inflater {
    sn_arena *arena;
    struct libdeflate_decompressor *decompressor;
    uint8_t *room;
    size_t room_size;
} sn_fbx_inflater;

/* An array's items, unaligned. They last until the next call. */
bool sn_fbx_inflate(sn_fbx_inflater *inflater, sn_fbx_value array, const uint8_t **items, sn_error *err);

typedef struct sn_fbx_array {
    int count;
    union {
        void *items;
        int *ints;
        int64_t *longs;
        float *floats;
        double *doubles;
    };
} sn_fbx_array;

/* Copies the array in a child of `parent` into the arena, as type i, l, f or d, whichever type it has there.
 * Without such a child the array is empty. */
bool sn_fbx_read_array(sn_fbx_inflater *inflater, sn_arena *arena, const sn_fbx_record *parent, const char *name,
                       char type, sn_fbx_array *out, sn_error *err);
