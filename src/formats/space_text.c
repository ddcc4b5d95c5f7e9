#include "formats/space_text.h"

#include "base/number.h"

#include <math.h>

/* Files state their units in single precision. */
static const double UNIT_TOLERANCE = 1e-6;
static const double UNIT_ROUNDING = 1e7;

const char *sn_axis_name(sn_vec3 axis) {
    static const char *const names[3][2] = {{"+X", "-X"}, {"+Y", "-Y"}, {"+Z", "-Z"}};
    int longest = 0;
    for (int i = 1; i < 3; i++)
        if (fabs(axis.at[i]) > fabs(axis.at[longest])) longest = i;
    return names[longest][axis.at[longest] < 0];
}

const char *sn_units_name(sn_arena *arena, double metres_per_unit) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"millimetres", 0.001}, {"centimetres", 0.01}, {"inches", 0.0254},
                 {"decimetres", 0.1},    {"feet", 0.3048},      {"metres", 1}};
    for (int i = 0; i < SN_COUNT(units); i++)
        if (fabs(metres_per_unit / units[i].metres - 1) < UNIT_TOLERANCE) return units[i].name;

    sn_buffer text = {.arena = arena};
    sn_buffer_add_double(&text, round(metres_per_unit * UNIT_ROUNDING) / UNIT_ROUNDING);
    sn_buffer_add_text(&text, " m per unit");
    return sn_buffer_text(&text);
}
