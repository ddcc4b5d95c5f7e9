/* What link.c asks of the system. A worker leads a group, and its standard input is a pipe that goes both ways. */
#pragma once

#include "base/spawn.h"

#define SN_NOT_A_WORKER "only a batch can start a worker"

/* For the parent: tells the worker that no more will come, and waits that long for it to exit. */
void sn_hang_up(sn_handle *pipe, const sn_child *worker, double patience);

/* For the worker: its end of the pipe, or SN_NO_HANDLE. From here on, its group ends when the parent does. */
sn_handle sn_bind_to_parent(sn_arena *arena, sn_error *err);

/* While it is held, that end waits. */
void sn_hold_group(bool is_held);
