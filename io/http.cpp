#include "io/http.h"

#include <curl/curl.h>
#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <new>

#include "base/error.h"
#include "base/strings.h"
#include "io/process.h"

namespace zaudit {
namespace {

using CurlList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;
using CurlUrl = std::unique_ptr<CURLU, decltype(&curl_url_cleanup)>;

struct Transfer {
  const HttpRequest& request;
  CURL* curl = nullptr;
  std::string body;
  size_t size = 0;
  bool too_large = false;
  int shortage = 0;  // an errno value
};

/// What the server announces, as far as it can be trusted with memory.
size_t expected_bytes(CURL* curl) {
  constexpr curl_off_t kMostReserved = 512 << 10;
  curl_off_t announced = 0;
  curl_easy_getinfo(curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
  return std::clamp<curl_off_t>(announced, 0, kMostReserved);
}

size_t keep_reply_block(char* block, size_t /*one*/, size_t size, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  transfer.size += size;
  transfer.too_large = transfer.size > transfer.request.max_reply;
  if (transfer.too_large) return 0;
  if (transfer.request.may_take && !transfer.request.may_take(size)) transfer.shortage = ENOMEM;
  if (transfer.shortage == ENOMEM) return size;
  try {
    if (transfer.body.empty()) transfer.body.reserve(expected_bytes(transfer.curl));
    transfer.body.append(block, size);
  } catch (const std::bad_alloc&) {
    transfer.shortage = ENOMEM;
    return 0;
  }
  return size;
}

/// libcurl's own sockets would be inherited by child processes, and it does not say why one could
/// not be made.
curl_socket_t open_transfer_socket(void* context, curlsocktype /*use*/, curl_sockaddr* address) {
  const int made = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
  if (made < 0 && is_shortage(errno)) static_cast<Transfer*>(context)->shortage = errno;
  return made;
}

int stop_if_cancelled(void* context, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  const std::atomic<bool>* cancelled = static_cast<Transfer*>(context)->request.cancelled;
  return cancelled != nullptr && *cancelled ? 1 : 0;
}

int ask_before_sending(void* context, char*, char*, int, int) {
  const std::function<bool()>& may_send = static_cast<Transfer*>(context)->request.may_send;
  return !may_send || may_send() ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

/// A proxy cannot reach this machine's loopback, which is where SSH tunnels end.
bool is_loopback_url(const std::string& text) {
  const CurlUrl url(curl_url(), curl_url_cleanup);
  char* part = nullptr;
  if (!url || curl_url_set(url.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK ||
      curl_url_get(url.get(), CURLUPART_HOST, &part, 0) != CURLUE_OK) {
    return false;
  }
  const std::string host = lower(part);
  curl_free(part);
  return host == "localhost" || host == "127.0.0.1" || host == "[::1]";
}

CurlList header_list(const std::vector<std::string>& headers) {
  // Without an empty Expect, libcurl waits a second before it sends a large body.
  CurlList list(curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  for (const std::string& header : headers) {
    if (!list || curl_slist_append(list.get(), header.c_str()) == nullptr) throw std::bad_alloc();
  }
  return list;
}

void describe_request(CURL* curl, const HttpRequest& request) {
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "zaudit");
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, std::max<long>(1, request.timeout.count()));
  if (is_loopback_url(request.url)) curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
  if (!request.body.empty()) {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t(request.body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.c_str());
  }
  if (!request.method.empty())
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (!request.user.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, request.user.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, request.password.c_str());
  }
  if (!request.verify_tls) {
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
  }
  if (!request.ca_file.empty()) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, request.ca_file.c_str());
    curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
  } else if (curl_version_info(CURLVERSION_NOW)->capath != nullptr) {
    // The system's folder of authorities is read as needed. Its bundle of the same would be parsed
    // whole for each connection.
    curl_easy_setopt(curl, CURLOPT_CAINFO, nullptr);
  }
}

HttpEnd end_of_transfer(CURLcode code) {
  switch (code) {
    case CURLE_OK:
      return HttpEnd::answered;
    case CURLE_OPERATION_TIMEDOUT:
      return HttpEnd::timed_out;
    case CURLE_OUT_OF_MEMORY:
      return HttpEnd::no_resources;
    case CURLE_ABORTED_BY_CALLBACK:
      return HttpEnd::cancelled;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return HttpEnd::untrusted;
    default:
      return HttpEnd::unreachable;
  }
}

}  // namespace

HttpReply HttpConnection::request(const HttpRequest& request) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (!curl_ && started == CURLE_OK) curl_ = {curl_easy_init(), curl_easy_cleanup};
  if (!curl_) return {.end = HttpEnd::no_resources, .cause = "cannot start libcurl"};
  const auto breaks_line = [](const std::string& header) {
    return header.find_first_of("\r\n") != std::string::npos;
  };
  if (std::ranges::any_of(request.headers, breaks_line)) {
    return {.end = HttpEnd::unreachable, .cause = "a header or token holds a line break"};
  }

  Transfer transfer{request, curl_.get()};
  std::array<char, CURL_ERROR_SIZE> detail{};
  const CurlList headers = header_list(request.headers);
  describe_request(curl_.get(), request);
  curl_easy_setopt(curl_.get(), CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl_.get(), CURLOPT_ERRORBUFFER, detail.data());
  curl_easy_setopt(curl_.get(), CURLOPT_WRITEFUNCTION, keep_reply_block);
  curl_easy_setopt(curl_.get(), CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl_.get(), CURLOPT_XFERINFOFUNCTION, stop_if_cancelled);
  curl_easy_setopt(curl_.get(), CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl_.get(), CURLOPT_PREREQFUNCTION, ask_before_sending);
  curl_easy_setopt(curl_.get(), CURLOPT_PREREQDATA, &transfer);
  curl_easy_setopt(curl_.get(), CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl_.get(), CURLOPT_OPENSOCKETFUNCTION, open_transfer_socket);
  curl_easy_setopt(curl_.get(), CURLOPT_OPENSOCKETDATA, &transfer);

  const CURLcode code = curl_easy_perform(curl_.get());
  long status = 0;
  curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
  std::map<std::string, std::string> answered;
  for (curl_header* header = nullptr;
       (header = curl_easy_nextheader(curl_.get(), CURLH_HEADER, -1, header)) != nullptr;) {
    answered[lower(header->name)] = header->value;
  }
  curl_easy_reset(curl_.get());  // forgets the pointers above, and keeps the connection
  if (!transfer.too_large &&
      (transfer.shortage == ENOMEM || (code != CURLE_OK && transfer.shortage != 0))) {
    return {.end = HttpEnd::no_resources, .cause = system_cause(transfer.shortage)};
  }
  if (transfer.too_large) {
    return {.end = HttpEnd::too_much_output,
            .cause = fmt::format("the reply is larger than the limit of {} bytes",
                                 with_commas(static_cast<int64_t>(request.max_reply)))};
  }
  if (code != CURLE_OK) {
    return {.end = end_of_transfer(code),
            .cause = detail[0] != '\0' ? detail.data() : curl_easy_strerror(code)};
  }
  return {.status = static_cast<int>(status),
          .body = std::move(transfer.body),
          .headers = std::move(answered)};
}

}  // namespace zaudit
