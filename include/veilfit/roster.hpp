// Identities, and the list of who takes part under which rules. Part of veilfit.hpp.
#ifndef VEILFIT_ROSTER_HPP
#define VEILFIT_ROSTER_HPP

#include "paillier.hpp"

namespace veilfit {

/// The public half of an identity.
struct PublicIdentity : Handle<veilfit_public_identity, veilfit_public_identity_free> {
    using Handle::Handle;
    static PublicIdentity load(ByteSpan bytes) {
        return detail::make<PublicIdentity>(veilfit_public_identity_load, bytes.data(), bytes.size());
    }

    bool operator==(const PublicIdentity &other) const {
        return detail::value<bool>(veilfit_public_identity_equals, get(), other.get());
    }
    std::string fingerprint() const { return detail::strings(veilfit_public_identity_fingerprint, get())[0]; }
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

/// One entry of a roster.
struct Party {
    std::string name;
    veilfit_role role;
    PublicIdentity identity;
};

/// The names, roles and identities of the parties under one key, and the rules that they work by, as JSON.
struct Roster : Handle<veilfit_roster, veilfit_roster_free> {
    using Handle::Handle;
    explicit Roster(const PublicKey &key) : Roster(detail::make<Roster>(veilfit_roster_new, key.get())) {}
    static Roster load(ByteSpan bytes) { return detail::make<Roster>(veilfit_roster_load, bytes.data(), bytes.size()); }
    static std::string unrestricted_rules() { return detail::strings(veilfit_roster_unrestricted_rules)[0]; }

    Roster clone() const { return detail::make<Roster>(veilfit_roster_clone, get()); }
    std::string name() const { return detail::strings(veilfit_roster_name, get())[0]; }
    void set_name(const std::string &name) { detail::check(veilfit_roster_set_name(get(), detail::c_str(name))); }
    std::string rules() const { return detail::strings(veilfit_roster_rules, get())[0]; }
    /// Replaces all the rules. One that is left out has its default.
    void set_rules(std::string_view json) { detail::check(veilfit_roster_set_rules(get(), json.data(), json.size())); }
    void add_server(const std::string &name, veilfit_role role, const PublicIdentity &identity) {
        detail::check(veilfit_roster_add_server(get(), detail::c_str(name), role, identity.get()));
    }
    void add_owner(const std::string &name, const PublicIdentity &identity, const OwnerPublicKey &key) {
        detail::check(veilfit_roster_add_owner(get(), detail::c_str(name), identity.get(), key.get()));
    }
    void revoke_owner(const std::string &name) {
        detail::check(veilfit_roster_revoke_owner(get(), detail::c_str(name)));
    }
    Party party(const std::string &name) const {
        veilfit_role role{};
        auto identity = detail::make<PublicIdentity>(veilfit_roster_party, get(), detail::c_str(name), &role);
        return {name, role, std::move(identity)};
    }
    std::vector<Party> parties() const {
        std::vector<Party> out;
        for (const std::string &name : detail::strings(veilfit_roster_parties, get())) out.push_back(party(name));
        return out;
    }
    std::string fingerprint() const { return detail::strings(veilfit_roster_fingerprint, get())[0]; }
    std::string to_json() const { return detail::strings(veilfit_roster_to_json, get())[0]; }
    Bytes save() const { return detail::make<Bytes>(veilfit_roster_save, get()); }
};

} // namespace veilfit

#endif
