/* The loop that the operations on takes share. */
#pragma once

#include "op/take_choice.h"

/* May add to `findings`, which go into the take's entry in the result. */
typedef bool sn_take_edit(sn_step *step, sn_take *take, const void *options, json_t *findings, sn_error *err);

/* Edits the chosen takes and summarizes them. With no names it passes over takes that hold nothing, such as the one
 * that many exporters put first, unless all are like that. */
bool sn_edit_takes(sn_step *step, sn_text_list names, sn_take_edit *edit, const void *options, sn_error *err);

/* The takes that sn_edit_takes would edit. */
bool sn_choose_takes_to_edit(sn_step *step, sn_text_list names, sn_int_list *out, sn_error *err);

bool sn_take_is_empty(const sn_take *take);

/* Removes the takes that are not in the list, which rises. */
void sn_keep_takes(sn_scene *scene, sn_int_list kept);
