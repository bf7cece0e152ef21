#include <cstdlib>
#include <fstream>

#include "grey.h"

/// Does not finish opening until the pipe that SLOW_PLUGIN_PIPE names has been opened and closed by a writer.
struct Slow : Grey {
    static void describe(lucida::Description<Slow>& /*about*/) {
        if (const char* pipe = std::getenv("SLOW_PLUGIN_PIPE")) std::ifstream(pipe).get();
    }
};

LUCIDA_TEXTURE(Slow, "slow")
