// Parties, the message loop, and the protocols on vectors. Part of veilfit.hpp.
#ifndef VEILFIT_PROTOCOLS_HPP
#define VEILFIT_PROTOCOLS_HPP

#include <functional>
#include <variant>

#include "paillier.hpp"

namespace veilfit {

/// The public half of an identity.
struct PublicIdentity : Handle<veilfit_public_identity, veilfit_public_identity_free> {
    using Handle::Handle;
    static PublicIdentity load(ByteSpan bytes) {
        return detail::make<PublicIdentity>(veilfit_public_identity_load, bytes.data(), bytes.size());
    }

    Bytes save() const { return detail::make<Bytes>(veilfit_public_identity_save, get()); }
};

/// A party's secret keys for signing and for opening links.
struct Identity : Handle<veilfit_identity, veilfit_identity_free> {
    using Handle::Handle;
    static Identity generate() { return detail::make<Identity>(veilfit_identity_generate); }
    static Identity load(ByteSpan bytes) {
        return detail::make<Identity>(veilfit_identity_load, bytes.data(), bytes.size());
    }

    PublicIdentity public_identity() const { return detail::make<PublicIdentity>(veilfit_identity_public, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_identity_save, get()); }
};

/// The names, roles and identities of the parties under one key.
struct Roster : Handle<veilfit_roster, veilfit_roster_free> {
    using Handle::Handle;
    explicit Roster(const PublicKey &key) : Roster(detail::make<Roster>(veilfit_roster_new, key.get())) {}
    static Roster load(ByteSpan bytes) { return detail::make<Roster>(veilfit_roster_load, bytes.data(), bytes.size()); }

    Roster clone() const { return detail::make<Roster>(veilfit_roster_clone, get()); }
    void add_server(const std::string &name, veilfit_role role, const PublicIdentity &identity) {
        detail::check(veilfit_roster_add_server(get(), detail::c_str(name), role, identity.get()));
    }
    void add_owner(const std::string &name, const PublicIdentity &identity, const OwnerPublicKey &key) {
        detail::check(veilfit_roster_add_owner(get(), detail::c_str(name), identity.get(), key.get()));
    }
    void revoke_owner(const std::string &name) {
        detail::check(veilfit_roster_revoke_owner(get(), detail::c_str(name)));
    }
    Bytes save() const { return detail::make<Bytes>(veilfit_roster_save, get()); }
};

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

using Event = std::variant<Waiting, Send, Progress, Fault, Done>;

/// One server's part in a protocol. Destroying it cancels it.
struct [[nodiscard]] Task : Handle<veilfit_task, veilfit_task_free> {
    using Handle::Handle;

    /// Throws if the task fails.
    Event next_event() {
        const auto event = detail::value<veilfit_event>(veilfit_task_next_event, get());
        switch (event.kind) {
        case VEILFIT_EVENT_SEND:
            return Send{event.peer, ByteSpan(event.bytes, event.len)};
        case VEILFIT_EVENT_PROGRESS:
            return Progress{event.step, event.done, event.total};
        case VEILFIT_EVENT_FAULT:
            return Fault{Error(event.fault)};
        case VEILFIT_EVENT_DONE:
            return Done{};
        case VEILFIT_EVENT_WAITING:
            break;
        }
        return Waiting{};
    }
    void receive(const std::string &peer, ByteSpan bytes) {
        detail::check(veilfit_task_receive(get(), detail::c_str(peer), bytes.data(), bytes.size()));
    }
    /// Discards the peer's unread messages, which may say why it left. So pass on all that it sent, and call this
    /// only after `Waiting`, not when a send fails.
    void peer_gone(const std::string &peer) { detail::check(veilfit_task_peer_gone(get(), detail::c_str(peer))); }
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
    Task serve() const { return detail::make<Task>(veilfit_node_serve, get()); }
};

/// An owner's secrets, and the roster by which it knows the store.
struct Owner : Handle<veilfit_owner, veilfit_owner_free> {
    using Handle::Handle;
    Owner(const Identity &identity, const OwnerSecretKey &key, const Roster &roster)
        : Owner(detail::make<Owner>(veilfit_owner_new, identity.get(), key.get(), roster.get())) {}

    std::string name() const { return detail::strings(veilfit_owner_name, get())[0]; }
    Plaintexts open(ByteSpan delivery, const std::string &subject) const {
        return detail::make<Plaintexts>(veilfit_owner_open, get(), delivery.data(), delivery.size(),
                                        detail::c_str(subject));
    }
};

} // namespace veilfit

#endif
