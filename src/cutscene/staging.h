/* A scene that is being put together: each role's rig is in it once, and plays what shots give it. */
#pragma once

#include "base/unique.h"
#include "cutscene/shot.h"
#include "rig/puppet/luggage.h"

typedef struct sn_staging {
    sn_scene *scene;
    sn_notes *notes;
    sn_reel *reel;
    sn_asset_list cast;
    SN_LIST(sn_event) events;
    bool allows_other_joints; /* than a member has had so far */
    bool hides_spare_meshes;  /* a member's meshes that the asset it plays lacks */
    sn_names_in_use rigs;
    sn_copies copies;
} sn_staging;

/* `cast` is what the scene holds already. */
sn_staging sn_staging_on(sn_scene *scene, sn_asset_list cast, sn_notes *notes);

/* An empty scene in the other's space and at its rate. */
sn_staging sn_staging_like(sn_arena *arena, const sn_scene *other, sn_notes *notes);

/* Adds a member without nodes, and returns its index. It gets another namespace if a member has that one. */
int sn_staging_join(sn_staging *stage, sn_tag tag);

/* Gives the member whatever nodes of the asset it lacks, and returns the partner of each of the asset's.
 * Returns NULL if the two have different skeletons. */
const int *sn_staging_dress(sn_staging *stage, int member, const sn_scene *scene, const sn_asset *asset, sn_error *err);

/* Dresses the member, and has it do from frame `at` what the asset does in the shot, events included. */
bool sn_staging_play(sn_staging *stage, int member, const sn_shot *shot, const sn_asset *asset, int64_t at,
                     sn_error *err);

/* Takes over the shot's events that belong to none of its assets. */
void sn_staging_play_loose_events(sn_staging *stage, const sn_shot *shot, int64_t at);

/* Has every node do what it does in a shot of this same scene. */
void sn_staging_replay(sn_staging *stage, const sn_shot *shot, int64_t at);

void sn_staging_hide(sn_staging *stage, int member, sn_frame_range frames);

/* Gives the take all that was played, in place of what it had, and no cuts. */
void sn_staging_finish(sn_staging *stage, sn_take *take, sn_frame_range frames, bool keys_all);

/* Replaces only the members' tracks in a take that is footage, and adds to its events. */
void sn_staging_finish_beside(sn_staging *stage, sn_take *take);

/* A scene with only that asset, under the tag, and a take in which it starts at frame `at`. */
bool sn_staging_alone(sn_arena *arena, const sn_shot *shot, const sn_asset *asset, sn_tag tag, int64_t at,
                      sn_notes *notes, sn_staging *out, sn_error *err);
