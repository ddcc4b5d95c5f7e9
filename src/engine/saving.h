/* Works out which files a job writes, and keeps them from harming those that it read. */
#pragma once

#include "base/map.h"
#include "engine/job.h"

/* What a step made that is no scene. */
typedef struct sn_product {
    sn_bytes content, picture;
    sn_product_parts parts;
} sn_product;

/* The output, then what goes beside it: the format's own side files, the events file and the steps' products.
 * `products` has an entry for each step. */
bool sn_job_encode(sn_arena *arena, const sn_job *job, const sn_document *document, const sn_product *products,
                   sn_notes *notes, sn_file_list *files, sn_error *err);

/* The files that a job has read, to be found under any spelling. */
typedef struct sn_input_index {
    const sn_inputs *inputs;
    sn_map by_serial;
} sn_input_index;

sn_input_index sn_index_inputs(const sn_inputs *inputs);

/* Fails if a file would replace an input that the user did not name as the output, or if a link would take a
 * side file out of the output's folder. A side file that is an input
 * with the very same content leaves the list instead. */
bool sn_job_protect_inputs(const sn_job *job, const sn_input_index *known, sn_file_list *files, sn_error *err);
