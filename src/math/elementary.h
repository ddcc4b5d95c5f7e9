/* The C library's functions of these names differ in their last bits between systems, and between processors with and
 * without fused multiply-add. These give the same bits everywhere, within three units of a double's last place. */
#pragma once

/* It lets a compiler move a call out of a loop. */
#ifdef __GNUC__
#define SN_PURE __attribute__((const))
#else
#define SN_PURE
#endif

SN_PURE double sn_sin(double angle);
SN_PURE double sn_cos(double angle);
SN_PURE double sn_tan(double angle);
SN_PURE double sn_asin(double sine);
SN_PURE double sn_acos(double cosine);
SN_PURE double sn_atan(double slope);
SN_PURE double sn_atan2(double y, double x);

SN_PURE double sn_exp(double x);
SN_PURE double sn_log(double x);
SN_PURE double sn_log2(double x);  /* exact for a power of two */
SN_PURE double sn_log10(double x); /* exact for a power of ten that sn_pow gives */

/* Its error grows with the exponent, and with the logarithm of the result. */
SN_PURE double sn_pow(double base, double exponent);
SN_PURE double sn_cbrt(double x);
SN_PURE double sn_hypot(double x, double y);
