/* ---- Bots ---- */

enum { PP_MAX_OPPONENTS = 1000 };

typedef struct pp_bot pp_bot;

/* Where a bot is, in the axes and the yaw of the tracks. What they did not have is ignored. */
typedef struct pp_pose {
    double x, y, z, yaw, pitch;
} pp_pose;

/* An opponent in sight. The id is any number that stays theirs. With z NAN, they are level with
 * the bot. Leave out friends and the dead. */
typedef struct pp_opponent {
    double x, y, z;
    int64_t id;
} pp_opponent;

/* The motion that a bot wants, by the second. It is 0 in what the tracks did not have. */
typedef struct pp_motion {
    double vx, vy, vz, yaw_rate, pitch_rate;
} pp_motion;

/* A bot for one life on a map, in a player's style or for PP_NONE in everyone's. `skill` is from 0
 * to 1, or NAN for that of the recorded people. A player who was not on the map has everyone's
 * style there. Tracks that named no map are on one whose name is empty. */
PP_API pp_status pp_bot_create(const pp_model *model, int32_t map, int32_t player, double skill,
                               uint64_t seed, pp_bot **bot, pp_error *error);

/* Sets a goal, in those parts of a pose and those of PP_FEATURES that are not NAN. Either may be
 * NULL; with neither, the bot roams. Text must be a known category. */
PP_API pp_status pp_bot_go_to(pp_bot *bot, const pp_pose *pose, const double *features,
                              pp_error *error);

/* Says what to do now: the wanted motion and, unless `inputs` is NULL, a value for each of
 * PP_OUTPUTS. With `t` NAN, each call is one tick of the recordings. `features` may be NULL, and
 * any of them NAN, unless the goal names them. Between ticks, the last answer is given again. */
PP_API pp_status pp_bot_act(pp_bot *bot, double t, const pp_pose *pose, const double *features,
                            const pp_opponent *opponents, int32_t opponent_count, pp_motion *motion,
                            double *inputs, pp_error *error);

/* Whether the last goal has been met. From then on, the bot plays freely. */
PP_API bool pp_bot_arrived(const pp_bot *bot);

/* Frees a bot. */
PP_API void pp_bot_destroy(pp_bot *bot);
