/* How a batch is spread over machines. */
#pragma once

#include "op/options.h"

typedef struct sn_shard {
    int number, count;      /* from 1; both 0 for a whole run */
    const char *assignment; /* a file that lists its clips, in place of every count-th; or NULL */
} sn_shard;

typedef struct sn_slurm_settings {
    int shards, retries;  /* SN_NONE where not given */
    sn_text_list options; /* for sbatch */
} sn_slurm_settings;

typedef struct sn_farm_settings {
    sn_shard shard;
    bool uses_slurm;
    sn_slurm_settings slurm;
    sn_text_list shard_words; /* for Slurm: the command that runs the same batch on a node, but for the shard */
} sn_farm_settings;

extern const sn_option_group sn_farm_options;

/* Fills all but `shard_words`. */
bool sn_farm_settings_read(sn_arena *arena, const sn_arguments *flags, sn_farm_settings *out, sn_error *err);

/* Fills what is not given from a project's "slurm", which may be NULL, and then with defaults. */
bool sn_slurm_settings_complete(sn_arena *arena, const json_t *section, sn_slurm_settings *settings, sn_error *err);
