// A small test runner, the fixture key and a deployment. Any file in this folder can add a TEST.
#ifndef SUPPORT_HPP
#define SUPPORT_HPP

#include <algorithm>
#include <veilfit.hpp>

using namespace veilfit;
using Ints = std::vector<int64_t>;
using Texts = std::vector<std::string>;

bool add_test(const char *name, void (*run)());
#define TEST(name)                                                                                                     \
    static void name();                                                                                                \
    [[maybe_unused]] static const bool added_##name = add_test(#name, name);                                           \
    static void name()

void expect(bool holds, const char *file, int line, const char *what);
#define CHECK(...) expect(__VA_ARGS__, __FILE__, __LINE__, #__VA_ARGS__)

/// The error that `action` throws, which must have this code.
Error refused(veilfit_code code, const std::function<void()> &action);

inline bool same(ByteSpan a, ByteSpan b) { return std::ranges::equal(a, b); }

const SecretKey &secret_key();
/// 2 of 3.
const std::vector<KeyShare> &shares();

inline Plaintexts plain(Span<int64_t> values) { return Plaintexts::from_int64(Range::integers(-99, 99), values); }
inline Ciphertexts encrypted(Span<int64_t> values) { return secret_key().public_key().encrypt(plain(values)); }
inline Ints decrypted(const Ciphertexts &x) { return secret_key().decrypt(x).to_int64(); }

/// A store, the owners "ann" and "bo", and two leads, of which "first lead" is not on the network.
struct Deployment {
    Roster roster;
    Store store;
    Node lead;
    Owner owner, bo;
    LocalNetwork network;
    LocalNetwork::Observer observer;

    template <class Result> Result run(TaskOf<Result> task) { return network.run("store", std::move(task), observer); }
};

Deployment deploy(std::string_view rules = Roster::unrestricted_rules());

#endif
