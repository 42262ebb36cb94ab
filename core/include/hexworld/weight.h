/* Falling and throwing. Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_WEIGHT_H
#define HEXWORLD_WEIGHT_H

#include "ways.h"

#endif
