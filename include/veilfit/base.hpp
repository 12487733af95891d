// Errors, handles and buffers. Part of veilfit.hpp.
#ifndef VEILFIT_BASE_HPP
#define VEILFIT_BASE_HPP

#include <concepts>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../veilfit.h"

namespace veilfit {

/// Any failure. `what()` names the cause.
class Error : public std::runtime_error {
public:
    Error(veilfit_code code, const char *message) : std::runtime_error(message), code_(code) {}

    /// Copies a C error, which stays the caller's.
    explicit Error(const veilfit_error *error) : Error(veilfit_error_code(error), veilfit_error_message(error)) {
        if (const char *party = veilfit_error_party(error)) party_ = party;
        if (int64_t index = veilfit_error_index(error); index >= 0) index_ = static_cast<size_t>(index);
    }

    veilfit_code code() const noexcept { return code_; }
    /// The roster name of the party at fault.
    const std::optional<std::string> &party() const noexcept { return party_; }
    /// The position of the refused element in its batch.
    std::optional<size_t> index() const noexcept { return index_; }

private:
    veilfit_code code_;
    std::optional<std::string> party_;
    std::optional<size_t> index_;
};

/// Owns one C handle.
template <class C, void (*Free)(C *)> class Handle {
public:
    using CType = C;

    /// Takes ownership.
    explicit Handle(C *handle) noexcept : handle_(handle) {}

    /// Lends the handle to a C call.
    const C *get() const noexcept { return handle_.get(); }
    C *get() noexcept { return handle_.get(); }
    /// Gives up ownership.
    [[nodiscard]] C *release() noexcept { return handle_.release(); }

private:
    struct Deleter {
        void operator()(C *handle) const noexcept { Free(handle); }
    };
    std::unique_ptr<C, Deleter> handle_;
};

/// An array that is borrowed for one call: a pointer and a size, a braced list, or any contiguous container.
template <class T> struct Span : std::span<const T> {
    Span() = default;
    Span(const T *items, size_t count) : std::span<const T>(items, count) {}
    Span(std::initializer_list<T> items) : std::span<const T>(items) {}
    template <class Items>
        requires std::convertible_to<const Items &, std::span<const T>>
    Span(const Items &items) : std::span<const T>(items) {}
};

using ByteSpan = Span<uint8_t>;

/// Bytes made by the library, and wiped with this object.
struct Bytes : Handle<veilfit_bytes, veilfit_bytes_free> {
    using Handle::Handle;
    const uint8_t *data() const noexcept { return veilfit_bytes_data(get()); }
    size_t size() const noexcept { return veilfit_bytes_len(get()); }
    const uint8_t *begin() const noexcept { return data(); }
    const uint8_t *end() const noexcept { return data() + size(); }
};

namespace detail {

inline void check(veilfit_error *error) {
    if (error) throw Error(Handle<veilfit_error, veilfit_error_free>(error).get());
}

/// Calls `function(arguments..., &out)` and returns `out`.
template <class T> T value(auto function, auto... arguments) {
    T out{};
    check(function(arguments..., &out));
    return out;
}

/// As `value`, for a handle that a `T` will own.
template <class T> T make(auto function, auto... arguments) {
    return T(value<typename T::CType *>(function, arguments...));
}

/// As `value`, for an array of `count` numbers.
template <class T> std::vector<T> array(size_t count, auto function, auto... arguments) {
    std::vector<T> out(count);
    check(function(arguments..., out.data(), count));
    return out;
}

/// As `value`, for a list of strings.
std::vector<std::string> strings(auto function, auto... arguments) {
    const auto list = make<Handle<veilfit_strings, veilfit_strings_free>>(function, arguments...);
    std::vector<std::string> out(veilfit_strings_len(list.get()));
    for (size_t i = 0; i < out.size(); i++) out[i] = veilfit_strings_get(list.get(), i);
    return out;
}

/// A handle that may be NULL.
template <class T> std::optional<T> maybe(T handle) {
    return handle.get() ? std::optional<T>(std::move(handle)) : std::nullopt;
}

template <class T> std::vector<const typename T::CType *> handles(Span<T> objects) {
    std::vector<const typename T::CType *> out;
    for (const T &object : objects) out.push_back(object.get());
    return out;
}

/// C would silently cut a string at a NUL.
inline const char *c_str(const std::string &text) {
    if (text.contains('\0')) throw Error(VEILFIT_ERROR_INVALID_ARGUMENT, "a string has a NUL in it");
    return text.c_str();
}

inline std::vector<const char *> c_strs(Span<std::string> texts) {
    std::vector<const char *> out;
    for (const std::string &text : texts) out.push_back(c_str(text));
    return out;
}

} // namespace detail

inline std::string_view version() noexcept { return veilfit_version(); }
inline std::string_view kernel_name() noexcept { return veilfit_kernel_name(); }
inline void set_threads(size_t count) noexcept { veilfit_set_threads(count); }
inline size_t threads() noexcept { return veilfit_threads(); }

} // namespace veilfit

#endif
