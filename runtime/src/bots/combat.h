/* What has been learned of how people fight, and how skill departs from it. */
#ifndef PP_BOTS_COMBAT_H
#define PP_BOTS_COMBAT_H

#include "bots/inputs.h"

/* Training goes by these too. */
enum {
    PP_FIGHT_VIEW_DEGREES = 60, /* To either side, which covers the widest of usual screens. */
    PP_FIGHT_MEMORY_MS = 500,   /* A fight goes on so long with an opponent who is out of sight. */
    PP_FIGHT_PICK_MS = 200,     /* Between choices among several opponents. */
    PP_FIGHT_CHASE_MS = 3000,   /* A chase is given up after this long. */
    PP_FIGHT_COURSE_MS = 400,   /* A moment is judged by what the player did in this time. */
    PP_FIGHT_DIRECTIONS = 16,   /* In which a course is told, and the ground is probed. */
    PP_FIGHT_FEATURES = 10,     /* That a moment is matched by. */
    PP_FIGHT_PREFERENCES = 3    /* That an opponent is picked by. */
};

/* The recorded fights of all maps, one row a tick, as seen from the player to the opponent. */
typedef struct pp_fight_index {
    const int32_t *last; /* The last row of each row's fight. */
    const float *features, *conditions;
    const float *angle, *bearing_rate; /* The aim error, and the opponent's angular speed. */
    const float *pitch_error;          /* The degrees by which the pitch is short of them. */
    const float *turn, *pitch_change, *climb;
    const pp_point *command; /* With the opponent along x. */
    const uint8_t *course;   /* In which direction from the opponent's the player went next, */
    const float *pace;       /* and how far, as a share of a run. */
    const float *quality;    /* How well they aimed and fired next, as a standard score. */
    const int32_t *inputs;
    const int32_t *player;                    /* PP_NONE for one who is not in the pack. */
    const int32_t *by_player, *player_bounds; /* The rows of each one who is. */
    int32_t count;
} pp_fight_index;

/* The aim is a second-order tracker. Each tick's turn is `smoothing` times the one before, and for
 * the rest `gain` times the aim error plus `lead` times the opponent's angular speed. */
typedef struct pp_combat {
    int32_t trigger, rest; /* The input that fires, or PP_NONE, and its level when not pressed. */
    double delay;          /* The seconds by which people's turning lags their aim error. */
    double smoothing, gain, lead;
    double pitch_sign; /* 1 if pitch rises with the view, -1 if it falls, 0 if it is not aimed. */
    const double *preference;
    double turn_round; /* How often a second people turn to an opponent who is out of view. */
    double chase;      /* The share of the opponents who went out of sight that were followed. */
    pp_fight_index fights;
} pp_combat;

/* How a bot departs from the recorded people. It still makes their moves. */
typedef struct pp_fight_skill {
    double delay;      /* A factor on their reaction time. */
    double error;      /* A factor on their aim errors, up to 1. */
    double wobble;     /* The radians by which the aim drifts besides. */
    double gain;       /* A factor on the speed of their corrections. */
    double lead;       /* How far their lead is raised towards a perfect one, or lowered. */
    double quality;    /* The bonus for their better moments, or if negative for their worse. */
    double stray_fire; /* The share of their shots at nobody that is fired. */
} pp_fight_skill;

/* Reads "combat/..." and "fights/...". */
pp_combat pp_read_combat(pp_reader *reader, const pp_model *model, const pp_input_model *inputs);

/* From 0 to 1, or NAN for that of the recorded people. */
pp_fight_skill pp_fight_skill_at(double skill);

#endif
