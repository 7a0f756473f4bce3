#include "strategy/difficulty.h"

#include "base/numbers.h"

double pp_win_rate_target(double gain, double deficit, double win_rate) {
    return win_rate == 0 || win_rate == 1 ? win_rate : pp_clamp(win_rate + gain * deficit, 0, 1);
}

double pp_win_rate_deficit(double max_deficit, double deficit, double win_rate, double outcome) {
    return pp_clamp(deficit + win_rate - outcome, -max_deficit, max_deficit);
}
