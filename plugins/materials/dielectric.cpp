#include "dielectric.h"

LUCIDA_MATERIAL(lucida::Dielectric, "dielectric")
