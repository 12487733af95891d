// Errors, ownership, numbers and keys.
#include "support.hpp"

static_assert(std::is_nothrow_move_constructible_v<Ciphertexts> && !std::is_copy_constructible_v<Ciphertexts>);

TEST(the_library_describes_itself) {
    CHECK(version() == VEILFIT_VERSION && (kernel_name() == "ifma" || kernel_name() == "portable"));
    set_threads(3);
    CHECK(threads() == 3);
    set_threads(0);
}

TEST(errors_are_exceptions) {
    Error error = refused(VEILFIT_ERROR_RANGE, [] { plain({1, 100}); });
    CHECK(error.index() == 1u && !error.party() && std::string(error.what()).contains("-99 to 99"));
    CHECK(!refused(VEILFIT_ERROR_FORMAT, [] { PublicKey::load({}); }).index());
    refused(VEILFIT_ERROR_INVALID_ARGUMENT, [] { SecretKey::generate(1024); });
    refused(VEILFIT_ERROR_INVALID_ARGUMENT, [] { secret_key().split(2, 65); });
    refused(VEILFIT_ERROR_INVALID_ARGUMENT, [] { Plaintexts::parse(Range::integers(0, 9), {std::string("1\0x", 3)}); });
}

TEST(ownership_moves_and_crosses_to_c) {
    Plaintexts first = plain({7}), second = std::move(first);
    refused(VEILFIT_ERROR_INVALID_ARGUMENT, [&] { first.size(); });
    CHECK(Plaintexts(second.release()).to_int64() == Ints{7} && !second.get());
}

TEST(spans_take_lists_containers_and_pointers) {
    int64_t array[] = {1, 2, 3};
    const Ints all{1, 2, 3};
    CHECK(plain({1, 2, 3}).to_int64() == all && plain(array).to_int64() == all && plain(all).to_int64() == all);
    CHECK(plain({array, 2}).to_int64() == Ints{1, 2} && plain(std::span(array).last(2)).to_int64() == Ints{2, 3});
    CHECK(plain({0, 2}).to_int64() == Ints{0, 2} && plain({nullptr, 0}).size() == 0);
    static_assert(std::convertible_to<ByteSpan, std::span<const uint8_t>> && !std::convertible_to<Ints, ByteSpan>);
}

TEST(numbers_convert) {
    auto range = Range::parse("-1e3", "1e3", 2);
    auto values = Plaintexts::load(Plaintexts::parse(range, {"-2.5", "1e2"}).save());
    CHECK(values.to_strings() == Texts{"-2.50", "100.00"} && values.to_double() == std::vector{-2.5, 100.0});
    CHECK(values.range().bounds() == std::pair<std::string, std::string>("-1000.00", "1000.00"));
    CHECK(values.range().decimals() == 2 && values.step_width() == 3);
    CHECK(same(values.to_steps(2), {0xff, 0x06, 0x27, 0x10}));
    CHECK(Plaintexts::from_steps(range, {0, 150}, 2).to_strings() == Texts{"1.50"});
    CHECK(Plaintexts::from_double(range, std::vector{0.126}).to_strings() == Texts{"0.13"});
    CHECK(plain({}).to_int64().empty());
}

TEST(ciphertexts_compute) {
    auto key = PublicKey::load(secret_key().public_key().save());
    auto x = encrypted({14, -6}), y = Ciphertexts::load(key, encrypted({-50, -7}).save());
    CHECK(decrypted(x + y) == Ints{-36, -13} && decrypted(x - y) == Ints{64, 1} && decrypted(-x) == Ints{-14, 6});
    CHECK(decrypted((x * plain({2, -7})).sum()) == Ints{70});
    CHECK(decrypted(Ciphertexts::import_raw(key, x.range(), x.export_raw())) == Ints{14, -6});
    const auto theirs = Ciphertexts::from_phe(PublicKey::from_phe(key.to_phe()), x.range(), x.to_phe());
    CHECK(SecretKey::from_phe(secret_key().to_phe()).decrypt(theirs).to_int64() == Ints{14, -6});
    CHECK(!same(x.refresh().save(), x.save()) && x.size() == 2 && !x.is_packed() && !x.owner());
    CHECK(key.encrypt_packed(plain({1, 2}), Range::integers(-999, 999)).is_packed());
    CHECK(same(key.id(), x.key().id()) && key.bits() == 2048);
    CHECK(key.modulus().size() == 256 && key.generator().size() > 256);
}

TEST(a_quorum_decrypts) {
    auto share = KeyShare::load(shares()[2].save());
    CHECK(share.index() == 3 && share.threshold() == 2 && share.holders() == 3);
    auto key = share.public_key();
    auto x = encrypted({42});
    std::vector<Partial> partials;
    partials.push_back(Partial::load(key, share.partial(x).save()));
    refused(VEILFIT_ERROR_QUORUM, [&] { key.combine(x, partials); });
    partials.push_back(shares()[0].partial(x));
    Combined combined = key.combine(x, partials);
    CHECK(combined.plaintexts.to_int64() == Ints{42} && combined.faulty.empty() && partials[0].index() == 3);
    CHECK(SecretKey::load(secret_key().save()).decrypt(x).to_int64() == Ints{42});
}

TEST(an_owner_key_decrypts) {
    auto secret = OwnerSecretKey::load(OwnerSecretKey::generate(secret_key().public_key()).save());
    auto key = OwnerPublicKey::load(secret.public_key().save());
    auto x = key.encrypt(plain({5})), packed = key.encrypt_packed(plain({6, 7}), Range::integers(-999, 999));
    CHECK(secret.decrypt(x).to_int64() == Ints{5} && secret.decrypt(packed).to_int64() == Ints{6, 7});
    CHECK(same(x.owner().value().save(), key.save()) && same(key.key().id(), x.key().id()));
}
