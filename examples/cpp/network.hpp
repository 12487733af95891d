// A network inside one process: it carries the messages of every server's task. A real host runs the same loop
// for one task, over its own transport.
#ifndef NETWORK_HPP
#define NETWORK_HPP

#include <deque>
#include <map>
#include <veilfit.hpp>

class Network {
public:
    /// Hears of each event.
    std::function<void(const veilfit::Event &)> observer = [](const veilfit::Event &) {};

    void serve(const std::string &name, veilfit::Task task) {
        servers.insert_or_assign(name, std::move(task));
        mailboxes[name].clear();
    }

    /// Drives `task` to its end under the roster name `name`, and the servers with it.
    template <class Result> Result run(const std::string &name, veilfit::TaskOf<Result> task) {
        for (bool moved = true; moved;) {
            moved = take_turn(name, task);
            for (auto &[server, serving] : servers) moved |= take_turn(server, serving);
        }
        return task.take();
    }

private:
    struct Letter {
        std::string from;
        std::vector<uint8_t> bytes;
    };
    std::map<std::string, veilfit::Task> servers;
    std::map<std::string, std::deque<Letter>> mailboxes;

    /// Runs a task until it is done, or waits with no letter to read. Returns whether it did anything.
    bool take_turn(const std::string &name, veilfit::Task &task) {
        auto &mailbox = mailboxes[name];
        for (bool moved = false;; moved = true) {
            veilfit::Event event = task.next_event();
            observer(event);
            if (auto *send = std::get_if<veilfit::Send>(&event)) {
                if (mailboxes.count(send->peer))
                    mailboxes[send->peer].push_back({name, {send->bytes.begin(), send->bytes.end()}});
                else
                    task.peer_gone(send->peer);
            } else if (std::holds_alternative<veilfit::Waiting>(event)) {
                if (mailbox.empty()) return moved;
                task.receive(mailbox.front().from, mailbox.front().bytes);
                mailbox.pop_front();
            } else if (std::holds_alternative<veilfit::Done>(event)) {
                return moved;
            }
        }
    }
};

#endif
