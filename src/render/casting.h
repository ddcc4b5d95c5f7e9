/* What an operation draws of a document. */
#pragma once

#include "formats/document.h"
#include "op/op.h"
#include "render/subject.h"

typedef struct sn_casting {
    const char *take; /* NULL for the first */
    sn_text_list rigs;
    bool skeleton, controls;
    bool collision;
    bool names_sides; /* the picture tells left from right, so a note says why if it cannot */
} sn_casting;

/* The document is left as it is. A scene without takes gives its rest pose. */
bool sn_step_cast_subject(const sn_step *step, const sn_document *document, const sn_casting *casting, sn_subject *out,
                          sn_error *err);
