/* Tells the roles of a file that no manifest describes. */
#pragma once

#include "cutscene/assets.h"

/* The name without a final "_rig". */
const char *sn_role_for_name(sn_arena *arena, const char *name);

/* Tags for what none of the assets holds: each outermost namespace, and each tree of joints or of moving meshes that
 * has none. Those with joints are characters, and the others props. A namespace with skeletons in several inner ones
 * only groups those. */
sn_tag_list sn_guess_tags(sn_arena *arena, const sn_scene *scene, sn_asset_list assets);

/* Likewise, where the namespaces that fit these patterns only group others too. */
sn_tag_list sn_guess_tags_in_groups(sn_arena *arena, const sn_scene *scene, sn_asset_list assets, sn_text_list groups);
