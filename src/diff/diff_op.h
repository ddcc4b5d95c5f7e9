#pragma once

#include "diff/diff.h"

typedef struct sn_diff_options {
    const char *newer;
    double millimetres, degrees;
    bool check;
} sn_diff_options;

extern const sn_op sn_diff_op;

sn_tolerance sn_diff_tolerance(const sn_diff_options *options);
