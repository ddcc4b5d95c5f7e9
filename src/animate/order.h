/* Rotation orders: how near each comes to gimbal lock, and changing one without moving the pose. */
#pragma once

#include "scene/scene.h"

enum { SN_ORDER_COUNT = SN_ZYX + 1 };

/* For each order, the degrees by which its middle angle misses a quarter turn: 0 is gimbal lock, and 90 the best. */
void sn_gimbal_margins(sn_quat rotation, double margins[SN_ORDER_COUNT]);

/* Gives each node its order in `orders`, at rest and on every layer of every take. Each layer still does what it did,
 * on every frame and key; with `only_keys` no keys are added, and only those keep their poses. */
bool sn_scene_change_orders(sn_scene *scene, const sn_euler_order *orders, bool only_keys, sn_error *err);
