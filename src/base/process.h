/* Runs another program, without a shell, and feeds it through a pipe. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

typedef struct sn_process sn_process;

/* Every file that PATH lets the name stand for, in order. Folders that depend on the working one are left out. */
sn_text_list sn_executable_places(sn_arena *arena, const char *name);

/* The first of those that can be run, or NULL. */
const char *sn_find_executable(sn_arena *arena, const char *name);

/* The first word is the program's path, and NULL follows the last. If it still runs when the arena is freed, it is
 * killed. What it prints is kept for the errors. */
sn_process *sn_process_start(sn_arena *arena, const char *const *words, sn_error *err);

/* Fails if the program has stopped reading, and then it has ended. */
bool sn_process_feed(sn_process *process, sn_bytes bytes, sn_error *err);

/* Ends its input and waits for it. Fails unless it exits with status 0. */
bool sn_process_finish(sn_process *process, sn_error *err);
