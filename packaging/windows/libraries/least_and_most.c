/* C leaves open which of 0 and -0 these return, and an output may show it. They return the second, as on Linux. */
#include <math.h>

double fmin(double a, double b) {
    return a < b || isnan(b) ? a : b;
}

double fmax(double a, double b) {
    return a > b || isnan(b) ? a : b;
}
