// The network inside one process. Part of veilfit.hpp.
#ifndef VEILFIT_LOCAL_NETWORK_HPP
#define VEILFIT_LOCAL_NETWORK_HPP

#include "protocols.hpp"

namespace veilfit {

using Traffic = veilfit_traffic;

/// Runs all servers of a deployment on the calling thread. One process then holds every share, so this is for tests
/// and trials.
struct LocalNetwork : Handle<veilfit_local_network, veilfit_local_network_free> {
    /// Sees each `Progress`, `Fault` and `Job`, and may call `refuse`. If it throws, the run is cancelled.
    using Observer = std::function<void(const std::string &server, const Event &)>;

    using Handle::Handle;
    LocalNetwork() : LocalNetwork(detail::make<LocalNetwork>(veilfit_local_network_new)) {}

    void add_server(const std::string &name, Task task) {
        detail::check(veilfit_local_network_add_server(get(), detail::c_str(name), task.get()));
    }
    void remove_server(const std::string &name) {
        detail::check(veilfit_local_network_remove_server(get(), detail::c_str(name)));
    }
    /// Takes over a task for the next run. After that, `task.take()` gives its result or throws its failure.
    void start(const std::string &name, Task &task) {
        detail::check(veilfit_local_network_start(get(), detail::c_str(name), task.get()));
    }
    /// Drives the started tasks to their ends, and throws the first one's failure if any fail.
    void run(const Observer &observer = {}) {
        if (!observer) return detail::check(veilfit_local_network_run(get()));
        for (;;) {
            const auto event = detail::value<veilfit_event>(veilfit_local_network_next_event, get());
            if (event.kind == VEILFIT_EVENT_DONE) return;
            try {
                observer(event.peer, detail::event(event));
            } catch (...) {
                cancel();
                throw;
            }
        }
    }
    /// Starts one task, runs, and gives its result.
    template <class Result> Result run(const std::string &name, TaskOf<Result> task, const Observer &observer = {}) {
        start(name, task);
        run(observer);
        return task.take();
    }
    /// Refuses the `Job` that the observer is looking at.
    void refuse(const std::string &reason) {
        detail::check(veilfit_local_network_refuse(get(), detail::c_str(reason)));
    }
    void cancel() { detail::check(veilfit_local_network_cancel(get())); }
    Traffic traffic() { return detail::value<Traffic>(veilfit_local_network_traffic, get()); }
};

} // namespace veilfit

#endif
