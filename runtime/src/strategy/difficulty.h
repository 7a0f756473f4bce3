/* Holding a win rate with an integral controller: the further behind the AI is against one
 * opponent, the higher it aims. The deficit is how many wins it is short of the wanted rate.
 */
#ifndef PP_STRATEGY_DIFFICULTY_H
#define PP_STRATEGY_DIFFICULTY_H

/* The score to aim the next game at, from 0 to 1. It rises by `gain` for each win of the deficit.
 */
double pp_win_rate_target(double gain, double deficit, double win_rate);

/* The deficit after a game. */
double pp_win_rate_deficit(double max_deficit, double deficit, double win_rate, double outcome);

#endif
