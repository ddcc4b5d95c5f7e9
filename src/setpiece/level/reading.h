/* What the parts of reading a level share. For this folder only. */
#pragma once

#include "setpiece/level/level.h"

#define SN_LONGEST_SECONDS 86400.0

/* `node` is SN_NONE for the level itself. */
void sn_level_error(sn_level *level, int node, const char *format, ...) SN_PRINTF(3);
void sn_level_warning(sn_level *level, int node, const char *format, ...) SN_PRINTF(3);

/* These read a member that may be missing. A wrong one is a problem of the node, and gives the usual value. */
double sn_level_number(sn_level *level, int node, const json_t *object, const char *key, double usual, double least,
                       double most);
sn_ticks sn_level_time(sn_level *level, int node, const json_t *object, const char *key, double usual);
bool sn_level_flag(sn_level *level, int node, const json_t *object, const char *key, bool usual);
const char *sn_level_text(sn_level *level, int node, const json_t *object, const char *key, bool required);
sn_vec3 sn_level_vector(sn_level *level, int node, const json_t *object, const char *key, double usual);

/* `keys` are parted by spaces. */
bool sn_level_check_keys(sn_level *level, int node, const json_t *object, const char *keys);

/* Adds a node that holds nothing, and returns it; SN_NONE if the id is wrong. */
int sn_level_add_node(sn_level *level, sn_rt_thing thing, int parent, const char *id, const char *holder,
                      const json_t *stated);

/* A path is looked for in the scope, and then in each that holds it. Failing is a problem of `node`. */
int sn_level_find(sn_level *level, int node, int scope, const char *path);

/* The stages of an animation whose pack is open, and after it an entry for each event of its actions. */
void sn_level_read_stages(sn_level *level, int node);

/* Once all nodes are there: parameters with their overrides, the bones that entries ride on, and triggers' links. */
void sn_level_link(sn_level *level);

void sn_level_check_stages(sn_level *level);
void sn_level_check_budgets(sn_level *level);
