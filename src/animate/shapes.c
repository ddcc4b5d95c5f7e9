#include "animate/shapes.h"

const char *const sn_key_shape_names[] = {"linear", "step", "smooth", "flat", NULL};
