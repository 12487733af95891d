// The names of uploads, and a lead's journal. Part of veilfit.hpp.
#ifndef VEILFIT_JOURNAL_HPP
#define VEILFIT_JOURNAL_HPP

#include "roster.hpp"

namespace veilfit {

/// What names an upload.
struct UploadId {
    std::string owner, id;
    bool operator==(const UploadId &) const = default;
};

namespace detail {

/// As `value`, for a list of uploads.
std::vector<UploadId> upload_ids(auto function, auto... arguments) {
    const auto names = strings(function, arguments...);
    std::vector<UploadId> out;
    for (size_t i = 0; i < names.size(); i += 2) out.push_back({names[i], names[i + 1]});
    return out;
}

/// As `value`, for the upload that a signed message names. `function` checks the message against the roster.
UploadId upload_id(auto function, auto object, const Roster &roster, ByteSpan message) {
    return upload_ids(function, object, roster.get(), message.data(), message.size())[0];
}

} // namespace detail

/// A lead's record of runs, queries and withdrawals. Save it at each `Job` and after each withdrawal.
struct Journal : Handle<veilfit_journal, veilfit_journal_free> {
    using Handle::Handle;
    explicit Journal(const PublicKey &key) : Journal(detail::make<Journal>(veilfit_journal_new, key.get())) {}
    static Journal load(const PublicKey &key, ByteSpan bytes) {
        return detail::make<Journal>(veilfit_journal_load, key.get(), bytes.data(), bytes.size());
    }

    UploadId withdraw(const Roster &roster, ByteSpan withdrawal) const {
        return detail::upload_id(veilfit_journal_withdraw, get(), roster, withdrawal);
    }
    std::string to_json() const { return detail::strings(veilfit_journal_to_json, get())[0]; }
    Bytes save() const { return detail::make<Bytes>(veilfit_journal_save, get()); }
};

} // namespace veilfit

#endif
