/* What the fuzz targets share. */
#pragma once

#include "base/buffer.h"

/* libFuzzer's side. A target defines the first two. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Parts an input into a file and the content of every file that it names. */
#define FUZZ_NEIGHBOUR_MARK "\n=neighbour=\n"

/* Runs `work` on a terminated copy of the input, in an arena small enough that running out is tried too. */
void fuzz_run(const uint8_t *data, size_t size, void (*work)(sn_arena *arena, sn_bytes input));

/* Loads a file, evaluates it, and saves it in every format, unedited and edited. Aborts if what was saved does not
 * load again. */
void fuzz_exercise_file(sn_arena *arena, sn_bytes input);

/* Mutations that keep a file's syntax, so that most inputs get past the parser. They return the new size. */
size_t fuzz_mutate_text(uint8_t *data, size_t size, size_t room, uint64_t seed);
size_t fuzz_mutate_records(uint8_t *data, size_t size, size_t room, uint64_t seed);

/* One of the numbers at which arithmetic tends to break, as text. */
const char *fuzz_awkward_number(uint64_t *seed);
