/* Reports what a file holds. */
#pragma once

#include "op/op.h"
#include "scene/scene.h"

extern const sn_op sn_info_op;

const char *sn_node_kind_name(const sn_node *node);

/* A new reference to its value. */
json_t *sn_property_to_json(const sn_property *property);
