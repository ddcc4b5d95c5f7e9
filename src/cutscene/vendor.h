/* Works out the manifests of a vendor's folder, which has only one FBX file for each shot. */
#pragma once

#include "cutscene/manifest.h"

typedef struct sn_vendor_hints {
    const char *campaign, *scene;      /* either may be NULL */
    sn_text_list roles;                /* NAMESPACE=ROLE */
    sn_text_list kinds[SN_ROLE_KINDS]; /* patterns of roles */
} sn_vendor_hints;

/* A shot's number is the last one in its file's name, and the shots go in the order of their numbers. */
bool sn_survey_vendor(sn_step *step, const char *folder, const sn_vendor_hints *hints, sn_manifest *out, sn_error *err);
