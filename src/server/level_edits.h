/* The page's unsaved edits of a level's files. Each sets or removes one member, and leaves all other text as it is. */
#pragma once

#include "base/file.h"
#include "setpiece/wizard/draft.h"

/* `edits` is [{"file", "keys", "value"}], where null removes; a missing file starts empty. The draft then shows them,
 * and `edited` has each file's new text. */
bool sn_draft_apply_edits(sn_draft *draft, const json_t *edits, sn_file_list *edited, sn_error *err);
