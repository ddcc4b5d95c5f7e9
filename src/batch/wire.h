/* The bytes of records, and of the messages between a batch and its workers. Numbers are 64 bits, little-endian, and a
 * text ends with a zero byte. A list of stamps is a count, and then for each: found, size, hash, time and path. */
#pragma once

#include "batch/recipe.h"
#include "engine/stamp.h"

enum { SN_WIRE_NUMBER_BYTES = 8 };

/* A batch sends a job: the recipe's fingerprint, the input and the output. Each message from a worker starts with one
 * of these. */
typedef enum sn_worker_message {
    SN_WORKER_READY,    /* the fingerprint of the recipe as it has read it */
    SN_WORKER_PROGRESS, /* thousandths of the job */
    SN_WORKER_CLAIM,    /* stamps of the files that it is about to write; the answer is a text, empty if it may */
    SN_WORKER_DONE,     /* stamps of inputs and outputs, notes, the error or an empty text, and the results */
} sn_worker_message;

enum { SN_WORKER_PROGRESS_STEPS = 1000 };

typedef struct sn_wire_reader {
    const uint8_t *at, *end;
    bool failed;
} sn_wire_reader;

sn_wire_reader sn_wire_open(sn_bytes bytes);
uint64_t sn_wire_number(sn_wire_reader *reader);
const char *sn_wire_text(sn_wire_reader *reader); /* borrowed from the bytes */

void sn_wire_add_number(sn_buffer *out, uint64_t number);
void sn_wire_add_text(sn_buffer *out, const char *text);

/* Paths are stored as seen from the recipe's folder, or as they are if `recipe` is NULL. Those read are copies. */
sn_stamp_list sn_wire_stamps(sn_arena *arena, sn_wire_reader *reader, const sn_recipe *recipe);
void sn_wire_add_stamps(sn_buffer *out, const sn_stamp_list *stamps, const sn_recipe *recipe);
