#include "support.hpp"

#include <fstream>
#include <iostream>
#include <map>

static auto &tests() {
    static std::map<std::string, void (*)()> all;
    return all;
}

bool add_test(const char *name, void (*run)()) { return tests().emplace(name, run).second; }

void expect(bool holds, const char *file, int line, const char *what) {
    if (!holds) throw std::logic_error(std::string(file) + ":" + std::to_string(line) + ": " + what);
}

Error refused(veilfit_code code, const std::function<void()> &action) {
    try {
        action();
    } catch (const Error &error) {
        if (error.code() == code) return error;
        throw;
    }
    throw std::logic_error("a call that should be refused succeeded");
}

const SecretKey &secret_key() {
    static const SecretKey key = [] {
        std::ifstream file("tests/fixtures/secret-2048.key", std::ios::binary);
        return SecretKey::load(std::vector<uint8_t>(std::istreambuf_iterator<char>(file), {}));
    }();
    return key;
}

const std::vector<KeyShare> &shares() {
    static const auto dealt = secret_key().split(2, 3);
    return dealt;
}

static Owner enrol(Roster &roster, const std::string &name) {
    auto identity = Identity::generate();
    auto key = OwnerSecretKey::generate(secret_key().public_key());
    roster.add_owner(name, PublicIdentity::load(identity.public_identity().save()), key.public_key());
    return Owner(identity, key, roster);
}

Deployment deploy(std::string_view rules) {
    auto store = Identity::generate(), lead = Identity::generate();
    Roster roster(secret_key().public_key());
    roster.set_rules(rules);
    roster.add_server("store", VEILFIT_ROLE_STORE, store.public_identity());
    roster.add_server("first lead", VEILFIT_ROLE_LEAD, Identity::generate().public_identity());
    roster.add_server("lead", VEILFIT_ROLE_LEAD, lead.public_identity());
    Owner ann = enrol(roster, "ann"), bo = enrol(roster, "bo");
    Deployment all{.roster = Roster::load(roster.save()),
                   .store = Store(Identity::load(store.save()), shares()[0], roster),
                   .lead = Node(lead, shares()[2], roster),
                   .owner = std::move(ann),
                   .bo = std::move(bo),
                   .network = LocalNetwork(),
                   .observer = nullptr};
    all.network.add_server("lead", all.lead.serve());
    return all;
}

int main() {
    int passed = 0, failed = 0;
    for (const auto &[name, run] : tests()) {
        try {
            run();
            std::cout << "ok      " << name << std::endl;
            passed++;
        } catch (const std::exception &error) {
            std::cout << "FAILED  " << name << ": " << error.what() << std::endl;
            failed++;
        }
    }
    std::cout << passed << " passed, " << failed << " failed\n";
    return failed || !passed;
}
