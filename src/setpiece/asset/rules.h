/* What an asset is held to: sinew's rules, as a studio's rules file sets them. docs/setpieces.md gives its form. */
#pragma once

#include "op/op.h"

typedef enum sn_rule {
    SN_RULE_NAMES,
    SN_RULE_CLIP_NAMES,
    SN_RULE_BUDGETS,
    SN_RULE_INFLUENCES,
    SN_RULE_UNBOUND_VERTICES,
    SN_RULE_SCALED_BODIES,
    SN_RULE_BAD_HULLS,
    SN_RULE_BODIES_WITHOUT_BONE,
    SN_RULE_MOVING_MESH_SHAPES,
    SN_RULE_PROGRAMS,
    SN_RULE_COUNT
} sn_rule;

typedef enum sn_severity { SN_SEVERITY_ERROR, SN_SEVERITY_WARNING, SN_SEVERITY_OFF } sn_severity;

typedef enum sn_budget {
    SN_BUDGET_BONES,
    SN_BUDGET_VERTICES,
    SN_BUDGET_TRIANGLES,
    SN_BUDGET_MATERIALS,
    SN_BUDGET_BODIES,
    SN_BUDGET_SHAPES,
    SN_BUDGET_INFLUENCES,  /* on one vertex */
    SN_BUDGET_HULL_POINTS, /* of one hull */
    SN_BUDGET_COUNT
} sn_budget;

typedef enum sn_named { SN_NAMED_ASSET, SN_NAMED_JOINT, SN_NAMED_MATERIAL, SN_NAMED_CLIP, SN_NAMED_COUNT } sn_named;

extern const char *const sn_rule_names[], *const sn_severity_names[], *const sn_budget_names[], *const sn_named_names[];

typedef struct sn_asset_rules {
    sn_severity severities[SN_RULE_COUNT];
    int budgets[SN_BUDGET_COUNT];
    sn_text_list patterns[SN_NAMED_COUNT]; /* a name must fit one, if there is any */
    SN_LIST(sn_text_list) programs;        /* each a command's words */
} sn_asset_rules;

/* With no path, sinew's own. */
bool sn_asset_rules_read(sn_step *step, const char *path, sn_asset_rules *out, sn_error *err);
