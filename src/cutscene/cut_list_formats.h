/* The two formats behind cut_list.h. Their errors leave the path to it. */
#pragma once

#include "cutscene/cut_list.h"

bool sn_edl_read(sn_arena *arena, const char *text, sn_cut_list *list, sn_notes *notes, sn_error *err);
bool sn_edl_write(const sn_cut_list *list, sn_buffer *out, sn_notes *notes, sn_error *err);
bool sn_otio_read(sn_arena *arena, sn_bytes text, sn_cut_list *list, sn_notes *notes, sn_error *err);
void sn_otio_write(const sn_cut_list *list, sn_buffer *out);

/* Lays a cut over the list, hiding what lay there. One without a shot is black, and only hides. */
bool sn_cut_list_overlay(sn_arena *arena, sn_cut_list *list, sn_listed_cut cut, sn_error *err);

/* An editor's clip is usually named after its movie: 1010.mp4 is shot 1010. */
const char *sn_shot_of_clip(sn_arena *arena, const char *name);
