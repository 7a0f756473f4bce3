/* The strokes that a player's profile remembers, in less than half their room, for saving.
 *
 * A stroke is rounded to this form as it is learned, so saving and loading change no answer. Its
 * residual and its path keep 16 bits, and the standard scores of its situation 8.
 */
#ifndef PP_PATH_COMPACT_H
#define PP_PATH_COMPACT_H

#include "trajectories/method.h"

/* The bytes of so many remembered residuals and exemplars. */
int64_t pp_path_compact_size(const pp_path_method *method, int64_t remembered, int64_t exemplars);

/* Rounds up to so many of the latest strokes. */
void pp_path_round_latest(const pp_path_method *method, pp_path_player *player, int64_t count);

void pp_path_compact(const pp_path_method *method, const pp_path_player *player, uint8_t *bytes);

/* The player has its counts already. Any bytes give finite values. */
void pp_path_expand(const pp_path_method *method, pp_path_player *player, const uint8_t *bytes);

#endif
