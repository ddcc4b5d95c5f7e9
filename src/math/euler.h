/* Euler angles, in degrees, as files hold them: x is always the angle about X. */
#pragma once

#include "math/quat.h"

/* The first letter turns first, so XYZ is Rz Ry Rx. The numbers are FBX's. */
typedef enum sn_euler_order { SN_XYZ, SN_XZY, SN_YZX, SN_YXZ, SN_ZXY, SN_ZYX } sn_euler_order;

extern const char *const sn_euler_order_names[]; /* "xyz" and so on, by those numbers; ends with NULL */

/* The axis (0 to 2) that turns first, second or third (0 to 2). */
int sn_euler_axis(sn_euler_order order, int turn);
sn_euler_order sn_euler_order_of(int first_axis, int second_axis);

sn_quat sn_euler_to_quat(sn_vec3 degrees, sn_euler_order order);

/* Of all the angles that give this rotation, those nearest to `near`. It is exact at gimbal lock too. */
sn_vec3 sn_euler_from_quat(sn_quat q, sn_euler_order order, sn_vec3 near);

/* Rounds the angles that lie within the error of single precision of a quarter turn. */
sn_vec3 sn_euler_tidied(sn_vec3 degrees);
