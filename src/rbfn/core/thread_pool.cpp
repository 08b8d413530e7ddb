#include "rbfn/core/thread_pool.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "rbfn/core/held_signals.hpp"
#include "rbfn/core/per_process.hpp"

namespace rbfn::internal {
namespace {

/// Waking a thread takes longer than many a loop, so it looks for a while before it sleeps. It
/// yields meanwhile, which costs a busy machine little.
template <class Condition>
void spin_until(const Condition& holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (!holds() && std::chrono::steady_clock::now() < end) {
    std::this_thread::yield();
  }
}

class ThreadPool {
 public:
  void share(int helpers, const std::function<void()>& work) {
    Offer offer{work, helpers};
    std::unique_lock lock(mutex_);
    start_threads(helpers);
    offers_.push_back(&offer);
    has_offers_ = true;
    lock.unlock();
    offered_.notify_all();

    work();

    lock.lock();
    withdraw(offer);
    lock.unlock();
    const auto finished = [&] { return offer.at_work == 0; };
    spin_until(finished);
    lock.lock();
    finished_.wait(lock, finished);
  }

 private:
  struct Offer {
    const std::function<void()>& work;
    int vacancies;
    std::atomic<int> at_work = 0;
  };

  void start_threads(int wanted) {
    try {
      for (; threads_ < wanted; ++threads_) {
        const HeldSignals for_the_programs_own_threads;
        std::thread([this] { serve(); }).detach();
      }
    } catch (const std::system_error&) {
      return;  // The system allows no more, and those at hand do the work.
    }
  }

  void withdraw(Offer& offer) {
    std::erase(offers_, &offer);
    has_offers_ = !offers_.empty();
  }

  [[noreturn]] void serve() {
    const auto has_offers = [&] { return has_offers_.load(); };
    while (true) {
      spin_until(has_offers);
      std::unique_lock lock(mutex_);
      offered_.wait(lock, has_offers);
      Offer& offer = *offers_.front();
      ++offer.at_work;
      if (--offer.vacancies == 0) {
        withdraw(offer);
      }
      lock.unlock();

      offer.work();

      lock.lock();
      withdraw(offer);
      --offer.at_work;
      finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable finished_;
  std::vector<Offer*> offers_;
  std::atomic<bool> has_offers_ = false;
  int threads_ = 0;
};

}  // namespace

void share_work(int helpers, const std::function<void()>& work) {
  per_process<ThreadPool>().share(helpers, work);
}

}  // namespace rbfn::internal
