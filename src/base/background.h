/* A program that runs beside this one, and whose words are fetched now and then. Nothing here waits for it. */
#pragma once

#include "base/buffer.h"

typedef struct sn_background sn_background;

/* `words` are as for sn_process_start. It is killed, with all that it started, when the arena is freed. */
sn_background *sn_background_start(sn_arena *arena, const char *const *words, sn_error *err);

/* Adds what it has printed since the last call. Returns false once it has ended and all of that has been added. */
bool sn_background_listen(sn_background *program, sn_buffer *output, sn_buffer *errors);

/* After its end: whether it exited with status 0. */
bool sn_background_passed(const sn_background *program);

/* Asks it to end, as Ctrl-C would; or gives it no choice. */
void sn_background_stop(const sn_background *program, bool by_force);
