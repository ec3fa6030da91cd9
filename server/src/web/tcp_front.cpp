#include "web/tcp_front.hpp"

#include <asio/post.hpp>

#include "platform/bare_socket.hpp"
#include "platform/tcp_tuning.hpp"
#include "web/crowding.hpp"
#include "web/http_session.hpp"

namespace tactus {
namespace {

using asio::ip::tcp;
using Stage = HttpSession::Stage;

// For each piece of a file.
constexpr Duration max_piece_time = std::chrono::seconds{30};
// Closing on unread bytes would reset the connection, and the peer might never read why it has ended.
constexpr Duration linger_time = std::chrono::seconds{2};

}  // namespace

class TcpFront::Connection final : public WebLine, public std::enable_shared_from_this<Connection> {
 public:
  Connection(TcpFront& front, tcp::socket socket, const Route& peer)
      : front_{&front}, socket_{std::move(socket)}, session_{*front.context_, *this, peer} {}

  void start() {
    list_ = &front_->pending_;
    place_ = list_->insert(list_->end(), shared_from_this());
    read();
  }

  void flush(TimePoint now) override {
    const auto self = shared_from_this();
    if (is_writing_ || !socket_.is_open()) return;
    auto& outgoing = session_.outgoing();
    for (session_.fill(now); !outgoing.empty(); session_.fill(now)) {
      // As a record of its own, or the kernel would add it to one that still waits, whatever its limit on those.
      asio::error_code error;
      const auto sent = socket_.send(asio::buffer(outgoing), tcp::socket::message_end_of_record, error);
      if (error == asio::error::would_block) return await_space();
      if (error) return close();
      outgoing.erase(outgoing.begin(), outgoing.begin() + static_cast<std::ptrdiff_t>(sent));
    }
    asio::error_code ignored;
    if (stage_ == Stage::ending) socket_.shutdown(tcp::socket::shutdown_send, ignored);
    if (stage_ == Stage::downloading) read_file();
  }

  void hang_up(TimePoint now) override {
    session_.end();
    follow_session(now);
  }

  void expire(TimePoint now) {
    if (now < deadline_) return;
    if (stage_ != Stage::ending) front_->context_->count(WebRefusal::timed_out);
    close();
  }

  void close() {
    const auto self = shared_from_this();
    if (!socket_.is_open()) return;
    session_.end();
    asio::error_code ignored;
    socket_.close(ignored);
    list_->erase(place_);
  }

  [[nodiscard]] const IpAddress& address() const noexcept { return session_.peer().remote; }

 private:
  [[nodiscard]] bool is_downloading() const noexcept { return stage_ == Stage::downloading; }

  void read() {
    socket_.async_read_some(asio::buffer(received_), [this, self = shared_from_this()](auto error, std::size_t size) {
      if (!socket_.is_open()) return;
      // A caller may close its side once it has asked.
      if (error) return error == asio::error::eof && is_downloading() ? void() : close();
      const auto now = Clock::now();
      if (stage_ == Stage::ending && (discarded_bytes_ += size) > Download::piece_bytes) return close();
      session_.receive(Bytes{received_}.first(size), now);
      follow_session(now);
      if (socket_.is_open()) read();
    });
  }

  void follow_session(TimePoint now) {
    if (std::exchange(stage_, session_.stage()) != stage_) {
      deadline_ = now + (stage_ == Stage::ending ? linger_time : max_piece_time);
      auto& list = stage_ == Stage::playing ? front_->playing_ : front_->pending_;
      list.splice(list.end(), *std::exchange(list_, &list), place_);
      if (stage_ == Stage::playing) tune_for_datagrams(socket_.native_handle());
    } else if (session_.outgoing().empty()) {
      return;
    }
    flush(now);
  }

  void await_space() {
    is_writing_ = true;
    socket_.async_wait(tcp::socket::wait_write, [this, self = shared_from_this()](const asio::error_code&) {
      is_writing_ = false;
      flush(Clock::now());
    });
  }

  // The other thread gets only copies, so this connection may close meanwhile.
  void read_file() {
    if (std::exchange(is_reading_file_, true)) return;
    auto request = download_ ? HttpRequest{} : session_.request();
    asio::post(*front_->files_, [root = front_->root_, home = socket_.get_executor(), waiting = weak_from_this(),
                                 request = std::move(request), download = download_]() mutable {
      if (!download) download = root->answer(request);
      auto piece = download->next_piece();
      asio::post(home, [waiting, download = std::move(download), piece = std::move(piece)] {
        if (const auto self = waiting.lock()) self->take_piece(*download, piece);
      });
    });
  }

  void take_piece(const Download& download, Bytes piece) {
    if (!socket_.is_open() || !is_downloading()) return;
    const auto now = Clock::now();
    is_reading_file_ = false;
    download_ = download;
    deadline_ = now + max_piece_time;
    piece.empty() ? session_.end() : session_.send(piece);
    follow_session(now);
  }

  TcpFront* front_;
  Connections* list_ = nullptr;
  Connections::iterator place_;
  tcp::socket socket_;
  HttpSession session_;
  Stage stage_ = Stage::asking;  // that it has acted on
  TimePoint deadline_ = Clock::now() + max_web_handshake_time;
  std::array<std::uint8_t, 2048> received_{};
  std::size_t discarded_bytes_ = 0;
  bool is_writing_ = false;
  bool is_reading_file_ = false;
  std::optional<Download> download_;
};

TcpFront::TcpFront(const WebContext& context, const WebRoot& root, tcp::acceptor& acceptor, asio::io_context& files)
    : context_{&context}, root_{&root}, acceptor_{&acceptor}, files_{&files} {
  accept();
}

TcpFront::~TcpFront() {
  while (!playing_.empty()) playing_.front()->hang_up(Clock::now());
  while (!pending_.empty()) pending_.front()->close();
}

void TcpFront::accept() {
  is_accepting_ = true;
  acceptor_->async_accept([this](const asio::error_code& error, tcp::socket socket) {
    // Such as having no descriptor left, which trying again at once would not mend.
    is_accepting_ = !error;
    if (error) return;
    accept();
    take(std::move(socket));
  });
}

void TcpFront::take(tcp::socket socket) {
  asio::error_code error;
  close_on_exec(socket.native_handle());
  socket.non_blocking(true, error);
  socket.set_option(tcp::no_delay{true}, error);
  const auto remote = socket.remote_endpoint(error);
  const auto address = parse_ip_address(remote.address().to_string());
  if (error || !address) return;
  if (!context_->policy.is_proxy(*address) && !context_->switchboard.may_connect(*address, Clock::now()))
    return context_->count(WebRefusal::address_limit);

  while (pending_.size() >= max_pending_web_connections) {
    context_->count(WebRefusal::full);
    (*first_of_most_crowded(pending_, [](const auto& one) { return one->address(); }))->close();
  }
  std::make_shared<Connection>(*this, std::move(socket), Route{*address, remote.port(), Carrier::websocket})->start();
}

void TcpFront::sweep(TimePoint now) {
  for (auto next = pending_.begin(); next != pending_.end();) (*next++)->expire(now);
  if (!is_accepting_) accept();
}

}  // namespace tactus
