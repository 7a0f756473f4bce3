/* What a watch remembers of one player, and the room that it works in. */
#ifndef PP_ACTIVITIES_WATCH_H
#define PP_ACTIVITIES_WATCH_H

#include "activities/watcher.h"

/* `origin` is the first sample's time in seconds. The others are in ticks since then, and begin at
 * -1: `now` is the latest sample's time, and `tick` the latest row's on the even clock. */
typedef struct pp_watch_clock {
    double origin, now;
    int64_t tick;
} pp_watch_clock;

struct pp_watch {
    pp_arena arena;
    const pp_watcher *watcher;

    /* Remembered. */
    pp_watch_clock clock;
    float *held;   /* For each column of the traces and the spare one, whether its fluent holds. */
    float *traces; /* A row of features. */
    double *samples; /* Of a series: the latest, and room for the next. */
    double *rows;    /* Of a series: those of the history, and room for the next. */

    /* Worked out. Samples that fall within one tick of a series share an answer. */
    float *signals, *scratch;
    int64_t *fluents;
    int32_t *places;
    double *probabilities;
    int32_t label;
    bool answered;
};

#endif
