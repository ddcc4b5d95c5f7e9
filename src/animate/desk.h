/* What the animator's operations share: a scene with its rigs bound, and the loop over its takes. */
#pragma once

#include "op/layer_choice.h"
#include "op/node_choice.h"
#include "op/take_choice.h"
#include "rig/puppet/troupe.h"

/* What one of the scene's nodes is to a rig. */
typedef struct sn_part_played {
    const sn_puppet *puppet; /* NULL for a node of no rig */
    int control;             /* the rig's node, or SN_NONE for a joint, a frame or the group, which the rig keys */
    sn_int_list attributes;  /* the rig's, of this control */
} sn_part_played;

typedef struct sn_desk {
    sn_step *step;
    sn_scene *scene;
    sn_troupe troupe;
    sn_part_played *parts; /* for each node */
    const char **labels;   /* as sn_scene_node_labels */
} sn_desk;

bool sn_desk_open(sn_step *step, sn_text_list rig_files, sn_desk *out, sn_error *err);

static inline bool sn_desk_is_control(const sn_desk *desk, int node) {
    return desk->parts[node].puppet && desk->parts[node].control != SN_NONE;
}

/* Whether a rig would overwrite its keys. */
static inline bool sn_desk_is_driven(const sn_desk *desk, int node) {
    return desk->parts[node].puppet && desk->parts[node].control == SN_NONE;
}

/* As sn_choose_nodes, less the nodes that a rig drives; it fails if those are all. With no names it gives every other
 * node that is a control, a joint or a camera, or has keys, attributes or blend shapes. */
bool sn_desk_choose(const sn_desk *desk, sn_text_list names, const char *sets_file, sn_int_list *out, sn_error *err);

/* One take under way. */
typedef struct sn_sitting {
    const sn_desk *desk;
    sn_arena *scratch;
    sn_take *take;
    int layer;
    json_t *entry; /* the take's, in the result */
    bool edited;   /* set it to have the rigs evaluated again */
} sn_sitting;

typedef bool sn_sitting_work(sn_sitting *sitting, void *context, sn_error *err);

/* Works on the chosen takes; with no names, on those that have the layer and hold something. The result gets "fps", and
 * "takes" with the name of each. */
bool sn_desk_each_take(const sn_desk *desk, sn_text_list takes, const char *layer, sn_sitting_work *work, void *context,
                       sn_error *err);

json_t *sn_desk_names(const sn_desk *desk, sn_int_list nodes); /* a new reference */

/* For describing results. */
const char *sn_result_text(const json_t *object, const char *key);
double sn_result_number(const json_t *object, const char *key);
const char *sn_names_in_words(sn_arena *arena, const json_t *names, int most);
