#include "trial.h"

#include <algorithm>
#include <chrono>

namespace lucida::checks {

std::string text(Vec3 v) { return fmt::format("({:.4g}, {:.4g}, {:.4g})", v.x, v.y, v.z); }

std::string Verdict::faults() const {
    std::string lines;
    for (const Outcome& outcome : outcomes) {
        if (!outcome.fault.empty()) lines += fmt::format("{}: {}\n", outcome.check, outcome.fault);
    }
    return lines;
}

void Trial::check(const std::string& name, const std::function<void()>& body) {
    const auto index = std::ranges::find(verdict.outcomes, name, &Outcome::check) - verdict.outcomes.begin();
    if (index == std::ssize(verdict.outcomes)) verdict.outcomes.push_back({name});
    if (!verdict.outcomes[index].fault.empty()) return;
    try {
        body();
    } catch (const std::exception& error) {
        verdict.outcomes[index].fault =
            setting.empty() ? error.what() : fmt::format("with {}, {}", setting, error.what());
    }
}

void Trial::time(const std::string& function, int samples, const std::function<void()>& work) {
    if (!setting.empty() || samples == 0 || std::ranges::count(verdict.timings, function, &Timing::function) > 0)
        return;
    using namespace std::chrono;
    auto best = steady_clock::duration::max();
    const auto end = steady_clock::now() + 5ms;
    do {
        const auto start = steady_clock::now();
        work();
        best = std::min(best, steady_clock::now() - start);
    } while (steady_clock::now() < end);
    verdict.timings.push_back({function, duration<double, std::nano>(best).count() / samples});
}

Buffers::Buffers(const Object& object, int row, int in_words, int out_words)
    : storage(static_cast<std::size_t>(in_words + out_words + object.row_words) * size + block_size) {
    void* start = storage.data();
    std::size_t room = storage.size() * sizeof(Word);
    auto* next = static_cast<Word*>(std::align(block_size * sizeof(Word), 1, start, room));
    const auto take = [&next](int words) {
        return Columns{std::exchange(next, next + words * size), words * block_size, words};
    };
    in = take(in_words);
    out = take(out_words);
    parameters = take(object.row_words);
    for (int lane = 0; lane < size; ++lane) {
        for (int word = 0; word < object.row_words; ++word) {
            parameters.word(Lane::at(lane), word) = object.rows[row * object.row_words + word];
        }
    }
}

}  // namespace lucida::checks
