/// Keeps slow work off the UI thread.
#pragma once

#include <QObject>
#include <QThreadPool>

#include <memory>

namespace lucida::editor {

/// Runs jobs one after another. As its owner's last member, it waits for them before the rest is destroyed.
class Background {
public:
    explicit Background(QObject* owner) : m_owner(owner) { m_pool.setMaxThreadCount(1); }
    ~Background() { m_pool.clear(); }

    /// `done` gets the result of `work` on the owner's thread, unless the owner is gone by then.
    template <class Work, class Done>
    void run(Work work, Done done) {
        m_pool.start([owner = m_owner, work = std::move(work), done = std::move(done)]() mutable {
            auto result = std::make_shared<decltype(work())>(work());
            QMetaObject::invokeMethod(
                owner, [result, done]() mutable { done(std::move(*result)); }, Qt::QueuedConnection);
        });
    }
    void wait() { m_pool.waitForDone(); }

private:
    QObject* m_owner;
    QThreadPool m_pool;
};

}  // namespace lucida::editor
