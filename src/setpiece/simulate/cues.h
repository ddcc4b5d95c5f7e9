/* What a model has planned: blasts, releases, launches and keyed paths. */
#pragma once

#include "setpiece/simulate/chunks.h"
#include "setpiece/simulate/collapse.h"

/* A blow is taken to last this many seconds, so what breaks does not depend on the length of a step. */
#define SN_BLOW_SECONDS 0.03

/* Carries out what is due after `since` and up to `until`. */
void sn_play_cues(sn_wreck *wreck, double since, double until, sn_collapse *record);

double sn_last_cue(const sn_sim_model *model);

sn_rigid_move sn_move_on_path(const sn_sim_model *model, int index, double time); /* of that piece */

/* Puts a driven chunk where its path is at `time`, with the velocity that it has over the next `seconds`. */
void sn_drive_chunk(sn_wreck *wreck, sn_chunk *chunk, double time, double seconds);

/* These serve the steps too. The first adds a blow at a place in the world to a piece's fresh load. */
void sn_load_piece(sn_wreck *wreck, int piece, sn_vec3 impulse, sn_vec3 place);
void sn_unbond_piece(sn_wreck *wreck, int piece);
void sn_divide_cracked(sn_wreck *wreck, sn_collapse *record);
void sn_snap_joint(sn_wreck *wreck, int joint, sn_collapse *record);
