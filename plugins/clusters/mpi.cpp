#include <lucida/cluster.h>

#include <mpi.h>

#include <climits>

namespace lucida {
namespace {

/// Return codes go unread because MPI's default handler ends the job on any error.
class Mpi final : public Cluster {
public:
    void join() override {
        int threading = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
    }

    void leave() override { MPI_Finalize(); }

    void send(int receiver, std::string_view bytes) override {
        if (bytes.size() > INT_MAX) throw std::runtime_error("a message between ranks is over MPI's limit of 2 GB");
        MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, receiver, 0, MPI_COMM_WORLD);
    }

    std::optional<Message> poll() override {
        int arrived = 0;
        MPI_Status status{};
        // Open MPI looks at its network only after a probe has failed, so the second sees what just came.
        for (int probe = 0; probe < 2 && arrived == 0; ++probe) {
            MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
        }
        if (arrived == 0) return std::nullopt;
        int length = 0;
        MPI_Get_count(&status, MPI_BYTE, &length);
        Message message{status.MPI_SOURCE, std::string(length, '\0')};
        MPI_Recv(message.bytes.data(), length, MPI_BYTE, message.sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return message;
    }
};

}  // namespace
}  // namespace lucida

LUCIDA_SERVICE(lucida::Mpi, "mpi", "Shares a render between the ranks that mpirun starts.")
