#include "rbfn/tables/read_text.hpp"

#include "rbfn/core/error.hpp"
#include "rbfn/tables/text_input.hpp"

namespace rbfn::internal {

std::string read_text(const std::filesystem::path& path) {
  constexpr std::size_t kPiece = 1 << 20;
  TextInput input(path);
  input.stop_keeping();
  std::string text;
  while (const std::size_t count = input.append_to(text, text.size(), kPiece)) {
    if (text.find('\0', text.size() - count) != std::string::npos) {
      throw DataError(input.name() + " is not UTF-8 text; save it as UTF-8");
    }
  }
  return text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

}  // namespace rbfn::internal
