// Keys, numbers and ciphertexts. Part of veilfit.hpp.
#ifndef VEILFIT_PAILLIER_HPP
#define VEILFIT_PAILLIER_HPP

#include "base.hpp"

namespace veilfit {

/// The public bounds and scale of a vector.
struct Range : Handle<veilfit_range, veilfit_range_free> {
    using Handle::Handle;
    static Range integers(int64_t min, int64_t max) { return detail::make<Range>(veilfit_range_integers, min, max); }
    static Range parse(const std::string &min, const std::string &max, uint32_t decimals) {
        return detail::make<Range>(veilfit_range_parse, detail::c_str(min), detail::c_str(max), decimals);
    }

    /// The minimum and the maximum, in decimal text.
    std::pair<std::string, std::string> bounds() const {
        auto both = detail::strings(veilfit_range_bounds, get());
        return {both[0], both[1]};
    }
    uint32_t decimals() const { return detail::value<uint32_t>(veilfit_range_decimals, get()); }
};

/// Numbers in the clear. The vectors that its `to_*` members return are not wiped.
struct Plaintexts : Handle<veilfit_plaintexts, veilfit_plaintexts_free> {
    using Handle::Handle;
    static Plaintexts from_int64(const Range &range, Span<int64_t> values) {
        return detail::make<Plaintexts>(veilfit_plaintexts_from_int64, range.get(), values.data(), values.size());
    }
    static Plaintexts from_double(const Range &range, Span<double> values) {
        return detail::make<Plaintexts>(veilfit_plaintexts_from_double, range.get(), values.data(), values.size());
    }
    static Plaintexts parse(const Range &range, Span<std::string> values) {
        return detail::make<Plaintexts>(veilfit_plaintexts_parse, range.get(), detail::c_strs(values).data(),
                                        values.size());
    }
    static Plaintexts from_steps(const Range &range, ByteSpan bytes, size_t width) {
        return detail::make<Plaintexts>(veilfit_plaintexts_from_steps, range.get(), bytes.data(), bytes.size(), width);
    }
    static Plaintexts load(ByteSpan bytes) {
        return detail::make<Plaintexts>(veilfit_plaintexts_load, bytes.data(), bytes.size());
    }

    size_t size() const { return detail::value<size_t>(veilfit_plaintexts_len, get()); }
    Range range() const { return detail::make<Range>(veilfit_plaintexts_range, get()); }
    std::vector<int64_t> to_int64() const { return detail::array<int64_t>(size(), veilfit_plaintexts_to_int64, get()); }
    std::vector<double> to_double() const { return detail::array<double>(size(), veilfit_plaintexts_to_double, get()); }
    std::vector<std::string> to_strings() const { return detail::strings(veilfit_plaintexts_to_strings, get()); }
    size_t step_width() const { return detail::value<size_t>(veilfit_plaintexts_step_width, get()); }
    Bytes to_steps(size_t width) const { return detail::make<Bytes>(veilfit_plaintexts_to_steps, get(), width); }
    Bytes save() const { return detail::make<Bytes>(veilfit_plaintexts_save, get()); }
};

struct PublicKey;
struct OwnerPublicKey;

/// Encrypted numbers. Add, subtract, negate and times are the operators.
struct [[nodiscard]] Ciphertexts : Handle<veilfit_ciphertexts, veilfit_ciphertexts_free> {
    using Handle::Handle;
    static Ciphertexts import_raw(const PublicKey &key, const Range &range, ByteSpan bytes);
    static Ciphertexts from_phe(const PublicKey &key, const Range &range, ByteSpan json);
    static Ciphertexts load(const PublicKey &key, ByteSpan bytes);

    size_t size() const { return detail::value<size_t>(veilfit_ciphertexts_len, get()); }
    Range range() const { return detail::make<Range>(veilfit_ciphertexts_range, get()); }
    PublicKey key() const;
    std::optional<OwnerPublicKey> owner() const;
    bool is_packed() const { return detail::value<bool>(veilfit_ciphertexts_is_packed, get()); }

    Ciphertexts operator+(const Ciphertexts &y) const {
        return detail::make<Ciphertexts>(veilfit_ciphertexts_add, get(), y.get());
    }
    Ciphertexts operator-(const Ciphertexts &y) const {
        return detail::make<Ciphertexts>(veilfit_ciphertexts_subtract, get(), y.get());
    }
    Ciphertexts operator-() const { return detail::make<Ciphertexts>(veilfit_ciphertexts_negate, get()); }
    Ciphertexts operator*(const Plaintexts &factors) const {
        return detail::make<Ciphertexts>(veilfit_ciphertexts_times, get(), factors.get());
    }
    Ciphertexts sum() const { return detail::make<Ciphertexts>(veilfit_ciphertexts_sum, get()); }
    Ciphertexts refresh() const { return detail::make<Ciphertexts>(veilfit_ciphertexts_refresh, get()); }

    Bytes to_phe() const { return detail::make<Bytes>(veilfit_ciphertexts_to_phe, get()); }
    Bytes export_raw() const { return detail::make<Bytes>(veilfit_ciphertexts_export, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_ciphertexts_save, get()); }
};

/// One holder's partial decryption of one vector.
struct Partial : Handle<veilfit_partial, veilfit_partial_free> {
    using Handle::Handle;
    static Partial load(const PublicKey &key, ByteSpan bytes);

    size_t index() const { return detail::value<size_t>(veilfit_partial_index, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_partial_save, get()); }
};

struct Combined {
    Plaintexts plaintexts;
    /// The holders whose partial decryptions proved wrong, and were replaced by spare ones.
    std::vector<size_t> faulty;
};

/// The key that every party shares.
struct PublicKey : Handle<veilfit_public_key, veilfit_public_key_free> {
    using Handle::Handle;
    static PublicKey from_phe(ByteSpan json) {
        return detail::make<PublicKey>(veilfit_public_key_from_phe, json.data(), json.size());
    }
    static PublicKey load(ByteSpan bytes) {
        return detail::make<PublicKey>(veilfit_public_key_load, bytes.data(), bytes.size());
    }

    Bytes id() const { return detail::make<Bytes>(veilfit_public_key_id, get()); }
    size_t bits() const { return detail::value<size_t>(veilfit_public_key_bits, get()); }
    Bytes modulus() const { return detail::make<Bytes>(veilfit_public_key_modulus, get()); }
    Bytes generator() const { return detail::make<Bytes>(veilfit_public_key_generator, get()); }
    Ciphertexts encrypt(const Plaintexts &values) const {
        return detail::make<Ciphertexts>(veilfit_public_key_encrypt, get(), values.get());
    }
    Ciphertexts encrypt_packed(const Plaintexts &values, const Range &room) const {
        return detail::make<Ciphertexts>(veilfit_public_key_encrypt_packed, get(), values.get(), room.get());
    }
    Combined combine(const Ciphertexts &x, Span<Partial> partials) const {
        const auto handles = detail::handles(partials);
        veilfit_plaintexts *out;
        uint64_t faulty;
        detail::check(veilfit_public_key_combine(get(), x.get(), handles.data(), handles.size(), &out, &faulty));
        Combined combined{Plaintexts(out), {}};
        for (size_t holder = 1; faulty; holder++, faulty >>= 1)
            if (faulty & 1) combined.faulty.push_back(holder);
        return combined;
    }
    Bytes to_phe() const { return detail::make<Bytes>(veilfit_public_key_to_phe, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_public_key_save, get()); }
};

/// One holder's share of the secret key.
struct KeyShare : Handle<veilfit_key_share, veilfit_key_share_free> {
    using Handle::Handle;
    static KeyShare load(ByteSpan bytes) {
        return detail::make<KeyShare>(veilfit_key_share_load, bytes.data(), bytes.size());
    }

    PublicKey public_key() const { return detail::make<PublicKey>(veilfit_key_share_public_key, get()); }
    size_t index() const { return detail::value<size_t>(veilfit_key_share_index, get()); }
    size_t threshold() const { return detail::value<size_t>(veilfit_key_share_threshold, get()); }
    size_t holders() const { return detail::value<size_t>(veilfit_key_share_holders, get()); }
    Partial partial(const Ciphertexts &x) const {
        return detail::make<Partial>(veilfit_key_share_partial, get(), x.get());
    }
    Bytes save() const { return detail::make<Bytes>(veilfit_key_share_save, get()); }
};

/// The whole secret key, which only its maker ever has.
struct SecretKey : Handle<veilfit_secret_key, veilfit_secret_key_free> {
    using Handle::Handle;
    static SecretKey generate(size_t bits = VEILFIT_DEFAULT_KEY_BITS) {
        return detail::make<SecretKey>(veilfit_secret_key_generate, bits);
    }
    static SecretKey generate_unsplittable(size_t bits = VEILFIT_DEFAULT_KEY_BITS) {
        return detail::make<SecretKey>(veilfit_secret_key_generate_unsplittable, bits);
    }
    static SecretKey from_phe(ByteSpan json) {
        return detail::make<SecretKey>(veilfit_secret_key_from_phe, json.data(), json.size());
    }
    static SecretKey load(ByteSpan bytes) {
        return detail::make<SecretKey>(veilfit_secret_key_load, bytes.data(), bytes.size());
    }

    PublicKey public_key() const { return detail::make<PublicKey>(veilfit_secret_key_public_key, get()); }
    std::vector<KeyShare> split(size_t threshold, size_t holders) const {
        veilfit_key_share *handles[64]; // The library refuses more holders.
        detail::check(veilfit_secret_key_split(get(), threshold, holders, handles));
        return std::vector<KeyShare>(handles, handles + holders);
    }
    Plaintexts decrypt(const Ciphertexts &x) const {
        return detail::make<Plaintexts>(veilfit_secret_key_decrypt, get(), x.get());
    }
    Bytes to_phe() const { return detail::make<Bytes>(veilfit_secret_key_to_phe, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_secret_key_save, get()); }
};

/// What others need to encrypt for one owner.
struct OwnerPublicKey : Handle<veilfit_owner_public_key, veilfit_owner_public_key_free> {
    using Handle::Handle;
    static OwnerPublicKey load(ByteSpan bytes) {
        return detail::make<OwnerPublicKey>(veilfit_owner_public_key_load, bytes.data(), bytes.size());
    }

    PublicKey key() const { return detail::make<PublicKey>(veilfit_owner_public_key_key, get()); }
    Ciphertexts encrypt(const Plaintexts &values) const {
        return detail::make<Ciphertexts>(veilfit_owner_public_key_encrypt, get(), values.get());
    }
    Ciphertexts encrypt_packed(const Plaintexts &values, const Range &room) const {
        return detail::make<Ciphertexts>(veilfit_owner_public_key_encrypt_packed, get(), values.get(), room.get());
    }
    bool operator==(const OwnerPublicKey &other) const {
        return detail::value<bool>(veilfit_owner_public_key_equals, get(), other.get());
    }
    Bytes save() const { return detail::make<Bytes>(veilfit_owner_public_key_save, get()); }
};

/// One owner's secret under the shared key.
struct OwnerSecretKey : Handle<veilfit_owner_secret_key, veilfit_owner_secret_key_free> {
    using Handle::Handle;
    static OwnerSecretKey generate(const PublicKey &key) {
        return detail::make<OwnerSecretKey>(veilfit_owner_secret_key_generate, key.get());
    }
    static OwnerSecretKey load(ByteSpan bytes) {
        return detail::make<OwnerSecretKey>(veilfit_owner_secret_key_load, bytes.data(), bytes.size());
    }

    OwnerPublicKey public_key() const {
        return detail::make<OwnerPublicKey>(veilfit_owner_secret_key_public_key, get());
    }
    Plaintexts decrypt(const Ciphertexts &x) const {
        return detail::make<Plaintexts>(veilfit_owner_secret_key_decrypt, get(), x.get());
    }
    Bytes save() const { return detail::make<Bytes>(veilfit_owner_secret_key_save, get()); }
};

inline Ciphertexts Ciphertexts::import_raw(const PublicKey &key, const Range &range, ByteSpan bytes) {
    return detail::make<Ciphertexts>(veilfit_ciphertexts_import, key.get(), range.get(), bytes.data(), bytes.size());
}

inline Ciphertexts Ciphertexts::from_phe(const PublicKey &key, const Range &range, ByteSpan json) {
    return detail::make<Ciphertexts>(veilfit_ciphertexts_from_phe, key.get(), range.get(), json.data(), json.size());
}

inline Ciphertexts Ciphertexts::load(const PublicKey &key, ByteSpan bytes) {
    return detail::make<Ciphertexts>(veilfit_ciphertexts_load, key.get(), bytes.data(), bytes.size());
}

inline PublicKey Ciphertexts::key() const { return detail::make<PublicKey>(veilfit_ciphertexts_key, get()); }

inline std::optional<OwnerPublicKey> Ciphertexts::owner() const {
    return detail::maybe(detail::make<OwnerPublicKey>(veilfit_ciphertexts_owner, get()));
}

inline Partial Partial::load(const PublicKey &key, ByteSpan bytes) {
    return detail::make<Partial>(veilfit_partial_load, key.get(), bytes.data(), bytes.size());
}

} // namespace veilfit

#endif
