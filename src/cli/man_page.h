/* sinew(1), made from the commands' descriptions. */
#pragma once

#include "base/buffer.h"

void sn_man_page(sn_buffer *out);
