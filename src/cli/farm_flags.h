/* The flags of `sinew batch` for version control and for other machines. */
#pragma once

#include "batch/batch.h"
#include "cli/command.h"

sn_command sn_with_farm_flags(sn_arena *arena, sn_command command);

bool sn_call_farm_settings(const sn_call *call, bool watches, sn_batch_settings *settings, sn_error *err);
