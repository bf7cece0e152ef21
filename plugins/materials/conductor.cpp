#include "conductor.h"

LUCIDA_MATERIAL(lucida::Conductor, "conductor")
