// Three classes from C++, with the model held by a unique_ptr.
//
//     cmake -B build && cmake --build build
#include <pla/pla.h>

#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace
{

using Model = std::unique_ptr<pla_model, decltype(&pla_model_free)>;

pla_matrix points(const std::vector<float> &xy)
{
    pla_matrix x{};
    x.type = PLA_F32;
    x.values = xy.data();
    x.features = 2;
    x.rows = xy.size() / x.features;
    return x;
}

Model train(const pla_matrix &x, const std::vector<int32_t> &labels)
{
    const pla_data data{x, labels.data(), nullptr};
    pla_model *model = nullptr;
    pla_error error;
    if (pla_train(&data, nullptr, &model, nullptr, &error) != PLA_OK)
        throw std::runtime_error(error.message);
    return {model, pla_model_free};
}

std::vector<int32_t> predict(const Model &model, const pla_matrix &x)
{
    std::vector<int32_t> labels(x.rows);
    pla_error error;
    if (pla_predict(model.get(), &x, 1, labels.data(), &error) != PLA_OK)
        throw std::runtime_error(error.message);
    return labels;
}

} // namespace

int main()
{
    try {
        const std::vector<float> xy{0, 0, 1, 1, 8, 0, 9, 1, 0, 8, 1, 9};
        const Model model = train(points(xy), {10, 10, 20, 20, 30, 30});
        for (const int32_t label : predict(model, points({0.5, 8.5, 0.5, 0.5, 8.5, 0.5})))
            std::cout << label << '\n';
    } catch (const std::exception &failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
