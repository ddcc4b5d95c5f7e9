/* The events file beside a clip. It is where a BVH file's events live, and where the corrections of any clip outlast
 * its being exported again.
 *
 * Clips that differ in extension alone share its name. It is then the BVH file's, unless it says "clip": "walk.fbx". */
#pragma once

#include "engine/job.h"

/* Gives a document that was just read what the file beside it holds for it. */
bool sn_events_file_load(sn_inputs *inputs, sn_document *document, sn_notes *notes, sn_error *err);

/* Adds the file that goes beside a job's output, if it needs one. */
void sn_events_file_encode(sn_arena *arena, const sn_job *job, const sn_scene *scene, sn_notes *notes,
                           sn_file_list *files);

/* A job that rewrote the events file that it read is up to date with the new one. */
void sn_events_file_restamp(sn_outcome *outcome);
