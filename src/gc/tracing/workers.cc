#include "gc/tracing/workers.h"

#include <pthread.h>

#include <condition_variable>
#include <ctime>
#include <mutex>

#include "base/os.h"

namespace bromo::gc {
namespace {

constexpr size_t kStackSize = 1 * kMB;
// About 100 microseconds.
constexpr uint32_t kSpinsBeforeSleeping = 4000;
constexpr timespec kNap{.tv_nsec = 50'000};

class Helpers {
 public:
  void run(uint32_t count, FunctionRef<void(uint32_t)> job) {
    while (started_ + 1 < count && os::start_thread(kStackSize, serve, this)) started_++;
    set_vacancies(count - 1, &job);
    has_vacancy_.notify_all();
    job(0);
    set_vacancies(0, nullptr);
    for (uint32_t attempts = 0; working_.load() != 0;) back_off(attempts);
  }

 private:
  void set_vacancies(uint32_t count, FunctionRef<void(uint32_t)>* job) {
    std::scoped_lock lock(mutex_);
    vacancies_ = count;
    job_ = job;
  }

  static void* serve(void* helpers) {
    pthread_setname_np(pthread_self(), "GC Worker");
    while (true) static_cast<Helpers*>(helpers)->help_once();
  }

  void help_once() {
    std::unique_lock lock(mutex_);
    has_vacancy_.wait(lock, [&] { return vacancies_ > 0; });
    uint32_t worker = vacancies_--;
    FunctionRef<void(uint32_t)> job = *job_;
    working_++;
    lock.unlock();
    job(worker);
    working_--;
  }

  uint32_t started_ = 0;
  std::atomic<uint32_t> working_ = 0;

  std::mutex mutex_;
  std::condition_variable has_vacancy_;
  uint32_t vacancies_ = 0;
  FunctionRef<void(uint32_t)>* job_ = nullptr;
};

}  // namespace

void run_in_parallel(uint32_t count, FunctionRef<void(uint32_t worker)> job) {
  if (count == 1) return job(0);
  static Helpers helpers;
  helpers.run(count, job);
}

void back_off(uint32_t& attempts) {
  if (attempts++ < kSpinsBeforeSleeping) return os::spin_pause();
  nanosleep(&kNap, nullptr);
}

}  // namespace bromo::gc
