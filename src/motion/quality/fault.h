/* What every measure of a take gives: how bad its worst place is, and where. */
#pragma once

#include "base/list.h"

#include <stddef.h>

typedef struct sn_fault {
    double amount; /* where it is 0, there is no place */
    int node, frame;
    double *by_frame; /* the worst amount in each frame; NULL if nobody wants them */
} sn_fault;

static inline void sn_fault_add(sn_fault *fault, double amount, int node, int frame) {
    if (fault->by_frame && amount > fault->by_frame[frame]) fault->by_frame[frame] = amount;
    if (amount > fault->amount) *fault = (sn_fault){amount, node, frame, fault->by_frame};
}
