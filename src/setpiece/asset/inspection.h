/* One pass over an asset, which finds faults and, if asked, mends those that it can. */
#pragma once

#include "setpiece/asset/census.h"
#include "setpiece/asset/rules.h"

typedef struct sn_inspection {
    sn_step *step;
    sn_scene *scene;
    const char *asset;
    const sn_asset_rules *rules;
    bool mends;
    json_t *findings;
    int errors, mendable_errors;
} sn_inspection;

/* Lists a fault. `remedy` says what mending does, and is NULL if it cannot. Returns whether to mend it now. */
bool sn_find_fault(sn_inspection *inspection, sn_rule rule, const char *remedy, const char *format, ...) SN_PRINTF(4);

/* The joint nearest to a point in the rest pose, in canonical metres; of the skin's, unless that is NULL. */
int sn_nearest_joint(const sn_scene *scene, const sn_affine *rest, const sn_skin *skin, sn_vec3 point);

void sn_inspect_skins(sn_inspection *inspection);
bool sn_inspect_bodies(sn_inspection *inspection, sn_error *err);

/* All of it. The step's result gets the census and the findings. With an error left, it fails as a check. */
bool sn_validate_asset(sn_step *step, sn_scene *scene, const char *asset, const sn_asset_rules *rules, bool mends,
                       sn_error *err);

void sn_describe_validation(const json_t *result, sn_buffer *out);
