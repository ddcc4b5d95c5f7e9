/* The result of `info`, for people. */
#pragma once

#include "base/json.h"

void sn_info_describe(const json_t *result, sn_buffer *out);
