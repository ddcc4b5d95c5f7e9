/* Where a model was cut from its level. It is text in a property, which every later tool hands on. */
#pragma once

#include "geom/shell.h"
#include "scene/scene.h"

#define SN_ORIGIN_PROPERTY "setpiece_origin"

typedef struct sn_level_origin {
    sn_vec3 place;      /* of the model's own origin in the level, in canonical metres */
    sn_text_list nodes; /* the names and patterns that it was picked by */
    bool has_box;
    sn_box3 box;
} sn_level_origin;

const char *sn_origin_text(sn_arena *arena, const sn_level_origin *origin);

/* The text that some node of the scene has, or "". */
const char *sn_scene_origin_text(const sn_scene *scene);

bool sn_origin_parse(sn_arena *arena, const char *text, sn_level_origin *out, sn_error *err);
