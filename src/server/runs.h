/* Commands of sinew's own that run as processes, several at once, with their lines kept. Any thread may call these. */
#pragma once

#include "base/json.h"
#include "base/list.h"

typedef struct sn_runs sn_runs;

/* When the arena is freed, those that still run are cancelled, and waited for. */
sn_runs *sn_runs_new(sn_arena *arena);

/* `words` are those after the program's name; a route checks their paths against the fence first. Returns the run's
 * id, or 0 on failure. */
int sn_runs_start(sn_runs *runs, const char *title, sn_text_list words, sn_error *err);

/* Call it many times a second: it fetches what they have printed, and notices their ends. */
void sn_runs_tend(sn_runs *runs);

/* It gets a few seconds to end by itself. False if there is no such run. */
bool sn_runs_cancel(sn_runs *runs, int id);

/* New references: to one run with its lines from those on, or NULL if there is none; and to all, without lines. */
json_t *sn_run_to_json(sn_runs *runs, int id, int output_from, int log_from);
json_t *sn_runs_to_json(sn_runs *runs);
