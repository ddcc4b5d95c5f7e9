/* Runs a level on the runtime with scripted triggers, and records what happens. */
#pragma once

#include "setpiece/level/level.h"

typedef struct sn_cued_trigger {
    int trigger; /* its row */
    sn_ticks time;
} sn_cued_trigger;

typedef struct sn_script {
    SN_LIST(sn_cued_trigger) triggers; /* by time */
    bool is_ai;
    sn_ticks length; /* 0 to go on until all that is no loop has come to rest */
    sn_rate rate;
} sn_script;

/* Adds {"time", "event", "path", ..} to `log` for each event. Unless `scene` is NULL, it gains the animations and the
 * debris, and its one take shows them on every frame. */
bool sn_rehearse(const sn_level *level, const sn_script *script, json_t *log, sn_scene *scene, sn_error *err);
