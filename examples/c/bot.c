/* A bot in a game loop. docs/shipping.md says how to make its pack, and how to build this. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "playprint.h"

static void check(pp_status status, const pp_error *error) {
    if (status != PP_OK) {
        fprintf(stderr, "playprint: %s\n", error->message);
        exit(1);
    }
}

int main(int count, char **arguments) {
    static char pack[1 << 26]; /* A game would take the bytes from its own assets. */
    FILE *file = count > 1 ? fopen(arguments[1], "rb") : NULL;
    if (!file) {
        fputs("usage: bot PACK\n", stderr);
        return 2;
    }
    size_t size = fread(pack, 1, sizeof pack, file);
    fclose(file);

    pp_error error;
    pp_model *model = NULL;
    pp_bot *bot = NULL;
    check(pp_model_open(pack, size, NULL, &model, &error), &error);
    int32_t map = pp_model_slot(model, PP_MAPS, "courtyard");
    check(pp_bot_create(model, map, PP_NONE, NAN, 1, &bot, &error), &error);

    /* From one corner of the courtyard to its middle, at 60 frames a second. */
    const double frame = 1.0 / 60;
    pp_pose pose = {.x = 216, .y = 216}, goal = {1080, 790, NAN, NAN, NAN};
    check(pp_bot_go_to(bot, &goal, NULL, &error), &error);
    int frames = 0;
    for (; frames < 3600 && !pp_bot_arrived(bot); frames++) {
        pp_motion motion;
        check(pp_bot_act(bot, frames * frame, &pose, NULL, NULL, 0, &motion, NULL, &error), &error);
        pose.x += motion.vx * frame; /* A game's own physics would go here. */
        pose.y += motion.vy * frame;
        pose.yaw += motion.yaw_rate * frame;
    }
    printf("%s at (%.0f, %.0f) after %.1f s\n", pp_bot_arrived(bot) ? "Arrived" : "Gave up", pose.x,
           pose.y, frames * frame);

    pp_bot_destroy(bot);
    pp_model_destroy(model);
    return 0;
}
