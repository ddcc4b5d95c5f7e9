/* The parts that the JSON reports of a job and of a batch have in common. */
#pragma once

#include "base/json.h"
#include "base/notes.h"
#include "engine/stamp.h"

const char *sn_note_kind_name(sn_note_kind kind);

/* A new reference to {"outputs": [path], "notes": [{"kind", "text"}], "error"}. `error` may be NULL. */
json_t *sn_job_report(const sn_stamp_list *outputs, const sn_notes *notes, const char *error);
