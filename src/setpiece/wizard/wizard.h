/* What the parts of `setpiece import` share. For this folder only. */
#pragma once

#include "setpiece/wizard/draft.h"

typedef struct sn_import_options {
    const char *level, *rules;
    bool apply;
    const char *replace;
    sn_text_list renames;
    bool retime;

    const char *id;
    sn_numbers position, rotation;
    double scale, speed;
    sn_text_list triggers;
    sn_numbers trigger_at, trigger_size;
    double approach;

    const char *name, *folder;
    sn_text_list clips;
    bool stages, autoplay;
    bool repeatable, ai_can_trigger, route_changing, opens_shortcut;
    int power_level;
} sn_import_options;

typedef struct sn_wizard {
    sn_step *step;
    sn_arena *arena;
    const sn_import_options *options;
    sn_draft *draft;
    const sn_scene *asset;
    sn_pack pack;
    sn_level before;
} sn_wizard;

/* Each drafts its edits, and adds to the step's result. */
bool sn_wizard_place(sn_wizard *w, sn_error *err);
bool sn_wizard_replace(sn_wizard *w, sn_error *err);

/* A new set piece with its timeline. They name the triggers of the placement `id`. */
bool sn_wizard_create(sn_wizard *w, const char *setpiece_path, const char *name, const char *id, sn_error *err);

/* Fails if the options ask for something that the set piece, which exists, does not have. */
bool sn_wizard_check_reuse(const sn_wizard *w, const sn_level *level, int node, sn_error *err);

/* Gives a placement its triggers, and its `instance` the overrides that make its events name them. */
bool sn_wizard_add_triggers(sn_wizard *w, const sn_level *level, int piece, json_t *instance, sn_error *err);

/* Stages count from 0. */
const char *sn_wizard_trigger_id(const sn_wizard *w, const char *id, int stage);

/* New references: the asset's path as the file `holder` states it, and numbers with few digits. */
json_t *sn_wizard_asset_path(const sn_wizard *w, const char *holder);
json_t *sn_wizard_seconds(sn_ticks time);
json_t *sn_wizard_vector(sn_vec3 vector);

bool sn_wizard_same_file(sn_arena *arena, const char *a, const char *b);

/* The last part of its path. */
const char *sn_wizard_id_of(const sn_level_node *node);
