// Servers and owners, the message loop, and the protocols on vectors. Part of veilfit.hpp.
#ifndef VEILFIT_PROTOCOLS_HPP
#define VEILFIT_PROTOCOLS_HPP

#include <functional>
#include <variant>

#include "journal.hpp"

namespace veilfit {

/// Nothing happens until `receive` or `peer_gone` is called.
struct Waiting {};

/// Carry `bytes` to `peer`. They are borrowed until the task's next event.
struct Send {
    std::string peer;
    ByteSpan bytes;
};

/// The task has finished `done` of the `total` units of `step`.
struct Progress {
    std::string step;
    uint64_t done, total;
};

/// A party misbehaved or is gone, but the task goes on.
struct Fault {
    Error error;
};

/// The result can be taken.
struct Done {};

/// A serving task has been asked for a job, and has done no work on it. Before the next event, the host may refuse it.
struct Job {
    /// All that is public about it, as JSON.
    std::string description;
};

using Event = std::variant<Waiting, Send, Progress, Fault, Done, Job>;

namespace detail {

inline Event event(const veilfit_event &lent) {
    switch (lent.kind) {
    case VEILFIT_EVENT_SEND:
        return Send{lent.peer, ByteSpan(lent.bytes, lent.len)};
    case VEILFIT_EVENT_PROGRESS:
        return Progress{lent.step, lent.done, lent.total};
    case VEILFIT_EVENT_FAULT:
        return Fault{Error(lent.fault)};
    case VEILFIT_EVENT_DONE:
        return Done{};
    case VEILFIT_EVENT_JOB:
        return Job{std::string(lent.bytes, lent.bytes + lent.len)};
    case VEILFIT_EVENT_WAITING:
        break;
    }
    return Waiting{};
}

} // namespace detail

/// One server's part in a protocol. Destroying it cancels it.
struct [[nodiscard]] Task : Handle<veilfit_task, veilfit_task_free> {
    using Handle::Handle;

    /// Throws if the task fails.
    Event next_event() { return detail::event(detail::value<veilfit_event>(veilfit_task_next_event, get())); }
    void receive(const std::string &peer, ByteSpan bytes) {
        detail::check(veilfit_task_receive(get(), detail::c_str(peer), bytes.data(), bytes.size()));
    }
    /// Discards the peer's unread messages, which may say why it left. So pass on all that it sent, and call this
    /// only after `Waiting`, not when a send fails.
    void peer_gone(const std::string &peer) { detail::check(veilfit_task_peer_gone(get(), detail::c_str(peer))); }
    /// Refuses the `Job` that has just come. The party that asked for it is told the reason.
    void refuse(const std::string &reason) { detail::check(veilfit_task_refuse(get(), detail::c_str(reason))); }
};

/// A task that ends with a `Result`.
template <class Result> class [[nodiscard]] TaskOf : public Task {
public:
    TaskOf(Task task, std::function<Result(veilfit_task *)> taker) : Task(std::move(task)), take_(std::move(taker)) {}

    /// Succeeds once, after `Done`.
    Result take() {
        if (!get()) throw Error(VEILFIT_ERROR_INVALID_ARGUMENT, "`task` is null");
        return take_(get());
    }

private:
    std::function<Result(veilfit_task *)> take_;
};

namespace detail {

/// Starts a task with `function(arguments..., &out)`, whose result is the handle that `take` gives.
template <class Result> TaskOf<Result> start(auto take, auto function, auto... arguments) {
    return {make<Task>(function, arguments...), [take](veilfit_task *task) { return make<Result>(take, task); }};
}

} // namespace detail

struct Logarithms {
    Ciphertexts values;
    /// Absent if the declared range is all positive.
    std::optional<Ciphertexts> was_positive;
};

/// The store's end of its links. It runs one task at a time.
struct Store : Handle<veilfit_store, veilfit_store_free> {
    using Handle::Handle;
    Store(const Identity &identity, const KeyShare &share, const Roster &roster)
        : Store(detail::make<Store>(veilfit_store_new, identity.get(), share.get(), roster.get())) {}

    void set_roster(const Roster &roster) const { detail::check(veilfit_store_set_roster(get(), roster.get())); }
    std::string asker(ByteSpan query) const {
        return detail::strings(veilfit_store_asker, get(), query.data(), query.size())[0];
    }
    TaskOf<Ciphertexts> multiply(const Ciphertexts &x, const Ciphertexts &y) const {
        return detail::start<Ciphertexts>(veilfit_task_take_ciphertexts, veilfit_store_multiply, get(), x.get(),
                                          y.get());
    }
    TaskOf<Ciphertexts> compare(const Ciphertexts &x, const Ciphertexts &y) const {
        return detail::start<Ciphertexts>(veilfit_task_take_ciphertexts, veilfit_store_compare, get(), x.get(),
                                          y.get());
    }
    TaskOf<std::vector<int8_t>> compare_openly(const Ciphertexts &x, const Ciphertexts &y) const {
        auto take = [count = x.size()](veilfit_task *task) {
            return detail::array<int8_t>(count, veilfit_task_take_signs, task);
        };
        return {detail::make<Task>(veilfit_store_compare_openly, get(), x.get(), y.get()), take};
    }
    TaskOf<Logarithms> ln(const Ciphertexts &x) const {
        auto take = [](veilfit_task *task) {
            veilfit_ciphertexts *values, *flags;
            detail::check(veilfit_task_take_logarithms(task, &values, &flags));
            return Logarithms{Ciphertexts(values), detail::maybe(Ciphertexts(flags))};
        };
        return {detail::make<Task>(veilfit_store_ln, get(), x.get()), take};
    }
    TaskOf<Bytes> deliver(const Ciphertexts &x, const std::string &recipient, const std::string &subject) const {
        return detail::start<Bytes>(veilfit_task_take_bytes, veilfit_store_deliver, get(), x.get(),
                                    detail::c_str(recipient), detail::c_str(subject));
    }
};

/// A lead's or a plain node's end of its links.
struct Node : Handle<veilfit_node, veilfit_node_free> {
    using Handle::Handle;
    Node(const Identity &identity, const KeyShare &share, const Roster &roster)
        : Node(detail::make<Node>(veilfit_node_new, identity.get(), share.get(), roster.get())) {}

    void set_roster(const Roster &roster) const { detail::check(veilfit_node_set_roster(get(), roster.get())); }
    /// Not a copy: it changes with the node's jobs.
    Journal journal() const { return detail::make<Journal>(veilfit_node_journal, get()); }
    /// The host takes on saving it. Until then a lead refuses any job that has a budget.
    void set_journal(const Journal &journal) const { detail::check(veilfit_node_set_journal(get(), journal.get())); }
    Task serve() const { return detail::make<Task>(veilfit_node_serve, get()); }
};

/// An owner's secrets, and the roster by which it knows the servers.
struct Owner : Handle<veilfit_owner, veilfit_owner_free> {
    using Handle::Handle;
    Owner(const Identity &identity, const OwnerSecretKey &key, const Roster &roster)
        : Owner(detail::make<Owner>(veilfit_owner_new, identity.get(), key.get(), roster.get())) {}

    std::string name() const { return detail::strings(veilfit_owner_name, get())[0]; }
    Bytes withdrawal(const std::string &id) const {
        return detail::make<Bytes>(veilfit_owner_withdrawal, get(), detail::c_str(id));
    }
    Plaintexts open(ByteSpan delivery, const std::string &subject) const {
        return detail::make<Plaintexts>(veilfit_owner_open, get(), delivery.data(), delivery.size(),
                                        detail::c_str(subject));
    }
};

} // namespace veilfit

#endif
