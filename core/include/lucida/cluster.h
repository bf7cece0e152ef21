/// Messages between the processes of one job, which a launcher such as mpirun started.
#pragma once

#include <lucida/plugin/service.h>

#include <optional>

namespace lucida {

struct Message {
    int sender = 0;
    std::string bytes{};
};

/// For one thread at a time.
class Cluster : public Object {
public:
    static constexpr Kind kind = Kind::cluster;

    int rank = 0;
    int size = 1;

    /// Every process calls these, first and last. One that ends without leaving brings the job down.
    virtual void join() = 0;
    virtual void leave() = 0;
    /// May wait until the receiver polls.
    virtual void send(int receiver, std::string_view bytes) = 0;
    /// Does not wait, so that an idle process keeps no core busy.
    virtual std::optional<Message> poll() = 0;
};

}  // namespace lucida
