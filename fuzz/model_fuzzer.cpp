// Any bytes are refused with an rbfn::Error, or give a model that can be used and saved again.

#include <cstdint>
#include <cstdlib>
#include <optional>

#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/io/model_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const rbfn::ThreadLimit one_thread(1);
  std::optional<rbfn::SavedModel> saved;
  try {
    saved = rbfn::model_from_json({reinterpret_cast<const char*>(bytes), size});
    const rbfn::Matrix x = rbfn::Matrix::Ones(3, saved->model.inputs());
    static_cast<void>(saved->model.predict(x));
    static_cast<void>(saved->model.gradient(x));
    static_cast<void>(saved->model.deviation(x));
  } catch (const rbfn::Error&) {
  }
  if (saved) {
    const std::string text = rbfn::model_to_json(*saved);
    if (rbfn::model_to_json(rbfn::model_from_json(text)) != text ||
        rbfn::model_to_json(rbfn::model_from_json(rbfn::model_to_cbor(*saved))) != text) {
      std::abort();
    }
  }
  return 0;
}
