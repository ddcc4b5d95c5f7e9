/* docs/commands.md, made from the commands' descriptions. */
#pragma once

#include "base/buffer.h"

void sn_reference_page(sn_buffer *out);
