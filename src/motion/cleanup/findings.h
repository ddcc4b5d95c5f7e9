/* Numbers for a take's entry in a result. */
#pragma once

#include "base/json.h"

#include <math.h>

static inline void sn_report_number(json_t *findings, const char *key, double value) {
    json_object_set_new(findings, key, sn_json_number(round(value * 1000) / 1000 + 0.0));
}

static inline void sn_report_millimetres(json_t *findings, const char *key, double metres) {
    sn_report_number(findings, key, metres * 1000);
}
