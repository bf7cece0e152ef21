#include "sobol_points.h"

namespace lucida {

struct Stratified : SobolPoints {
    Flag jitter = true;

    static void describe(Description<Stratified>& about) {
        about.summary("Another name for `sobol`.");
        about.value(&Stratified::jitter, "jitter", "Has no effect");
    }
};

}  // namespace lucida

LUCIDA_SAMPLER(lucida::Stratified, "stratified")
