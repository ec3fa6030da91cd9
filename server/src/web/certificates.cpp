#include "web/certificates.hpp"

#include <gnutls/x509.h>

#include "crypto/primitives.hpp"
#include "platform/files.hpp"
#include "recording/replayer.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

using std::chrono::days;
using std::chrono::system_clock;
using WallTime = Certificates::WallTime;

// A browser takes a certificate by its hash only if it is valid for under 14 days. This one's turn begins a day into
// that, for the sake of clocks that are behind.
constexpr days own_lifetime{13};
constexpr days own_lead{1};
constexpr days own_turn{6};
constexpr std::string_view own_file_heading = "Tactus web certificates, version 1\n";
constexpr std::string_view pem_certificate_start = "-----BEGIN CERTIFICATE-----";

std::string make_own(WallTime turn_begins) {
  const auto key = make_tls_handle(gnutls_x509_privkey_init, gnutls_x509_privkey_deinit);
  check_tls(
      gnutls_x509_privkey_generate(key.get(), GNUTLS_PK_ECDSA, GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0));
  const auto handle = make_tls_handle(gnutls_x509_crt_init, gnutls_x509_crt_deinit);
  auto* made = handle.get();
  auto serial = draw<std::array<std::uint8_t, 16>>(system_entropy());
  serial[0] = 1;  // so that it is positive
  constexpr std::string_view name = "localhost";
  check_tls(gnutls_x509_crt_set_version(made, 3));
  check_tls(gnutls_x509_crt_set_serial(made, serial.data(), serial.size()));
  check_tls(gnutls_x509_crt_set_activation_time(made, system_clock::to_time_t(turn_begins - own_lead)));
  check_tls(gnutls_x509_crt_set_expiration_time(made, system_clock::to_time_t(turn_begins - own_lead + own_lifetime)));
  check_tls(gnutls_x509_crt_set_dn(made, "CN=Tactus", nullptr));
  check_tls(gnutls_x509_crt_set_subject_alt_name(made, GNUTLS_SAN_DNSNAME, name.data(), name.size(), GNUTLS_FSAN_SET));
  check_tls(gnutls_x509_crt_set_key(made, key.get()));
  check_tls(gnutls_x509_crt_sign2(made, made, key.get(), GNUTLS_DIG_SHA256, 0));
  return take_datum([&](auto* out) { return gnutls_x509_crt_export2(made, GNUTLS_X509_FMT_PEM, out); }) +
         take_datum([&](auto* out) { return gnutls_x509_privkey_export2(key.get(), GNUTLS_X509_FMT_PEM, out); });
}

struct Loaded {
  Credentials credentials;
  std::string hash;
  WallTime start;
  WallTime expiry;
};

Loaded load(std::string_view chain, std::string_view key) {
  const Credentials credentials =
      make_tls_handle(gnutls_certificate_allocate_credentials, gnutls_certificate_free_credentials);
  const auto chain_datum = datum_of(as_bytes(chain));
  const auto key_datum = datum_of(as_bytes(key));
  check_tls(gnutls_certificate_set_x509_key_mem(credentials.get(), &chain_datum, &key_datum, GNUTLS_X509_FMT_PEM));
  gnutls_datum_t encoded{};
  check_tls(gnutls_certificate_get_crt_raw(credentials.get(), 0, 0, &encoded));
  const auto first = make_tls_handle(gnutls_x509_crt_init, gnutls_x509_crt_deinit);
  check_tls(gnutls_x509_crt_import(first.get(), &encoded, GNUTLS_X509_FMT_DER));
  return {credentials, to_base64(sha256({{encoded.data, encoded.size}})),
          system_clock::from_time_t(gnutls_x509_crt_get_activation_time(first.get())),
          system_clock::from_time_t(gnutls_x509_crt_get_expiration_time(first.get()))};
}

std::string read_text(const std::filesystem::path& path) { return std::string{as_text(read_whole_file(path))}; }

// They can always be made anew, so a file that is missing or damaged gives none.
std::vector<std::string> read_own(const std::filesystem::path& path) try {
  const auto text = read_text(path);
  const auto second = text.rfind(pem_certificate_start);
  if (!text.starts_with(own_file_heading) || second == std::string::npos) return {};
  std::vector own{text.substr(own_file_heading.size(), second - own_file_heading.size()), text.substr(second)};
  for (const auto& pem : own) static_cast<void>(load(pem, pem));
  return own;
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

Certificates::Certificates(const ServerOptions& options, WallTime now)
    : certificate_file_{options.web.certificate_file}, key_file_{options.web.key_file} {
  if (is_own() && !options.data_dir.empty()) {
    own_file_ = std::filesystem::path{options.data_dir} / "web-certificates.pem";
    own_ = read_own(own_file_);
  }
  static_cast<void>(is_own() ? rotate_own(now) : load_files());
}

std::optional<LogEntry> Certificates::refresh(WallTime now) try {
  if (!(is_own() ? rotate_own(now) : load_files())) return std::nullopt;
  return LogEntry{.message = "the web certificate was replaced"};
} catch (const std::runtime_error& error) {
  return LogEntry{LogLevel::warning, "the web certificate stays as it was", {{"error", error.what()}}};
}

bool Certificates::load_files() {
  std::string chain;
  std::string key;
  try {
    chain = read_text(certificate_file_);
    key = read_text(key_file_);
  } catch (const std::runtime_error& error) {
    if (std::exchange(loaded_, error.what()) == error.what()) return false;
    throw;
  }
  if (std::exchange(loaded_, chain + key) == chain + key && current().credentials) return false;
  try {
    const auto loaded = load(chain, key);
    publish({loaded.credentials, {}, loaded.expiry});
    return true;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error{"cannot use " + quote(certificate_file_.string()) + " and " + quote(key_file_.string()) +
                             " as a certificate and its key, in PEM and without a password: " + error.what()};
  }
}

bool Certificates::rotate_own(WallTime now) {
  const auto has_begun = [&](const Loaded& one) { return one.start <= now; };
  const auto is_over = [&](const Loaded& one) { return now >= one.start + own_lead + own_turn; };
  const auto before = own_;
  while (!own_.empty() && is_over(load(own_[0], own_[0]))) own_.erase(own_.begin());
  if (own_.empty() || !has_begun(load(own_[0], own_[0]))) own_ = {make_own(now)};
  const auto present = load(own_[0], own_[0]);
  if (own_.size() == 1) own_.push_back(make_own(present.start + own_lead + own_turn));
  if (own_ == before && current().credentials) return false;

  publish({present.credentials, {present.hash, load(own_[1], own_[1]).hash}, present.expiry});
  // If this fails, the next start has other hashes, as one without a data folder does.
  if (!own_file_.empty() && own_ != before && !prepare_folder(own_file_.parent_path()))
    static_cast<void>(replace_private_file(own_file_, as_bytes(std::string{own_file_heading} + own_[0] + own_[1])));
  return true;
}

void Certificates::publish(Current next) {
  const std::scoped_lock lock{mutex_};
  current_ = std::move(next);
}

Certificates::Current Certificates::current() const {
  const std::scoped_lock lock{mutex_};
  return current_;
}

}  // namespace tactus
